// Lets a stylist type ahead: keys wait while the desk loads, and then act in their order.
// A browser drops keys between two pages, so the desk's forms swap the page in place.
// It is no module, because a module would run only once the page has loaded.

const waiting = [];
let loading = true;
const typedIn = (element) => element.matches("textarea, [type=text], [type=search]");
const note = () => document.querySelector("[data-note]");

function hold(event) {
  if (!loading || event.ctrlKey || event.metaKey || event.altKey || typedIn(event.target)) return;
  if (event.key.length > 1 && !["Enter", "Escape"].includes(event.key)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!event.repeat) waiting.push(event.key);
}

function loaded() {
  loading = document.body.ariaBusy = false;
  if (note()) note().value = sessionStorage.getItem(note().dataset.note) ?? note().value;
  // They were meant for what would have come next.
  if (document.querySelector("main > .notice.error")) waiting.length = 0;
  while (waiting.length && !loading) {
    const [key, field] = [waiting.shift(), document.activeElement];
    if (typedIn(field) && key.length === 1) {
      field.value += key;
      field.dispatchEvent(new Event("input", { bubbles: true }));
    } else field.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
  }
}

async function send(form, submitter) {
  const response = await fetch(form.action, { method: "POST", body: new FormData(form, submitter) });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("[data-desk]")) {
    if (!response.redirected) throw new Error(response.statusText);
    return location.assign(response.url);
  }
  const moved = response.url !== location.href.split("#")[0];
  if (moved) history.pushState(null, "", response.url);
  document.title = page.title;
  document.getElementById("main").replaceWith(page.getElementById("main"));
  htmx.process(document.getElementById("main"));
  if (moved || document.querySelector("main > .notice.error")) scrollTo(0, 0);
}

addEventListener("keydown", hold, true);
addEventListener("DOMContentLoaded", loaded);
addEventListener("popstate", () => document.querySelector("[data-desk]")?.dataset.desk !== location.pathname && location.reload());
addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("main:has([data-desk]) [method=post]")) return;
  event.preventDefault();
  if (loading) return;
  loading = document.body.ariaBusy = true;
  send(event.target, event.submitter)
    .catch(() => document.dispatchEvent(new Event("htmx:sendError")))
    .finally(loaded);
});

// Her packing slip's note outlasts the swaps between typing it and confirming the box.
addEventListener("input", ({ target }) => target === note() && sessionStorage.setItem(target.dataset.note, target.value));
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.target !== note()) return;
  event.preventDefault();
  event.target.blur();
});
