// Where the annotators disagree, kept current, and settling it into the final layer.

import { get, poll, withQuery } from "../data/api.js";
import { CONTEXT } from "../points/answer.js";

export class Comparison {
  #stopPolling;
  #asked = 0;
  #sent = []; // edits that `found` does not show yet
  found = null;
  position = 0;
  before = CONTEXT;
  scroll = { to: "end" }; // a new object asks the page to scroll

  constructor(space) {
    Object.assign(this, { space, view: space.view });
  }

  get keys() {
    return [
      ["1 2 3 4 5 6 7 8 9", "Take this opinion and go on", (key) => this.settle(key - 1)],
      ["K J →", "Next disagreement", () => this.show(this.position + 1)],
      ["B ←", "Go back", () => this.show(this.position - 1)],
      ["M", "More utterances before", () => this.showEarlier()],
      ["T", "Take all that nobody disputes", () => this.takeAgreed()],
    ];
  }

  get question() {
    return this.found?.questions[this.position];
  }

  get asked() {
    return this.space.transcript.sign(this.question?.sign);
  }

  /** How many undisputed labels the final layer lacks. */
  get agreed() {
    return this.#sent.some(({ intent }) => intent.do === "take_agreed") ? 0 : this.found.agreed;
  }

  /** The number of the opinion that settles a question, -1 for another value, or null if open. */
  chosen(question) {
    const sent = this.#sent.findLast(({ intent }) => intent.question === question.id);
    if (sent) return sent.intent.opinion;
    return question.state === "settled" ? (question.chosen ?? -1) : null;
  }

  open() {
    this.#stopPolling ??= poll(() => this.#load());
    this.#load();
  }

  close() {
    this.#stopPolling?.();
    this.#stopPolling = null;
    this.#asked += 1;
  }

  /** The final layer has changed. */
  refresh() {
    const { waiting } = this.view;
    const undone = new Set(waiting.map(({ intent }) => intent.edit));
    this.#sent = [...new Set([...this.#sent, ...waiting])].filter(({ key }) => !undone.has(key));
    if (waiting.length) this.#asked += 1;
    else this.#load().catch(() => {}); // the view's own poll says what is wrong
  }

  async #load() {
    if (this.found && this.view.waiting.length) return;
    const turn = ++this.#asked;
    const path = `/transcripts/${this.space.transcript.id}/comparison`;
    const found = await get(withQuery(path, { since: this.found?.stamp }));
    if (turn !== this.#asked || (found.same && !this.#sent.length)) return;
    this.#sent = [];
    if (!found.same) this.#take({ people: [], pairs: [], questions: [], agreed: 0, ...found });
    this.space.changed();
  }

  /** The person stays at their question, wherever it now stands in the list. */
  #take(found) {
    const { question, position } = this;
    this.found = found;
    this.position = found.questions.findIndex(({ id }) => id === question?.id);
    if (this.position < 0) this.show(Math.max(this.#nextOpen(question ? position - 1 : -1), 0));
  }

  #nextOpen(position) {
    const { questions } = this.found;
    const isOpen = (question) => this.chosen(question) === null;
    const ahead = questions.findIndex((question, n) => n > position && isOpen(question));
    return ahead < 0 ? questions.findIndex(isOpen) : ahead;
  }

  show(position) {
    if (!this.found) return;
    this.position = Math.max(0, Math.min(position, this.found.questions.length - 1));
    this.before = CONTEXT;
    this.scroll = { to: "end" };
    if (this.asked) this.goTo(this.asked);
    this.space.changed();
  }

  showEarlier() {
    this.before += CONTEXT;
    this.scroll = { to: "earlier" };
    this.space.changed();
  }

  goTo(sign) {
    this.space.player.playSign(sign);
  }

  undone(sign) {
    const position = this.found?.questions.findIndex((question) => question.sign === sign.id);
    if (position >= 0) this.show(position);
  }

  settle(opinion) {
    const { question, asked: sign } = this;
    if (!question?.opinions[opinion]) return;
    const intent = { do: "settle", question: question.id, basis: question.basis, opinion };
    this.view.edit(`settle ${sign?.gloss ?? question.label}`, intent, { sign });
    const next = this.#nextOpen(this.position);
    if (next >= 0) this.show(next);
  }

  takeAgreed() {
    if (this.found && this.agreed)
      this.view.edit("take the undisputed labels", { do: "take_agreed" });
  }
}
