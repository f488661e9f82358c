// A map of products on a canvas: zoom, drag, a photo on hover, and a click to open.

const { ids, x, y, groups, legend } = JSON.parse(document.getElementById("points").textContent);
const canvas = document.querySelector(".map canvas");
const peek = document.querySelector(".peek");
const pen = canvas.getContext("2d");
const colours = new Map(legend.map((entry) => [entry.group, entry.colour]));
const range = (values) => values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);
const [[left, right], [top, bottom]] = [range(x), range(y)];
const view = { zoom: 1, x: (left + right) / 2, y: (top + bottom) / 2 };
const REACH = 12;
let only = null;
let hovered = -1;
let drag = null;

const scale = () => 0.92 * view.zoom * Math.min(canvas.clientWidth / (right - left || 1), canvas.clientHeight / (bottom - top || 1));

function projector() {
  const [s, width, height] = [scale(), canvas.clientWidth, canvas.clientHeight];
  return (at) => [(x[at] - view.x) * s + width / 2, (y[at] - view.y) * s + height / 2];
}

let queued = false;
function draw() {
  if (queued) return;
  queued = true;
  requestAnimationFrame(() => {
    queued = false;
    [canvas.width, canvas.height] = [canvas.clientWidth * devicePixelRatio, canvas.clientHeight * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    const place = projector();
    const r = Math.min(Math.max((canvas.clientHeight / 6) * Math.sqrt(view.zoom / ids.length), 1.2), 7);
    const paths = new Map([[null, new Path2D()]]);
    groups.forEach((group, at) => {
      const colour = (only === null || only === group ? colours.get(group) : null) ?? null;
      if (!paths.has(colour)) paths.set(colour, new Path2D());
      const [px, py] = place(at);
      if (r < 2) return paths.get(colour).rect(px - r, py - r, 2 * r, 2 * r);
      paths.get(colour).moveTo(px + r, py);
      paths.get(colour).arc(px, py, r, 0, 2 * Math.PI);
    });
    for (const [colour, path] of paths) {
      pen.fillStyle = colour ?? "#d9d3cc";
      pen.fill(path);
    }
  });
}

function nearest({ offsetX, offsetY }) {
  const place = projector();
  let [found, least] = [-1, REACH];
  for (let at = 0; at < ids.length; at++) {
    const [px, py] = place(at);
    const distance = Math.hypot(px - offsetX, py - offsetY);
    if (distance < least && (only === null || groups[at] === only)) [found, least] = [at, distance];
  }
  return found;
}

async function hover(event) {
  const at = nearest(event);
  canvas.style.cursor = at < 0 ? "" : "pointer";
  peek.style.left = `${event.offsetX + (event.offsetX > canvas.clientWidth - 210 ? -195 : 18)}px`;
  peek.style.top = `${Math.max(Math.min(event.offsetY - 40, canvas.clientHeight - 250), 0)}px`;
  if (at === hovered) return;
  hovered = at;
  peek.hidden = true;
  if (at < 0) return;
  const response = await fetch(`/space/tiles/${ids[at]}/`, { redirect: "error" });
  const tile = await response.text();
  if (at !== hovered || !response.ok) return;
  peek.innerHTML = tile;
  peek.hidden = false;
}

function zoom(factor, px = canvas.clientWidth / 2, py = canvas.clientHeight / 2) {
  const before = scale();
  view.zoom = Math.min(Math.max(view.zoom * factor, 1), 300);
  view.x += (px - canvas.clientWidth / 2) * (1 / before - 1 / scale());
  view.y += (py - canvas.clientHeight / 2) * (1 / before - 1 / scale());
  draw();
}

canvas.addEventListener("wheel", (event) => {
  event.preventDefault();
  zoom(Math.exp(-event.deltaY / 400), event.offsetX, event.offsetY);
});
canvas.addEventListener("pointerdown", (event) => {
  drag = { x: event.offsetX, y: event.offsetY, moved: 0 };
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  if (!drag) return hover(event);
  const [dx, dy] = [event.offsetX - drag.x, event.offsetY - drag.y];
  drag = { x: event.offsetX, y: event.offsetY, moved: drag.moved + Math.hypot(dx, dy) };
  view.x -= dx / scale();
  view.y -= dy / scale();
  peek.hidden = true;
  draw();
});
canvas.addEventListener("pointerup", (event) => {
  const at = drag?.moved < 4 ? nearest(event) : -1;
  drag = null;
  if (at >= 0) location.assign(`/catalogue/${ids[at]}/`);
});
canvas.addEventListener("pointerleave", () => ([hovered, peek.hidden] = [-1, true]));
for (const button of document.querySelectorAll("[data-zooms]")) button.onclick = () => zoom(Number(button.dataset.zooms));
const entries = document.querySelectorAll("[data-group]");
for (const entry of entries) {
  entry.onclick = () => {
    only = only === Number(entry.dataset.group) ? null : Number(entry.dataset.group);
    for (const other of entries) other.ariaPressed = Number(other.dataset.group) === only;
    draw();
  };
}
new ResizeObserver(draw).observe(canvas);
