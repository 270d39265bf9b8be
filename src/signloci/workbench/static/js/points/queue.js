// The queue of points: Yin et al.'s task (§4.1), one point at a time in its context.

import { browserStore } from "../data/storage.js";
import { notify } from "../ui/dialogs.js";
import { pickReferent } from "../work/cast.js";
import { besideCursor } from "../work/lines.js";
import { Answer, CONTEXT, NOTHING, UNNAMED } from "./answer.js";

export const CERTAINTY_KEYS = { "not at all": "N", somewhat: "S", very: "V" };
export const ORDERS = [
  ["uncertain", "Least sure first"],
  ["time", "In order of time"],
];

export const orderOf = (view) => (view.blind ? "time" : (browserStore.get("order") ?? "uncertain"));

/** Least sure: the points that are done, then those on which two models differ, then the rest. */
export function inOrder(view) {
  const points = [...view.transcript.points];
  if (orderOf(view) === "time") return points;
  const rank = (point) => {
    const { state, disputed, confidence = 0 } = view.point(point);
    return state === "done" ? -3 : disputed ? confidence - 2 : confidence;
  };
  const ranks = new Map(points.map((point) => [point, rank(point)]));
  return points.sort((a, b) => ranks.get(a) - ranks.get(b));
}

export class Queue {
  #trail = []; // the points that were shown, for going back and forward
  #place = -1; // in the trail
  #isRevisiting = false;
  #wasLeftOpen = false; // the person went to another page before answering
  begun = new Map(); // answers that are not saved, by point
  sign = null; // the point that is asked about; none at the end of the queue
  cursor = null; // a sign, or a word as text
  scroll = { to: "end" }; // a new object asks the page to scroll

  constructor(space) {
    Object.assign(this, { space, view: space.view, player: space.player });
    this.#sort();
  }

