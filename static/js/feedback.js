// Keys for a box's feedback: each acts on the outlined piece.

const form = document.getElementById("feedback");
const pieces = [...form.querySelectorAll("fieldset")];
let at = 0;
let rated = false; // If so, the next number is for the next piece.

function move(to) {
  rated &&= to === at;
  at = Math.min(Math.max(to, 0), pieces.length - 1);
  pieces[at].focus();
}

form.addEventListener("focusin", ({ target }) => {
  const focused = Math.max(pieces.indexOf(target.closest("fieldset")), 0);
  [at, rated] = [focused, rated && focused === at];
});
form.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("button")) return;
  const typing = event.target.matches("[type=text]");
  if (!typing && rated && /^[0-3]$/.test(event.key)) move(at + 1);
  const control = !typing && [...pieces[at].querySelectorAll("[data-press]")].find((each) => each.dataset.press === event.key);
  const step = event.target === pieces[at] && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (event.key === "Enter") typing ? move(at) : form.querySelector(".primary").click();
  else if (step) move(at + step);
  else if (!control) return;
  else if (control.type === "text") control.focus();
  else {
    control.checked = true;
    move(at);
    rated ||= "rates" in control.dataset;
  }
  event.preventDefault();
});
const given = () => String(new URLSearchParams(new FormData(form)));
const saved = given();
const guard = (event) => given() === saved || event.preventDefault();
addEventListener("beforeunload", guard);
form.addEventListener("submit", () => removeEventListener("beforeunload", guard));
move(0);
