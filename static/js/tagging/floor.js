// Tagging one product at a time: keys and clicks, moving between products, and drafts.

import { call, user } from "./api.js";
import { send } from "./outbox.js";
import { Sheet } from "./sheet.js";
import { Supply, showNothing } from "./supply.js";
import { drawProduct, drawSheet, numbered, part, zoom } from "./view.js";

const start = JSON.parse(part("start").textContent);
const input = part("typed");
const IDLE_MS = 60_000; // A longer pause is a break, not work.
const REMEMBERED = 50;

let { taxonomy, today } = start;
let sheet = null;
let options = [];
let active = -1;
let lastAct = performance.now();
const behind = []; // Sheets that she has finished, for going back.
const ahead = []; // Sheets that she has gone back from.

const draftKey = (item) => `draft ${user} ${item.id}`;
const open = (item) => new Sheet(item, taxonomy, JSON.parse(localStorage.getItem(draftKey(item))));

const supply = start.chosen ? null : new Supply({
  ahead: 4,
  held: () => [sheet, ...ahead].filter(Boolean).map(({ item }) => item.id),
  async changed(answer) {
    if (answer.taxonomy !== taxonomy.version) {
      const { status, data } = await call("taxonomy");
      if (status === 200) taxonomy = Object.assign(taxonomy, data);
      for (const each of [sheet, ...ahead]) each?.forgetWithdrawn();
      if (sheet) draw();
    }
    if (!sheet) next();
  },
});

function show(shown) {
  sheet = shown;
  input.value = "";
  lastAct = performance.now();
  part("floor").hidden = !sheet;
  part("today").textContent = today;
  showNothing(sheet ? null : supply.waiting);
  if (!sheet) return;
  part("floor").dataset.product = sheet.item.id;
  drawProduct(sheet.item);
  draw();
  input.focus({ preventScroll: true });
}

function draw(highlight = input.value.trim() ? 0 : -1) {
  options = sheet.options(input.value);
  active = Math.min(highlight, options.length - 1);
  drawSheet(sheet, options, active, input.value.trim(), actions);
}

function next() {
  const item = ahead.length ? null : supply.items.shift();
  show(ahead.pop() ?? (item ? open(item) : null));
}

/** Does something to the sheet, and keeps the result should the page be reloaded. */
function change(act) {
  const now = performance.now();
  const question = sheet.at ?? sheet.questions.at(-1)?.id;
  sheet.spent[question] = Math.min((sheet.spent[question] ?? 0) + Math.min(now - lastAct, IDLE_MS), 3_600_000);
  lastAct = now;
  act();
  localStorage.setItem(draftKey(sheet.item), JSON.stringify(sheet.answers));
  input.value = "";
  draw();
  input.focus({ preventScroll: true });
}

async function finish(how) {
  const counted = sheet.sent.length > 0;
  const sending = send("ballots", { entries: [sheet.entry(how)], chosen: Boolean(start.chosen) });
  localStorage.removeItem(draftKey(sheet.item));
  if (start.chosen) {
    await sending;
    return location.assign(start.afterwards);
  }
  today += (sheet.sent.length > 0) - counted;
  behind.push(sheet);
  behind.splice(0, behind.length - REMEMBERED);
  next();
}