  get keys() {
    const moving = [
      ["B", "Go back", () => this.back()],
      ["J", "Go forward", () => this.forward()],
    ];
    if (!this.sign) return moving;
    const certainties = Object.entries(CERTAINTY_KEYS).map(([level, key]) => [
      key,
      `Confident: ${level}`,
      () => this.setCertainty(level),
    ]);
    return [
      ["Enter", "Save the answer and go on", () => this.save()],
      ["1 2 3 4", "Choose a referent", (key) => this.choose(this.answer.choices[key - 1])],
      ["0", "It refers to nothing", () => this.choose(NOTHING)],
      ["U", "No sign names its referent", () => this.choose(UNNAMED)],
      ["R", "Choose among all referents", () => this.pick()],
      ["← → ↑ ↓", "Move among glosses and words", (arrow) => this.#move(arrow)],
      [
        "Space",
        "Highlight the gloss or word",
        () => document.querySelector("[data-cursor]").click(),
      ],
      ...certainties,
      ["F", "Next function", () => this.#nextFunction()],
      ["M", "More utterances before", () => this.showEarlier()],
      ["A", "More utterances after", () => this.showLater()],
      ["Esc", "Return to the glosses", () => this.space.refocus()],
      ["K", "Skip", () => this.skip()],
      ["X", "Take back the saved answer", () => this.takeBack()],
      ...moving,
    ];
  }

  /** The order stays while the person works, though suggestions change. */
  #sort() {
    this.order = orderOf(this.view);
    this.points = inOrder(this.view);
  }

  reorder(order) {
    browserStore.set("order", order);
    this.#sort();
    this.visit(this.#nextOpen(-1));
  }

  // Moving

  /** An address, or the browser's Back and Forward, lead here. */
  open(sign) {
    if (this.order !== orderOf(this.view)) this.#sort();
    const isAnsweredMeanwhile = this.#wasLeftOpen && this.#isDone;
    const own = isAnsweredMeanwhile ? null : this.sign;
    const point = sign?.isPoint ? sign : (own ?? this.#nextOpen(-1));
    this.#wasLeftOpen = false;
    const step = [0, -1, 1].find((each) => point && this.#trail[this.#place + each] === point);
    if (step === undefined) return this.visit(point);
    this.#place += step;
    this.#show(point);
  }

  close() {
    this.#wasLeftOpen = Boolean(this.sign) && !this.#isDone;
  }

  get #isDone() {
    return this.view.states()(this.sign) === "done";
  }

  /** The timeline, the map and the cast lead here. */
  goTo(sign) {
    this.player.playSign(sign);
  }

  undone(sign) {
    this.begun.delete(sign);
    if (sign.isPoint) this.visit(sign);
    else this.goTo(sign);
  }

  visit(point) {
    if (this.#place < 0 || point !== this.#trail[this.#place])
      this.#trail.splice(++this.#place, Infinity, point);
    this.#show(point);
  }

  /** Where the person was before; before that, the points in the queue's order. */
  get previous() {
    const earlier = this.#trail.slice(0, this.#place).findLast(Boolean);
    return earlier ?? this.points[(this.sign ? this.position : this.points.length) - 1];
  }

  get next() {
    const isAhead = this.#place + 1 < this.#trail.length;
    return isAhead ? this.#trail[this.#place + 1] : this.sign && this.points[this.position + 1];
  }

  get position() {
    return this.points.indexOf(this.sign);
  }

  back() {
    const point = this.previous;
    if (!point) return;
    this.#place = this.#trail.slice(0, this.#place).lastIndexOf(point);
    if (this.#place < 0) this.#trail.splice(++this.#place, 0, point);
    this.#show(point);
  }

  forward() {
    const point = this.next;
    if (!point) return;
    if (point !== this.#trail[++this.#place]) this.#trail[this.#place] = point;
    this.#show(point);
  }

  revisitSkipped() {
    this.#isRevisiting = true;
    this.visit(this.#nextOpen(-1));
  }

  #nextOpen(position) {
    const stateOf = this.view.states();
    const ahead = this.points.slice(position + 1);
    const all = [...ahead, ...this.points.slice(0, Math.max(position, 0))];
    const skipped = this.#isRevisiting && ahead.find((point) => stateOf(point) === "skipped");
    return skipped || all.find((point) => stateOf(point) === "open");
  }

  #show(point) {
    this.sign = this.cursor = point;
    this.answer = point && (this.begun.get(point) ?? new Answer(this.view, point));
    this.scroll = { to: "end" };
    if (point) this.player.playSign(point);
    else this.#isRevisiting = false;
    this.space.moved({ isStep: true });
  }

  /** An answer that the person has not touched follows the view. */
  refresh() {
    if (this.sign && !this.begun.has(this.sign))
      this.answer = new Answer(this.view, this.sign, this.answer.lines);
  }

  #widen(lines, scroll) {
    this.answer.lines = { ...this.answer.lines, ...lines };
    this.scroll = { to: scroll };
    this.space.changed();
  }

  showEarlier() {
    this.#widen({ from: Math.max(0, this.answer.lines.from - CONTEXT) }, "earlier");
  }

  showLater() {
    this.#widen({ to: this.answer.lines.to + 2 }, "later");
  }

  #move(arrow) {
    const { at, word } = besideCursor(arrow)?.dataset ?? {};
    if (at || word) this.#setCursor(word ?? this.view.transcript.signs[at]);
  }

  #setCursor(cursor) {
    this.cursor = cursor;
    this.scroll = { to: "cursor" };
    if (cursor.line) this.player.playSign(cursor);
    this.space.changed();
  }

  // Answering

  change(action) {
    action(this.answer);
    this.begun.set(this.sign, this.answer);
    this.space.changed();
  }

  discard() {
    this.begun.delete(this.sign);
    this.refresh();
    this.space.changed();
  }

  pressSign(sign) {
    this.#setCursor(sign);
    if (sign !== this.sign) this.change((answer) => answer.toggle(sign));
  }

  pressWord(word) {
    this.#setCursor(`${word}`);
    this.change((answer) => answer.toggleWord(word));
  }

  choose(choice) {
    if (!choice || !this.sign) return;
    this.change((answer) => answer.choose(choice));
    this.space.refocus();
  }

  async pick() {
    const { answer, sign } = this; // as the person saw it, whatever news comes meanwhile
    const choice = await pickReferent(this.view, `What does ${sign.gloss} refer to?`, sign);
    if (!choice || sign !== this.sign) return;
    this.answer = answer;
    this.choose(choice);
  }

  setCertainty(level) {
    this.change((answer) => (answer.certainty = answer.certainty === level ? "" : level));
  }

  #nextFunction() {
    const all = [...this.space.app.project.choices.function, ""];
    this.change(
      (answer) => (answer.function = all[(all.indexOf(answer.function) + 1) % all.length]),
    );
  }

  save() {
    const { answer, position } = this;
    if (answer.isEmpty)
      return notify("Highlight a gloss or choose a referent first. U says that no sign names it.");
    this.begun.delete(this.sign);
    answer.save();
    this.visit(this.#nextOpen(position));
  }

  /** An answer from the file is not this layer's to take back. */
  get mayTakeBack() {
    return this.#isDone && this.view.linkedBy(this.sign) !== "file";
  }

  /** The point is open again, as if it had never been answered. */
  takeBack() {
    const { sign, view } = this;
    if (!this.mayTakeBack) return;
    const seen = view.seen([sign], ["chain", "function", "certainty"]);
    const options = { seen, sign, states: [[sign.id, "open"]] };
    this.begun.delete(sign);
    view.edit(`take back ${sign.gloss}`, { do: "reopen", point: sign.id }, options);
  }

  skip() {
    const { sign, view, position } = this;
    if (this.begun.has(sign)) notify(`Your answer for ${sign.gloss} is not saved yet.`);
    if (view.states()(sign) === "open") {
      const states = [[sign.id, "skipped"]];
      view.edit(`skip ${sign.gloss}`, { do: "skip", point: sign.id }, { sign, states });
    }
    this.visit(this.#nextOpen(position));
  }
}
