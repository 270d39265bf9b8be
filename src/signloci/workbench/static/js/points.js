// The queue of points: Yin et al.'s task (§4.1), one point at a time in its context.

import { given } from "./actions.js";
import { Answer, NOTHING, UNNAMED, chainChoice, signerChoice } from "./answer.js";
import { browserStore } from "./api.js";
import { pickChain } from "./chains.js";
import { count, h, icon, keyButton, meter, notify, put, redraw, select } from "./dom.js";
import { drawLine, languagePickers, markPlaying, paintAll, rove, vertical } from "./glosses.js";
import { drawQuestion } from "./question.js";

const CONTEXT = 7;
const ORDERS = [
  ["uncertain", "Least certain first"],
  ["time", "In order of time"],
];

export class PointsView {
  #answers = new Map(); // those that the person has begun and not saved, by point
  #visited = [];
  #leaving = false;

  constructor(space) {
    Object.assign(this, { space, transcript: space.transcript, player: space.player });
    this.progress = h("div.progress");
    this.context = h("div.scroll.context", {
      onclick: (event) => this.#press(event.target.closest(".sign, .word")),
    });
    this.dock = h("section.dock", { "aria-label": "Your answer" });
    const language = languagePickers(this.transcript, () => this.#drawContext());
    const bar = h("div.toolbar", {}, this.progress, language, this.#orderPicker());
    this.element = h("div.view", {}, bar, this.context, this.dock);
    this.#sort();
  }

  get hasUnsaved() {
    return this.#answers.size > 0;
  }

  get keys() {
    const answering = (action) => (event) => this.answer && action(event);
    const sure = (level) =>
      answering(() =>
        this.change((answer) => (answer.certainty = answer.certainty === level ? "" : level)),
      );
    return [
      ["Enter", "Save the answer and go on", answering(() => this.save())],
      [
        "1 2 3 4",
        "Choose a referent",
        answering((event) => this.choose(this.answer.choices[event.key - 1])),
      ],
      ["0", "It refers to nothing", answering(() => this.choose(NOTHING))],
      ["U", "No sign names its referent", answering(() => this.choose(UNNAMED))],
      ["R", "Choose among all referents", answering(() => this.pick())],
      ["← → ↑ ↓", "Move among glosses and words", answering((event) => this.#move(event.key))],
      ["Space", "Highlight the gloss or word", answering(() => this.#press(this.cursor))],
      ["N", "Not at all confident", sure("not at all")],
      ["S", "Somewhat confident", sure("somewhat")],
      ["V", "Very confident", sure("very")],
      ["F", "Next function", answering(() => this.#nextFunction())],
      ["M", "More utterances before", answering(() => this.#widen("before"))],
      ["A", "More utterances after", answering(() => this.#widen("after"))],
      ["Esc", "Return to the glosses", answering(() => this.refocus())],
      ["K", "Skip", answering(() => this.skip())],
      ["B", "Go back", () => this.back()],
    ];
  }

  #orderPicker() {
    if (this.transcript.layer.blind) return null;
    const onchange = (event) => {
      browserStore.set("order", event.target.value);
      this.#sort();
      this.#show(this.#nextOpen(-1));
    };
    return select(ORDERS, browserStore.get("order") ?? "uncertain", {
      "aria-label": "Order of the points",
      onchange,
    });
  }

  #sort() {
    const { points, model } = this.transcript;
    const sureness = (point) =>
      model.links[point.at]?.confidence ?? (this.transcript.suggested("chain", point.at) ? 1 : 0);
    this.queue = [...points];
    if (browserStore.get("order") !== "time") this.queue.sort((a, b) => sureness(a) - sureness(b));
  }

  status(point) {
    return this.transcript.layer.get("status", point.at)?.[0] ?? "";
  }

  #nextOpen(position) {
    const ahead = [
      ...this.queue.slice(position + 1),
      ...this.queue.slice(0, Math.max(position, 0)),
    ];
    const skipped =
      this.revisiting &&
      this.queue.slice(position + 1).find((point) => this.status(point) === "skipped");
    return skipped || ahead.find((point) => !this.status(point));
  }

  open() {
    this.#show(this.point ?? this.#nextOpen(-1));
  }

  /** Undo, the timeline and the map lead here. */
  goTo(sign, { undone = false } = {}) {
    if (undone) this.#answers.delete(sign);
    if (undone && sign.isPoint) this.#show(sign);
    else this.player.playSign(sign);
  }

  chooseChain(chain) {
    if (this.answer) this.choose(chainChoice(this.transcript, chain, this.point));
  }

  playing(signs) {
    markPlaying(this.context, signs);
  }

  refresh() {
    if (this.#leaving) return;
    if (!this.point) return this.#show(this.#nextOpen(-1));
    if (!this.answer.touched) this.answer = new Answer(this.transcript, this.point);
    paintAll(this.transcript, this.context);
    this.#drawAnswer();
  }

  #show(point) {
    this.point = point;
    this.answer = point && (this.#answers.get(point) ?? new Answer(this.transcript, point));
    this.dock.hidden = !point;
    if (!point) return this.#drawEnd();
    this.shown = { before: CONTEXT, after: 0 };
    this.#reach(this.answer.choice?.anchor);
    this.#drawContext();
    this.context.scrollTop = this.context.scrollHeight;
    this.cursor.scrollIntoView({ block: "nearest" });
    this.player.playSign(point);
  }

  /** A point may come before its noun: show a nearby one that is about to be vouched for. */
  #reach(anchor) {
    const ahead = anchor ? anchor.line.number - this.point.line.number : 0;
    if (ahead <= this.shown.after || ahead > CONTEXT) return false;
    this.shown.after = ahead;
    return true;
  }

  #drawContext() {
    if (!this.point) return;
    const { lines } = this.transcript;
    const here = this.point.line.number;
    const [from, to] = [Math.max(0, here - this.shown.before), here + 1 + this.shown.after];
    const more = (label, key, side) =>
      h(
        "div.more",
        {},
        keyButton(label, key, () => this.#widen(side), { class: "quiet" }),
      );
    put(
      this.context,
      from > 0 && more("Show earlier", "M", "before"),
      lines.slice(from, to).map((line) => drawLine(this.transcript, line, { words: true })),
      to < lines.length && more("Show later", "A", "after"),
    );
    this.context.querySelector(`[data-line="${here}"]`).classList.add("current");
    this.cursor = this.context.querySelector(`[data-at="${this.point.at}"]`);
    this.cursor.classList.add("target");
    this.cursor.setAttribute("aria-current", "true");
    this.#drawAnswer();
    rove(this.context, this.cursor);
  }

  #widen(side) {
    this.shown[side] += side === "before" ? CONTEXT : 2;
    this.#drawContext();
    this.context.scrollTop = side === "before" ? 0 : this.context.scrollHeight;
  }

  #drawAnswer() {
    const words = new Set(this.answer.words.map(String));
    for (const element of this.context.querySelectorAll(".sign:not(.target), .word")) {
      const pressed = element.sign
        ? this.answer.signs.has(element.sign)
        : words.has(`${element.word}`);
      element.setAttribute("aria-pressed", pressed);
    }
    redraw(this.dock, drawQuestion(this));
    this.#drawProgress();
    if (document.activeElement === document.body) this.refocus();
  }

  #drawProgress() {
    const tally = { done: 0, skipped: 0, "": 0 };
    for (const point of this.transcript.points) tally[this.status(point)] += 1;
    const [done, skipped, all] = [tally.done, tally.skipped, this.queue.length];
    const position =
      this.point && h("strong", {}, `Point ${this.queue.indexOf(this.point) + 1} of ${all}`);
    put(
      this.progress,
      position,
      meter(done, all),
      h("span.muted", {}, `${done} done`, skipped > 0 && `, ${skipped} skipped`),
    );
    return skipped;
  }

  #drawEnd() {
    const skipped = this.#drawProgress();
    this.revisiting = false;
    const revisit = () => {
      this.revisiting = true;
      this.#show(this.#nextOpen(-1));
    };
    const title = skipped
      ? `All done, but for ${count(skipped, "skipped point")}`
      : "Every point is answered";
    const actions = h(
      "div.row",
      {},
      this.queue.length > 0 && keyButton("Back", "B", () => this.back()),
      skipped > 0 && h("button.primary", { onclick: revisit }, "Go through the skipped"),
      h("a.button", { href: this.space.address("transcript") }, "Read the transcript"),
    );
    put(
      this.context,
      h(
        "div.empty",
        {},
        icon("check"),
        h("h2", {}, this.queue.length ? title : "This transcript has no points"),
        actions,
      ),
    );
    (actions.querySelector(".primary") ?? actions.lastChild).focus();
  }

  #move(key) {
    const stops = [...this.context.querySelectorAll(".sign, .word")];
    const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
    const sideways = key === "ArrowLeft" || key === "ArrowRight";
    const next = sideways
      ? stops[stops.indexOf(this.cursor) + step]
      : vertical(stops, this.cursor, step);
    if (next) this.#setCursor(next);
  }

  #setCursor(element) {
    this.cursor = element;
    rove(this.context, element);
    element.scrollIntoView({ block: "nearest" });
    if (element.sign) this.player.playSign(element.sign);
  }

  #press(element) {
    if (!element) return;
    this.#setCursor(element);
    const isOnScreen = (sign) => this.context.querySelector(`[data-at="${sign.at}"]`);
    if (element.word) this.change((answer) => answer.toggleWord(element.word));
    else if (element.sign !== this.point)
      this.change((answer) => answer.toggle(element.sign, isOnScreen));
  }

  change(action) {
    action(this.answer);
    this.answer.touched = true;
    this.#answers.set(this.point, this.answer);
    this.#drawAnswer();
  }

  choose(choice) {
    if (!choice) return;
    this.change((answer) => answer.choose(choice));
    if (this.#reach(choice.anchor)) this.#drawContext();
    this.refocus();
  }

  refocus() {
    this.cursor.focus({ preventScroll: true });
  }

  async pick() {
    const picked = await pickChain(
      this.transcript,
      `What does ${this.point.gloss} refer to?`,
      this.point,
    );
    if (picked?.signer !== undefined) this.choose(signerChoice(this.transcript, picked.signer));
    else if (picked) this.chooseChain(picked);
  }

  #nextFunction() {
    const all = [...this.space.project.choices.function, ""];
    this.change(
      (answer) => (answer.function = all[(all.indexOf(answer.function) + 1) % all.length]),
    );
  }

  /** Make an edit and go to the next point, without first redrawing this one. */
  #advance(edit) {
    this.#leaving = true;
    edit();
    this.#leaving = false;
    this.#visited.push(this.point);
    this.#show(this.#nextOpen(this.queue.indexOf(this.point)));
  }

  save() {
    if (!this.answer.choice && !this.answer.signs.size && !this.answer.words.length) {
      return notify("Highlight a gloss or choose a referent first. U says that no sign names it.");
    }
    this.#answers.delete(this.point);
    this.#advance(() => this.answer.save());
  }

  skip() {
    const { point } = this;
    const rows = this.status(point) ? [] : [["status", point.at, given("skipped")]];
    this.#advance(() => this.transcript.layer.edit(`skip ${point.gloss}`, rows, point.at));
  }

  back() {
    const before = this.point ? this.queue[this.queue.indexOf(this.point) - 1] : this.queue.at(-1);
    const point = this.#visited.pop() ?? before;
    if (point) this.#show(point);
  }
}
