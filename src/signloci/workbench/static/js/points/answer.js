// The answer to one point, while it is being put together.

import { entityChoice, signerChoice } from "../work/cast.js";

export const CONTEXT = 7; // utterances before the point, as in Yin et al. (2021, §4.1)
const CHOICES = 4;
const RECENT_SIGNS = 300;
export const NOTHING = { target: { nothing: true }, title: "No referent" };
export const UNNAMED = { target: { unnamed: true }, title: "Not named" };

/** With no suggestions: the signers, and the entities that were mentioned last. */
function plainChoices(view, point) {
  const { signers, signs } = view.transcript;
  const earlier = signs.slice(Math.max(0, point.at - RECENT_SIGNS), point.at).reverse();
  const entities = new Set(earlier.map((sign) => view.entityOf(sign)).filter(Boolean));
  const own = [...new Set([point.signer, ...signers])].map((name) => signerChoice(view, name));
  const others = [...entities]
    .filter((entity) => !own.some(({ target }) => target.entity === entity.id))
    .map((entity) => ({ ...entityChoice(entity), reason: "Mentioned earlier" }));
  return [...own, ...others];
}

export class Answer {
  #removed = new Set(); // checked signs that the person took out
  #isOffered = false; // the suggestion is showing, and the person has not taken it up
  #sighted = null; // the signs that have been on the screen, once the page has said
  choice = null; // none if the person only highlights
  signs = new Set(); // highlighted

  /** `lines` is {from, to}: the lines that are shown. */
  constructor(view, point, lines) {
    const here = point.line.number;
    Object.assign(this, { view, point });
    this.lines = lines ?? { from: Math.max(0, here - CONTEXT), to: here + 1 };
    this.seen = view.seen([point], ["chain", "function", "certainty"]);
    const { choices = [], state, answer } = view.point(point);
    this.isSuggested = choices.length > 0;
    this.choices = (this.isSuggested ? choices : plainChoices(view, point)).slice(0, CHOICES);
    this.function = view.value(point, "function");
    this.certainty = view.value(point, "certainty");
    this.words = view.labels(point).words ?? [];
    const sent = view.waiting.findLast(({ intent }) => intent.point === point.id);
    if (sent?.intent.do === "answer") this.#resumeSent(sent);
    else if (state === "done") this.#resume(answer);
    else if (this.isSuggested) {
      this.choose(choices[0]);
      this.#isOffered = true;
    }
  }

