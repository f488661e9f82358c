// Draws a product and its sheet.

import { element } from "../site.js";

export const part = (id) => document.getElementById(id);
const LISTED = 60;

export function drawProduct(item) {
  const shown = item.image ?? (item.photos.length ? element("img", { className: "photo", alt: item.title, src: item.photos[0] }) : element("span", { className: "photo none" }));
  part("stage").replaceChildren(shown);
  part("stage").classList.remove("zoomed");
  part("title").textContent = item.title;
  part("sku").textContent = item.sku;
  part("description").textContent = item.description;
  const thumb = (address, at) =>
    element("button", { type: "button", ariaLabel: `Show photo ${at + 1}`, onclick: () => (shown.src = address) }, element("img", { className: "photo", alt: "", src: address.replace("/large/", "/thumb/") }));
  part("thumbs").replaceChildren(...(item.photos.length > 1 ? item.photos.map(thumb) : []));
}

/** Digits pick by number only where they could not be the start of a name. */
export const numbered = (options) => !options.some((option) => /^\d/.test(option.name));

/** Nothing once she has answered for herself. */
function why(sheet, id) {
  const suggestion = sheet.suggestions[id];
  if (!suggestion || (sheet.answers[id] && !sheet.answers[id].guessed)) return "";
  return suggestion.prefill ? `${Math.min(Math.round(100 * suggestion.chance), 99)}% · ${suggestion.evidence}` : suggestion.evidence;
}

export function drawSheet(sheet, options, active, typed, act) {
  const row = (question) =>
    element(
      "button",
      { type: "button", className: "question", tabIndex: -1, onclick: () => act.open(question.id) },
      element("span", { className: "muted" }, question.name),
      element("span", {}, element("b", { className: sheet.answers[question.id]?.guessed ? "guessed" : "" }, sheet.label(question)), element("small", {}, why(sheet, question.id))),
    );
  const questions = sheet.questions;
  const at = sheet.question ? questions.findIndex((question) => question.id === sheet.at) : questions.length;
  part("above").replaceChildren(...questions.slice(0, at).map(row));
  part("below").replaceChildren(...questions.slice(at + 1).map(row));
  const guessed = questions.some(({ id }) => sheet.answers[id]?.guessed);
  part("asking").textContent = sheet.question?.name ?? (sheet.open.length ? `${sheet.open.length} left unanswered` : guessed ? "Check the suggestions" : "All answered");
  part("suggested").textContent = why(sheet, sheet.at);
  const several = sheet.question?.kind === "several" ? " Pick all that apply, then Enter." : "";
  part("hint").textContent = sheet.question ? sheet.question.definition + several : `Enter submits. Type${options.length && !typed ? ", or press a number," : ""} to change an answer.`;

  const keys = !typed && numbered(options);
  const button = (option, index) => {
    const key = option.key ?? (keys && index < 9 ? String(index + 1) : "");
    const likely = sheet.suggestions[option.question.id]?.chances[option.id] >= 0.2;
    const made = element(
      "button",
      { type: "button", id: `option-${index}`, role: "option", tabIndex: -1, ariaSelected: sheet.has(option), className: [index === active && "active", likely && "likely"].filter(Boolean).join(" "), onclick: () => act.pick(option), onpointerenter: () => explain(option) },
      ...(key && !typed ? [element("kbd", {}, key)] : []),
      option.question.id === sheet.at ? option.name : `${option.question.name}: ${option.name}`,
    );
    return made;
  };
  const listed = options.map((option, index) => [option, index]).filter(([option, index]) => index < LISTED || option.state);
  part("options").replaceChildren(...listed.map(([option, index]) => button(option, index)));
  part("next").hidden = !sheet.question;
  part("no-match").hidden = !typed || options.length > 0;
  part("typed").setAttribute("aria-activedescendant", active >= 0 ? `option-${active}` : "");
  explain(options[active]);
  part("open").scrollIntoView({ block: "nearest" });
}

function explain(option) {
  const synonyms = option?.synonyms?.length ? ` Also: ${option.synonyms.join(", ")}.` : "";
  const text = option && !option.state ? [element("b", {}, option.name), ` ${option.definition ?? ""}${synonyms}`] : [];
  const photos = (option?.examples ?? []).map((src) => element("img", { className: "photo", alt: `An example of ${option.name}`, src }));
  part("definition").replaceChildren(element("p", {}, ...text), ...photos);
}

export function zoom(event) {
  const stage = part("stage");
  if (event?.type !== "pointermove") stage.classList.toggle("zoomed");
  const box = stage.getBoundingClientRect();
  const share = (at, from, size) => (event?.clientX ? `${(100 * (at - from)) / size}%` : "50%");
  stage.style.setProperty("--focus", `${share(event?.clientX, box.left, box.width)} ${share(event?.clientY, box.top, box.height)}`);
}
