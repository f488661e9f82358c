// What every page does: keyboard shortcuts, and a few behaviours declared by data attributes.

const typing = (element) => element.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])");
const keyed = () => [...document.querySelectorAll("[data-key]")].filter((e) => e.checkVisibility());
const labelOf = (element) => element.ariaLabel || element.textContent.trim();

let prefix = "";
document.addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (typing(event.target)) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const typed = prefix + event.key;
  const target = keyed().find((element) => element.dataset.key === typed);
  prefix = !target && typed === "g" ? "g " : "";
  if (!target) return;
  event.preventDefault();
  if (target.matches("input")) target.focus();
  else target.click();
});

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function listKeys(list) {
  const rows = new Map(keyed().reverse().map((target) => [target.dataset.key, labelOf(target)]));
  list.replaceChildren(
    ...[...rows].flatMap(([key, label]) => [
      element("dt", {}, ...key.split(" ").map((part) => element("kbd", {}, part))),
      element("dd", {}, label),
    ]),
  );
}

const clicks = {
  opens(button, id) {
    const dialog = document.getElementById(id);
    dialog.querySelectorAll("[data-lists-keys]").forEach(listKeys);
    dialog.showModal();
  },
  async copies(button, id) {
    const field = document.getElementById(id);
    field.select();
    await navigator.clipboard.writeText(field.value);
    button.textContent = "Copied";
  },
  shows(button, address) {
    button.closest("[data-gallery]").querySelector("[data-main]").src = address;
  },
  ticks(box, name) {
    for (const other of document.getElementsByName(name)) other.checked = box.checked;
  },
  prints: () => print(),
  goesBack: () => history.back(),
};

document.addEventListener("click", ({ target }) => {
  // Unticking one of "all" must narrow the action to the boxes that are ticked.
  if (target.name && target.checked === false) {
    for (const all of document.querySelectorAll("[data-ticks]")) {
      if (all.dataset.ticks === target.name) all.checked = false;
    }
  }
  const source = target.closest("button, input");
  for (const [name, act] of Object.entries(clicks)) {
    if (source && name in source.dataset) act(source, source.dataset[name]);
  }
});

document.addEventListener("change", ({ target }) => target.closest("[data-submits]")?.requestSubmit());

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirms;
  if (question && event.submitter?.matches(".danger") && !confirm(question)) event.preventDefault();
});

// Answers that a lost connection or an expired sign-in held up are sent from whichever page opens next.
const user = document.querySelector("[data-user]").dataset.user;
if (Object.keys(localStorage).some((key) => key.startsWith(`outbox ${user} `))) import("./tagging/outbox.js");

// An action that comes back to the same page comes back to the same place on it.
const [page, scrolled] = JSON.parse(sessionStorage.getItem("place")) ?? [];
if (page === location.href && !document.querySelector("main > .notice.error")) scrollTo(0, scrolled);
sessionStorage.removeItem("place");
document.addEventListener("submit", () => sessionStorage.setItem("place", JSON.stringify([location.href, scrollY])));

document.querySelector("[data-focus] :is(input[type=text], textarea)")?.focus();

// htmx shows nothing of a request that failed, so the page would seem to have ignored her.
for (const name of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(name, () => {
    document.getElementById("unanswered")?.remove();
    const notice = element("p", { id: "unanswered", className: "notice error", role: "alert" }, "The server could not answer just now. Try again in a moment.");
    document.getElementById("main").prepend(notice);
  });
}
document.addEventListener("htmx:afterSwap", () => document.getElementById("unanswered")?.remove());
