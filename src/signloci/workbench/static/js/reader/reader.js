// The whole transcript: which sign is chosen, and what a person can do to it.

import { merge, pickReferent, rename, split } from "../work/cast.js";
import { besideCursor, signsInSight } from "../work/lines.js";
import { askValue } from "./fields.js";
import { Finder } from "./finder.js";

const ACCEPTED = ["chain", "function", "upos", "name"];

const focusOn = (name) => document.querySelector(`.view [name=${name}]`)?.select();

export class Reader {
  linking = null; // {sign, seen}: the sign that waits for another to be chosen
  scroll = {}; // a new object asks the page to scroll

  constructor(space) {
    Object.assign(this, { space, view: space.view, transcript: space.transcript });
    this.sign = this.transcript.signs[0];
    this.finder = new Finder(space);
  }

  get keys() {
    const { transcript } = this;
    const mentions = () => this.entity?.mentions.map((id) => transcript.sign(id)) ?? [];
    const keys = [
      ["← → ↑ ↓", "Choose a sign", (arrow) => this.#move(arrow)],
      [
        "J",
        "The next point (Shift: the one before)",
        (_, back) => this.#next(transcript.points, back),
      ],
      [
        "C",
        "The chain's next sign (Shift: the one before)",
        (_, back) => this.#next(mentions(), back),
      ],
      ["A", "Accept the model's labels (Shift: the utterance's)", (_, all) => this.accept(all)],
      ["K", "Link to another sign", () => this.startLink()],
      ["Enter", "Play the sign, or finish the link", () => this.press(this.sign)],
      ["Esc", "Stop linking, and return to the glosses", () => this.stopLink()],
      ["R", "Choose the referent from a list", () => this.pick()],
      ["U", "Unlink", () => this.act("unlink")],
      ["M", "Merge the chain into another", () => this.act("merge")],
      ["X", "Split the chain", () => this.act("split")],
      ["N", "Name the chain", () => this.act("name")],
      ["F", "Set the function", () => this.sign.isPoint && this.askFor("function")],
      ["T", "Correct the part of speech", () => this.askFor("upos")],
      ["E", "Mark a proper name", () => this.askFor("name")],
      ["G", "Correct the lexical gloss", () => focusOn("lexical")],
      ["/", "Search", () => focusOn("search")],
    ];
    return this.sign ? keys : [];
  }

  get entity() {
    return this.sign && this.view.entityOf(this.sign);
  }

  // Moving

  open(sign) {
    const { player } = this.space;
    if (this.sign)
      this.goTo(sign ?? player.sign ?? this.sign, { centre: true, play: Boolean(sign) });
  }

  close() {
    this.linking = null;
  }

  goTo(sign, { centre = false, focus = true, play = true } = {}) {
    const isFar = Math.abs(sign.line.number - this.sign.line.number) > 2;
    this.sign = sign;
    this.scroll = { block: centre || isFar ? "center" : "nearest", focus };
    this.space.player.playSign(sign, play && undefined);
    this.space.moved();
  }

  undone(sign) {
    this.goTo(sign);
  }

  #move(arrow) {
    const step = { "←": -1, "→": 1 }[arrow];
    const next =
      this.transcript.signs[step ? this.sign.at + step : besideCursor(arrow)?.dataset.at];
    if (next) this.goTo(next);
  }

  #next(signs, isBackwards) {
    const next = isBackwards
      ? (signs.findLast((sign) => sign.at < this.sign.at) ?? signs.at(-1))
      : (signs.find((sign) => sign.at > this.sign.at) ?? signs[0]);
    if (next) this.goTo(next);
  }

  // Searching

  search(changes) {
    Object.assign(this.finder, changes, { position: -1 }).find();
    this.showMatch(1);
  }

  showMatch(direction) {
    const { line, sign = line?.signs[0] } = this.finder.step(direction) ?? {};
    if (sign) return this.goTo(sign, { centre: true, focus: false, play: false });
    if (line) this.scroll = { line };
    this.space.changed();
  }

  /** The labels have changed, or the language in which the transcript is shown. */
  refresh() {
    if (this.finder.text) this.finder.find();
  }

  // Editing

  #edit(verb, intent, seen, sign = this.sign) {
    const isAnswer = ["link", "move", "unlink"].includes(intent.do) && sign.isPoint;
    const states = isAnswer ? [[sign.id, "done"]] : [];
    this.view.edit(`${verb} ${sign.gloss}`, intent, { seen, sign, states });
  }

  /** A click on a gloss. */
  press(sign) {
    const { sign: from, seen } = this.linking ?? {};
    this.linking = null;
    if (from && from !== sign) {
      seen.before.push(...this.view.seen([sign], ["chain"]).before);
      this.#edit("link", { do: "link", sign: from.id, to: sign.id }, seen, from);
    }
    this.goTo(from ?? sign);
  }

  startLink() {
    this.linking = { sign: this.sign, seen: this.view.seen([this.sign], ["chain"]) };
    this.space.refocus();
    this.space.changed();
  }

  stopLink() {
    const sign = this.linking?.sign ?? this.sign;
    this.linking = null;
    this.goTo(sign, { play: false });
  }

  async pick() {
    const { sign, view } = this;
    const seen = view.seen([sign], ["chain"]);
    const choice = await pickReferent(view, `What does ${sign.gloss} refer to?`, sign);
    if (choice)
      this.#edit("link", { do: "move", sign: sign.id, target: choice.target }, seen, sign);
  }

  /** Do one of the things that the view says can be done to the chosen sign's chain. */
  act(action) {
    const { sign, view, entity } = this;
    if (!view.can(sign, action)) return;
    if (action === "unlink")
      this.#edit("unlink", { do: "unlink", sign: sign.id }, view.seen([sign], ["chain"]));
    else ({ merge, split, name: rename })[action](view, entity, sign);
  }

  accept(isWholeUtterance) {
    const { view } = this;
    const all = isWholeUtterance ? this.sign.line.signs : [this.sign];
    const signs = all.filter((sign) => view.can(sign, "accept"));
    if (!signs.length) return;
    const ids = (some) => some.map(({ id }) => id);
    const intent = { do: "accept", signs: ids(signs), seen: ids(signsInSight(this.transcript)) };
    const seen = view.seen(signs, ACCEPTED);
    this.#edit(isWholeUtterance ? "accept the utterance with" : "accept", intent, seen);
  }

  /** `seen` is what the person saw when they began. */
  set(sign, field, value, seen = this.view.seen([sign], [field])) {
    this.#edit("change", { do: "set", sign: sign.id, field, value }, seen, sign);
  }

  async askFor(field) {
    const { sign, view, space } = this;
    const seen = view.seen([sign], [field]);
    const value = await askValue(space.app.project, field, sign, view.value(sign, field));
    if (value !== undefined) this.set(sign, field, value, seen);
  }
}