const actions = {
  pick: (option) => change(() => sheet.pick(option)),
  open: (id) => change(() => (sheet.at = id)),
  next: () => change(() => sheet.advance()),
  submit: () => finish({}),
  skip: () => (start.chosen ? location.assign(start.afterwards) : finish({ skip: true })),
  same: () => behind.length && change(() => sheet.copy(behind.at(-1))),
  back() {
    if (!behind.length) return;
    if (sheet) ahead.push(sheet);
    show(behind.pop());
  },
  undo() {
    let undone = false;
    if (sheet) change(() => (undone = sheet.undo()));
    if (undone || !behind.length) return;
    actions.back();
    today -= sheet.sent.length > 0;
    part("today").textContent = today;
    send("ballots", { entries: [sheet.entry({ withdraw: true })] });
    change(() => {});
  },
  zoom: () => zoom(),
  photo() {
    const thumbs = [...part("thumbs").children];
    const at = sheet.item.photos.indexOf(part("stage").firstChild.getAttribute("src"));
    thumbs[(at + 1) % thumbs.length]?.click();
  },
  propose() {
    const form = part("proposal");
    form.reset();
    const attributes = sheet.questions.filter(({ id }) => id);
    form.elements.attribute.replaceChildren(...attributes.map(({ id, name }) => new Option(name, id, false, id === sheet.at)));
    form.elements.name.value = input.value;
    form.closest("dialog").showModal();
    form.elements.name.focus();
  },
};

function enter() {
  if (options[active]) actions.pick(options[active]);
  else if (input.value.trim()) actions.propose();
  else if (sheet.question) actions.next();
  else actions.submit();
}

const WHEN_EMPTY = {
  " ": actions.zoom,
  ",": actions.photo,
  "=": actions.same,
  "[": actions.back,
  "]": actions.skip,
  "+": actions.propose,
  "?": () => document.querySelector("[data-opens=keys]").click(),
  Backspace: actions.undo,
  ArrowLeft: () => change(() => sheet.step(-1)),
  ArrowRight: () => change(() => sheet.step(1)),
};

function actionFor({ key, ctrlKey, metaKey, altKey, repeat }) {
  if ((ctrlKey || metaKey) && !altKey) return { Enter: actions.submit, z: actions.undo }[key];
  if (key === "Enter") return repeat ? () => {} : enter;
  if (key === "ArrowDown" || key === "ArrowUp") return () => draw(Math.max(active + (key === "ArrowDown" ? 1 : -1), -1));
  if (input.value) return key === "Escape" && (() => change(() => {}));
  // Holding Backspace to clear the field must not run on into undoing.
  if (key in WHEN_EMPTY) return repeat ? () => {} : WHEN_EMPTY[key];
  const byKey = options.find((option) => option.key === key && (key === "." || numbered(options)));
  const option = byKey ?? (/^[1-9]$/.test(key) && numbered(options) && options.filter(({ state }) => !state)[key - 1]);
  return option && (() => actions.pick(option));
}

input.addEventListener("keydown", (event) => {
  const action = !event.isComposing && actionFor(event);
  if (!action) return;
  event.preventDefault();
  action();
});
input.addEventListener("input", () => draw());
document.addEventListener("keydown", ({ key }) => {
  if (!sheet && !document.querySelector("dialog[open]")) ({ "[": actions.back, Backspace: actions.undo })[key]?.();
});
for (const button of document.querySelectorAll("[data-does]")) {
  button.addEventListener("click", () => {
    actions[button.dataset.does]();
    if (sheet && !document.querySelector("dialog[open]")) input.focus({ preventScroll: true });
  });
}
part("floor").addEventListener("click", () => getSelection().isCollapsed && input.focus({ preventScroll: true }));
part("stage").addEventListener("click", zoom);
part("stage").addEventListener("pointermove", zoom);
// A click on the photo or an option must leave the keyboard where it was.
part("floor").addEventListener("mousedown", (event) => event.target.closest("button, #stage") && event.preventDefault());
part("proposal").addEventListener("submit", ({ target, submitter }) => {
  if (submitter.value === "cancel") return;
  const { kind, attribute, name, note } = Object.fromEntries(new FormData(target));
  send("proposals", { kind, attribute: Number(attribute) || null, name, note, product: sheet.item.id });
  change(() => {});
  part("hint").textContent = "Sent to the admins. Answer as well as you can for now.";
});
part("proposal").addEventListener("change", ({ currentTarget: { elements } }) => {
  elements.name.required = elements.kind.value !== "unclear";
});

if (start.chosen) show(open(start.chosen));
else supply.fill();
