// Draws, moves and confirms the boxes on a member's photo, by pointer or by keyboard.

import { element } from "./site.js";

const EDGES = ["left", "top", "right", "bottom"];
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP = 0.01;
const SMALLEST = 0.015;
const byId = (id) => document.getElementById(id);
const canvas = byId("canvas");
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const edgesOf = (box) => Object.fromEntries(EDGES.map((edge) => [edge, +box.style.getPropertyValue(`--${edge}`)]));
const place = (box, edges) => EDGES.forEach((edge) => box.style.setProperty(`--${edge}`, edges[edge]));

function moved({ left, top, right, bottom }, x, y) {
  [x, y] = [clamp(x, -left, 1 - right), clamp(y, -top, 1 - bottom)];
  return { left: left + x, top: top + y, right: right + x, bottom: bottom + y };
}

function resized({ left, top, right, bottom }, x, y, corner) {
  return corner === "left top"
    ? { left: clamp(left + x, 0, right - SMALLEST), top: clamp(top + y, 0, bottom - SMALLEST), right, bottom }
    : { left, top, right: clamp(right + x, left + SMALLEST, 1), bottom: clamp(bottom + y, top + SMALLEST, 1) };
}

function newBox(edges) {
  const box = byId("boxes").appendChild(element("div", { className: "box confirmed", tabIndex: 0 }));
  place(box, edges);
  box.focus({ preventScroll: true });
  return box;
}

// Requests go one at a time, and the page is redrawn only from an answer that no edit has overtaken.
let [queue, edits, drag, timer, shown] = [Promise.resolve(), 0, null, 0, ""];

function complain(error) {
  const lost = error instanceof TypeError;
  Object.assign(byId("trouble"), { hidden: false, textContent: lost ? "The shop cannot be reached, so that was not saved." : error.message });
}

async function refresh() {
  const seen = edits;
  await queue;
  const page = await fetch(location.href).then((response) => response.text(), () => "");
  if (seen !== edits || drag) return;
  const fresh = new DOMParser().parseFromString(page, "text/html");
  if (page && !fresh.getElementById("pieces")) return location.reload();
  const state = page && `${seen} ${fresh.getElementById("boxes").innerHTML} ${fresh.getElementById("pieces").textContent}`;
  if (state && state !== shown) {
    const piece = document.activeElement.closest("[data-piece]")?.dataset.piece;
    const focused = document.activeElement.id;
    for (const id of ["boxes", "pieces"]) byId(id).replaceWith(fresh.getElementById(id));
    (byId(focused) ?? byId(`box-${piece}`))?.focus({ preventScroll: true });
    shown = state;
  }
  if (!page || "reading" in byId("pieces").dataset) later(700);
}

function later(milliseconds) {
  clearTimeout(timer);
  timer = setTimeout(refresh, milliseconds);
}

function save(box, method = "PATCH") {
  const edit = (box.edit = ++edits);
  if (method === "DELETE") {
    (box.nextElementSibling ?? byId("add-box")).focus({ preventScroll: true });
    box.remove();
  }
  queue = queue.then(async () => {
    const piece = box.dataset.piece;
    if (box.edit !== edit || (method === "DELETE" && !piece)) return;
    const response = await fetch(`/api/v1/boards/${piece ? `pieces/${piece}` : `photos/${canvas.dataset.photo}/pieces`}/`, {
      method: piece ? method : "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value },
      body: JSON.stringify(edgesOf(box)),
      keepalive: true,
    });
    if (!response.ok) throw new Error((await response.json()).detail);
    if (!piece) box.dataset.piece = (await response.json()).id;
    byId("trouble").hidden = true;
  }).catch(complain);
  later(250);
}

function pointOf({ clientX, clientY }) {
  const frame = canvas.getBoundingClientRect();
  return [clamp((clientX - frame.x) / frame.width, 0, 1), clamp((clientY - frame.y) / frame.height, 0, 1)];
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button || drag) return;
  const box = event.target.closest(".box");
  drag = { box, from: pointOf(event), edges: box && edgesOf(box), corner: event.target.dataset.corner, pointer: event.pointerId };
  canvas.setPointerCapture(event.pointerId);
  box?.focus({ preventScroll: true });
});

canvas.addEventListener("pointermove", (event) => {
  if (drag?.pointer !== event.pointerId) return;
  const [[x0, y0], [x, y]] = [drag.from, pointOf(event)];
  drag.begun ||= Math.hypot(x - x0, y - y0) > STEP / 2; // A click or a tap changes nothing.
  if (!drag.begun) return;
  if (drag.edges) return place(drag.box, (drag.corner ? resized : moved)(drag.edges, x - x0, y - y0, drag.corner));
  const [left, top] = [Math.min(x0, x, 1 - SMALLEST), Math.min(y0, y, 1 - SMALLEST)];
  const edges = resized({ left, top, right: Math.max(x0, x), bottom: Math.max(y0, y) }, 0, 0);
  place((drag.box ??= newBox(edges)), edges);
});

canvas.addEventListener("lostpointercapture", (event) => {
  if (drag?.pointer !== event.pointerId) return;
  if (drag.begun) save(drag.box);
  else later(250);
  drag = null;
});

canvas.addEventListener("keydown", (event) => {
  const box = event.target.closest(".box");
  if (!box || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key in ARROWS) {
    const [x, y] = ARROWS[event.key];
    place(box, (event.shiftKey ? resized : moved)(edgesOf(box), x * STEP, y * STEP));
  } else if (!["Enter", "Delete", "Backspace"].includes(event.key)) return;
  event.preventDefault();
  save(box, ["Delete", "Backspace"].includes(event.key) ? "DELETE" : "PATCH");
});

byId("add-box").addEventListener("click", () => save(newBox({ left: 0.4, top: 0.4, right: 0.6, bottom: 0.6 })));

document.addEventListener("click", ({ target }) => {
  if (!target.matches("#pieces .head button")) return;
  const box = byId(`box-${target.closest("[data-piece]").dataset.piece}`);
  if (box) save(box, target.value);
});

if ("reading" in byId("pieces").dataset) later(700);
