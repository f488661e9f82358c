// One question over many photos: she marks those that have it, and the rest count as no.

import { element } from "../site.js";
import { user } from "./api.js";
import { send } from "./outbox.js";
import { Supply, showNothing } from "./supply.js";

const part = (id) => document.getElementById(id);
const start = JSON.parse(part("start").textContent);
const SIZE = 24;
const GLANCE_MS = 700; // Any sooner, and it was a double press rather than 24 answers.
const DRAFT = `draft ${user} grid ${start.value}`;

let { today } = start;
let page = [];
let previous = null;
let shownAt = 0;
let marks = JSON.parse(localStorage.getItem(DRAFT)) ?? {}; // "yes", "no" or "unsure", by product.

const supply = new Supply({
  ahead: SIZE,
  about: start.value,
  size: "tile",
  held: () => page.map((item) => item.id),
  changed() {
    if (page.length) return;
    show(supply.items.splice(0, SIZE));
    if (page.length) supply.fill();
  },
});

function show(items) {
  page = items;
  shownAt = performance.now();
  part("floor").hidden = !page.length;
  part("today").textContent = today;
  showNothing(page.length ? null : supply.waiting);
  part("cells").replaceChildren(...page.map(cell));
  part("cells").firstChild?.focus();
}

function cell(item) {
  const photo = item.image ?? element("span", { className: "photo none" });
  const button = element("button", { type: "button", className: "cell", title: item.title }, photo, element("span", { className: item.image ? "unseen" : "" }, item.title));
  const [suggestion] = item.suggestions;
  const chance = suggestion?.chances[start.value] ?? 0;
  if (chance >= 0.2) button.prepend(element("span", { className: "badge chance", title: suggestion.evidence }, `${Math.min(Math.round(100 * chance), 99)}%`));
  if (suggestion?.prefill && suggestion.values.includes(start.value)) marks[item.id] ??= "yes";
  const draw = () => {
    button.ariaPressed = { yes: "true", unsure: "mixed" }[marks[item.id]] ?? "false";
  };
  button.mark = (mark) => {
    marks[item.id] = marks[item.id] === mark ? "no" : mark;
    localStorage.setItem(DRAFT, JSON.stringify(marks));
    draw();
  };
  button.onclick = (event) => button.mark(event.shiftKey ? "unsure" : "yes");
  draw();
  return button;
}

function reply(mark) {
  // A no to a yes-or-no attribute is a whole answer. Otherwise she has spoken of this value only.
  const about = start.no ? undefined : start.value;
  if (mark === "yes") return { about, values: [start.value] };
  if (mark === "unsure") return { about, state: "unsure" };
  return start.no ? { values: [start.no] } : { about, state: "none" };
}

const actions = {
  submit() {
    if (performance.now() - shownAt < GLANCE_MS) return;
    const milliseconds = Math.round(Math.min(performance.now() - shownAt, 600_000) / page.length);
    const shared = { attribute: start.attribute, version: start.version, milliseconds };
    send("ballots", { entries: page.map(({ id, suggestions }) => ({ product: id, answers: [{ ...shared, suggested: suggestions.length > 0, ...reply(marks[id]) }] })) });
    previous = { page, marks };
    marks = {};
    localStorage.removeItem(DRAFT);
    today += page.length;
    show(supply.items.splice(0, SIZE));
  },
  magnify: () => part("cells").classList.toggle("magnifying"),
  back() {
    if (!previous) return;
    supply.items.unshift(...page);
    marks = { ...marks, ...previous.marks };
    today -= previous.page.length;
    show(previous.page);
    previous = null;
  },
};

part("cells").addEventListener("keydown", (event) => {
  const cells = [...part("cells").children];
  const columns = cells.filter((other) => other.offsetTop === cells[0].offsetTop).length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (step) cells[cells.indexOf(event.target) + step]?.focus();
  else if (event.key === "z") part("cells").classList.toggle("magnifying");
  else if (event.key === ".") event.target.mark("unsure");
  else if (event.key !== "Enter") return;
  else if (!event.repeat) actions.submit();
  event.preventDefault();
});
for (const button of document.querySelectorAll("[data-does]")) button.onclick = actions[button.dataset.does];

supply.fill();
