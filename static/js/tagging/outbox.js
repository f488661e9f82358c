// Keeps each submission in the browser until the server has confirmed it, and sends them in order.

import { call, newKey, user } from "./api.js";

const PREFIX = `outbox ${user} `;
const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).sort();
const read = (key) => JSON.parse(localStorage.getItem(key));

/** Fires "state" with {waiting, status}, and "refused" with the server's reason. */
export const outbox = new EventTarget();
const tell = (name, detail) => outbox.dispatchEvent(new CustomEvent(name, { detail }));

export const unsentProducts = () => keys().flatMap((key) => read(key)?.body.entries ?? []).map((entry) => entry.product);

export function send(name, body) {
  const key = newKey();
  const latest = Number(keys().at(-1)?.split(" ")[2] ?? 0);
  const order = Math.max(Date.now(), latest + 1);
  localStorage.setItem(`${PREFIX}${order} ${key}`, JSON.stringify({ name, body: { ...body, key, tagger: user } }));
  return flush();
}

let flushing = null;

/** Resolves once all are sent, or one could not be. */
export function flush() {
  flushing ??= sendAll().finally(() => (flushing = null));
  return flushing;
}

async function sendAll() {
  for (let key; (key = keys()[0]); ) {
    const { name, body } = read(key) ?? {};
    if (!name) continue; // Another tab has just sent it.
    const { status, data } = await call(name, body);
    const refused = status === 400 && data.detail;
    if (refused) tell("refused", data.detail);
    else if (status !== 200 && status !== 204) return tell("state", { waiting: keys().length, status });
    localStorage.removeItem(key);
  }
  tell("state", { waiting: 0, status: 200 });
}

setInterval(() => keys().length && flush(), 2000);
addEventListener("online", flush);
if (keys().length) flush();
