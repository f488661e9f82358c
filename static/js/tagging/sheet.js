// One product's questions and the answers given so far. No page, no network.

export const CATEGORY = 0;
const NONE = { state: "none", name: "None of these", key: "0" };
const UNSURE = { state: "unsure", name: "Can't tell", key: "." };

// A leading # lets her type digits, which would otherwise pick by number.
const fold = (text) => text.normalize("NFKD").replace(/^#|\p{M}/gu, "").toLowerCase().trim();

/** Lower is better; Infinity is no match. */
function closeness(option, typed) {
  const [name, ...synonyms] = [option.name, ...(option.synonyms ?? [])].map(fold);
  const inWord = (text) => text.split(/[\s/-]+/).some((word) => word.startsWith(typed));
  const tests = [name === typed, name.startsWith(typed), synonyms.includes(typed), inWord(name), synonyms.some((s) => s.startsWith(typed) || inWord(s)), name.includes(typed)];
  return tests.includes(true) ? tests.indexOf(true) : Infinity;
}

function prefilled({ suggestions }) {
  const answer = ({ attribute, values }) => [attribute, { state: values.length ? "answered" : "none", values, guessed: true, suggested: true }];
  return Object.fromEntries(suggestions.filter(({ prefill }) => prefill).map(answer));
}

export class Sheet {
  at = null; // The open question; null once she is ready to submit.
  sent = []; // The attributes that the server has her answers to.
  #undo = [];

  constructor(item, taxonomy, draft) {
    this.item = item;
    this.taxonomy = taxonomy;
    this.suggestions = Object.fromEntries((item.suggestions ?? []).map((suggestion) => [suggestion.attribute, suggestion]));
    this.answers = draft ?? structuredClone({ ...prefilled(item), ...item.answers });
    this.sent = Object.keys(item.answers ?? {}).map(Number);
    this.spent = {};
    this.forgetWithdrawn();
    this.advance();
  }

  /** Reopens the questions whose chosen values an admin has since merged, split or retired. */
  forgetWithdrawn() {
    for (const { id, values } of [this.categoryQuestion, ...this.taxonomy.attributes]) {
      if (this.answers[id]?.values.some((chosen) => !values.some((value) => value.id === chosen))) delete this.answers[id];
    }
  }

  get category() {
    return this.answers[CATEGORY]?.values[0] ?? this.item.category;
  }

  get categoryQuestion() {
    const definition = "What kind of piece is it? The other questions follow from this.";
    return { id: CATEGORY, name: "Category", kind: "one", definition, values: this.taxonomy.categories };
  }

  /** Those that apply to its category and to the answers above them. */
  get questions() {
    const asked = this.taxonomy.attributes.filter((attribute) => this.item.questions.includes(attribute.id));
    const offered = new Set(asked.flatMap((attribute) => attribute.values.map((value) => value.id)));
    const given = new Set();
    const applying = asked.filter(({ id, categories, only_if }) => {
      if (categories.length && !categories.includes(this.category)) return false;
      // If what it depends on is not asked here, the server has already seen the condition met.
      if (only_if?.some((value) => offered.has(value)) && !only_if.some((value) => given.has(value))) return false;
      for (const value of this.answers[id]?.values ?? []) given.add(value);
      return true;
    });
    return this.taxonomy.categories.length ? [this.categoryQuestion, ...applying] : applying;
  }

  get question() {
    return this.questions.find((question) => question.id === this.at);
  }

  get open() {
    return this.questions.filter(({ id }) => !this.answers[id] && !(id === CATEGORY && this.category));
  }

  label(question) {
    const answer = question.id === CATEGORY && this.category ? { values: [this.category] } : this.answers[question.id];
    if (!answer) return "";
    const names = question.values.filter((value) => answer.values.includes(value.id)).map((value) => value.name);
    return names.join(", ") || (answer.state === "none" ? NONE : UNSURE).name;
  }

  /** The open question's options or, for typed letters, the matches in it and then in the others. */
  options(text) {
    const of = (question) => question.values.map((value) => ({ ...value, question }));
    const specials = (question) => (question.id === CATEGORY || question.kind === "yes-no" ? [UNSURE] : [NONE, UNSURE]).map((special) => ({ ...special, question }));
    const own = this.question ? [...this.#likeliestFirst(of(this.question)), ...specials(this.question)] : [];
    const typed = fold(text);
    if (!typed) return this.question ? own : this.#runnersUp(this.questions.flatMap(of));
    const open = this.open.map((question) => question.id);
    const others = this.questions.filter((question) => question.id !== this.at).flatMap(of);
    const remoteness = ({ question }) => (question.id === this.at ? 0 : open.includes(question.id) || this.answers[question.id]?.guessed ? 1 : 2);
    // A word's start anywhere beats a fragment of a word here.
    const rank = (option, match) => (match > 4 ? 100 : 0) + 10 * remoteness(option) + match;
    return [...own, ...others]
      .map((option) => [rank(option, closeness(option, typed)), option])
      .filter(([score]) => score < Infinity)
      .sort((one, other) => one[0] - other[0])
      .map(([, option]) => option);
  }

  /** Only nine get a number, so a longer list opens with the machine's guesses. A short one keeps its keys. */
  #likeliestFirst(options) {
    const chances = (options.length > 9 && this.suggestions[this.at]?.chances) || {};
    return options.sort((one, other) => (chances[other.id] ?? 0) - (chances[one.id] ?? 0));
  }

  /** What else the machine thought likely, so that one key corrects a suggestion. */
  #runnersUp(options) {
    const chance = ({ question, id }) => (this.answers[question.id]?.guessed && this.suggestions[question.id]?.chances[id]) || 0;
    return options.filter((option) => chance(option) && !this.has(option)).sort((one, other) => chance(other) - chance(one)).slice(0, 9);
  }

  has(option) {
    const answer = this.answers[option.question.id];
    return option.state ? answer?.state === option.state : Boolean(answer?.values.includes(option.id));
  }

  pick(option) {
    const { id, kind } = option.question;
    this.#remember();
    if (option.state || kind !== "several") {
      this.answers[id] = { state: option.state ?? "answered", values: option.state ? [] : [option.id] };
      if (id === this.at || !this.question) this.advance();
      return;
    }
    const others = (this.answers[id]?.values ?? []).filter((value) => value !== option.id);
    const values = this.has(option) ? others : [...others, option.id];
    if (values.length) this.answers[id] = { state: "answered", values };
    else delete this.answers[id];
    if (!this.question) this.advance();
  }

  /** Opens the next unanswered question. Passing the last one by leaves it unanswered. */
  advance() {
    const ids = this.questions.map((question) => question.id);
    const later = this.open.find((question) => ids.indexOf(question.id) > ids.indexOf(this.at));
    this.at = later?.id ?? null;
  }

  step(by) {
    const ids = [...this.questions.map((question) => question.id), null];
    this.at = ids[Math.min(Math.max(ids.indexOf(this.at) + by, 0), ids.length - 1)];
  }

  /** Fills in what is unanswered from another sheet. */
  copy(other) {
    this.#remember();
    const theirs = (id) => (id === CATEGORY ? other.category && { state: "answered", values: [other.category] } : other.answers[id]);
    for (const [id, { guessed }] of Object.entries(this.answers)) if (guessed && theirs(Number(id))) delete this.answers[id];
    for (let question; (question = this.open.find(({ id }) => theirs(id))); ) {
      this.answers[question.id] = { state: theirs(question.id).state, values: [...theirs(question.id).values] };
    }
    this.forgetWithdrawn();
    this.at = null;
    this.advance();
  }

  undo() {
    const before = this.#undo.pop();
    if (before) Object.assign(this, before);
    return Boolean(before);
  }

  #remember() {
    this.#undo.push({ answers: structuredClone(this.answers), at: this.at });
  }

  #reply(id) {
    const { state, values, suggested } = this.answers[id];
    return { state, values, suggested: Boolean(suggested || this.suggestions[id]) };
  }

  /** What to send. Earlier answers that no longer stand are withdrawn. */
  entry({ withdraw = false, skip = false } = {}) {
    if (skip) return { product: this.item.id, skip };
    const standing = withdraw ? [] : this.questions.filter(({ id }) => id !== CATEGORY && this.answers[id]);
    const ids = standing.map(({ id }) => id);
    const answers = [
      ...standing.map(({ id, version }) => ({ attribute: id, version, ...this.#reply(id), milliseconds: Math.round(this.spent[id] ?? 0) })),
      ...this.sent.filter((id) => !ids.includes(id)).map((id) => ({ attribute: id, state: "withdrawn" })),
    ];
    this.sent = ids;
    const unfinished = this.open.length > 0 || (this.taxonomy.categories.length > 0 && !this.category);
    const category = this.answers[CATEGORY]?.state === "answered" ? (withdraw ? this.item.category : this.category) : null;
    return { product: this.item.id, answers, category, skip: !withdraw && unfinished, reopen: withdraw };
  }
}