  #resume(answer) {
    const entity = this.view.entityOf(this.point);
    if (answer === "unnamed") this.choose(UNNAMED);
    else this.choose(entity ? entityChoice(entity) : NOTHING);
  }

  /** An answer that is still on its way to the server. */
  #resumeSent({ intent }) {
    const { target, signs, words, certainty } = intent;
    const known = [...this.choices, NOTHING, UNNAMED];
    const title = target && (this.view.entityAt(target)?.title ?? "Chosen before");
    this.choice =
      target && (known.find((each) => this.#isSame(each, { target })) ?? { target, title });
    this.signs = new Set(signs.map((id) => this.view.transcript.sign(id)));
    Object.assign(this, { words, certainty, function: intent.function });
  }

  #isSame(one, other) {
    const entity = this.view.entityAt(one.target);
    if (entity) return entity === this.view.entityAt(other.target);
    return JSON.stringify(one.target) === JSON.stringify(other.target);
  }

  isChosen(choice) {
    return Boolean(this.choice) && this.#isSame(choice, this.choice);
  }

  get isOffered() {
    return this.#isOffered;
  }

  get isEmpty() {
    return !this.choice && !this.highlighted.length && !this.words.length;
  }

  /** The highlighted signs that the person has seen. Saving vouches for these, and no others. */
  get highlighted() {
    const { from, to } = this.lines;
    const isShown = ({ line }) => from <= line.number && line.number < to;
    return [...this.signs].filter((sign) => this.#sighted?.has(sign) ?? isShown(sign));
  }

  /** These signs are on the screen. Gives whether that changes what saving vouches for. */
  see(signs) {
    const before = this.highlighted.length;
    this.#sighted = new Set([...(this.#sighted ?? []), ...signs]);
    return this.highlighted.length !== before;
  }

  /** The entities that saving makes one. */
  get reached() {
    const checked = this.highlighted.filter((sign) => this.#isChecked(sign));
    const entities = checked.map((sign) => this.view.entityOf(sign));
    return [
      ...new Set([this.choice && this.view.entityAt(this.choice.target), ...entities]),
    ].filter(Boolean);
  }

  #isChecked(sign) {
    return this.view.entityOf(sign)?.checked.includes(sign.id) ?? false;
  }

  #checkedIn(entity) {
    const signs = entity?.checked.map((id) => this.view.transcript.sign(id)) ?? [];
    return signs.filter((sign) => sign !== this.point);
  }

  choose(choice) {
    const naming = this.view.transcript.sign(choice.sign);
    const checked = this.#checkedIn(this.view.entityAt(choice.target));
    this.choice = choice;
    this.signs = new Set([naming, ...checked].filter((sign) => sign && sign !== this.point));
    this.#isOffered = false;
    this.#removed.clear();
    if (choice.target.nothing) this.words = [];
    // A point may come before its noun: show one that is near.
    const line = naming?.line.number;
    if (line >= this.lines.to && line <= this.point.line.number + CONTEXT)
      this.lines = { ...this.lines, to: line + 1 };
  }

  /** A checked sign brings the rest of its chain, which goes again with the last of them shown. */
  toggle(sign) {
    this.see([sign]);
    const entity = this.view.entityOf(sign);
    const isOfChoice =
      Boolean(entity && this.choice) && entity === this.view.entityAt(this.choice.target);
    const mates = this.#isChecked(sign) ? this.#checkedIn(entity) : [sign];
    if (this.signs.delete(sign)) {
      const isHeld = this.highlighted.some((each) => mates.includes(each));
      if (isHeld) this.#removed.add(sign);
      else for (const mate of mates) this.signs.delete(mate);
      const isLeft = this.highlighted.some((each) => this.view.entityOf(each) === entity);
      if (sign.id === this.choice?.sign || (isOfChoice && !isLeft)) this.#giveUpChoice();
    } else {
      // Highlighting replaces an untouched suggestion, so that a wrong one is never merged in.
      if (this.#isOffered && !isOfChoice) this.signs.clear();
      const { nothing, unnamed } = this.choice?.target ?? {};
      if (nothing || unnamed || (this.#isOffered && !isOfChoice)) this.choice = null;
      this.#removed.delete(sign);
      for (const mate of mates) if (!this.#removed.has(mate)) this.signs.add(mate);
      this.seen.before.push(...this.view.seen([sign], ["chain"]).before);
    }
    this.#isOffered = false;
  }

  #giveUpChoice() {
    this.signs = new Set(this.highlighted);
    this.choice = null;
  }

  hasWord(word) {
    return this.words.some((each) => `${each}` === `${word}`);
  }

  toggleWord(word) {
    const others = this.words.filter((each) => `${each}` !== `${word}`);
    this.words = this.hasWord(word) ? others : [...others, word];
    if (this.choice?.target.nothing) this.choice = null;
  }

  save() {
    const { point, highlighted, reached, view } = this;
    const removed = [...this.#removed].filter((sign) => reached.includes(view.entityOf(sign)));
    const intent = {
      do: "answer",
      point: point.id,
      target: this.choice?.target ?? (highlighted.length ? undefined : UNNAMED.target),
      signs: highlighted.map(({ id }) => id),
      removed: removed.map(({ id }) => id),
      function: this.function,
      certainty: this.certainty,
      words: this.words,
    };
    const states = [[point.id, "done"]];
    view.edit(`answer ${point.gloss}`, intent, { seen: this.seen, sign: point, states });
  }
}
