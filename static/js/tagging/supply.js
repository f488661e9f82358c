// The products that this page has claimed, fetched ahead with their photos.

import { element } from "../site.js";
import { call, newKey } from "./api.js";
import { outbox, unsentProducts } from "./outbox.js";

const RENEW_MS = 120_000;
const RETRY_MS = 3000;

export class Supply {
  items = [];
  waiting = null; // Why the queue gave nothing, once it has.
  #page = `${(sessionStorage.tab ??= newKey().slice(0, 20))}:${Date.now()}`;
  #filling = false;
  #again = false;
  #active = false;

  /** `held` lists the products on screen; `changed` is called with each answer of the server. */
  constructor({ ahead, about, size = "large", held, changed }) {
    Object.assign(this, { ahead, about, size, held, changed });
    addEventListener("pagehide", () => call("leave", { page: this.#page, have: unsentProducts() }));
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    for (const name of ["keydown", "pointerdown"]) addEventListener(name, () => (this.#active = true));
    // Claims lapse once she has walked away.
    setInterval(() => this.#active && this.fill(), RENEW_MS);
    setInterval(() => !held().length && !document.hidden && this.fill(), RETRY_MS);
    outbox.addEventListener("state", ({ detail }) => detail.waiting || this.fill());
  }

  async fill() {
    this.#again = this.#filling;
    if (this.#filling) return;
    this.#filling = true;
    this.#active = false;
    const have = [...this.held(), ...this.items.map((item) => item.id), ...unsentProducts()];
    const count = Math.max(this.ahead - this.items.length, 0);
    const { status, data } = await call("next", { page: this.#page, have, count, about: this.about });
    this.#filling = false;
    showConnection({ status, waiting: unsentProducts().length });
    if (status === 200) {
      this.items = [...this.items.filter((item) => !data.lost.includes(item.id)), ...data.items];
      this.waiting = "skipped" in data.waiting ? data.waiting : null;
      for (const item of data.items) this.#preload(item);
      await this.changed(data);
    }
    if (this.#again) this.fill();
  }

  #preload(item) {
    if (!item.photos.length) return;
    item.image = element("img", { className: "photo", alt: item.title, src: item.photos[0].replace("/large/", `/${this.size}/`) });
    item.image.decode().catch(() => {});
  }
}

function showConnection({ status, waiting }) {
  const signedOut = status === 401 || status === 403;
  document.getElementById("signed-out").hidden = !signedOut;
  document.getElementById("offline").hidden = signedOut || status === 200;
  for (const count of document.querySelectorAll("[data-unsent]")) count.textContent = waiting;
}

outbox.addEventListener("state", ({ detail }) => showConnection(detail));
outbox.addEventListener("refused", ({ detail }) => {
  const notice = document.getElementById("refused");
  notice.hidden = false;
  notice.textContent = `One submission was refused, and its product will be asked again: ${detail}`;
});

export function showNothing(waiting) {
  const empty = document.getElementById("nothing");
  empty.hidden = !waiting;
  for (const part of empty.querySelectorAll("[data-if]")) {
    part.hidden = !waiting?.[part.dataset.if];
    part.querySelector("b")?.replaceChildren(waiting?.[part.dataset.if] ?? "");
  }
}
