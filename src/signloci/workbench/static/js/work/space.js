// One transcript open in one layer: its labels, its player, and the state of each of its pages.
//
// A page's state has `keys`, and hears of the person's wishes through `open(sign)`, `goTo(sign)`,
// `undone(sign)` and `choose(choice)`. Its `sign`, if any, goes into the address.

import { addressOf, writeAddress } from "../data/address.js";
import { browserStore } from "../data/storage.js";
import { Queue } from "../points/queue.js";
import { Reader } from "../reader/reader.js";
import { Player } from "../stage/player.js";
import { isAsking, notify } from "../ui/dialogs.js";
import { Store } from "../ui/html.js";
import { showKeys } from "../ui/keys.js";
import { count } from "../ui/text.js";
import { Comparison } from "./comparison.js";

const STATES = { points: Queue, transcript: Reader, compare: Comparison };
const LISTS = ["list", "translations", "conflicts"];

/** The state of a page that only lists things: choosing a sign plays it. */
function listState(player) {
  const play = (sign) => sign && player.playSign(sign);
  return { keys: [], open() {}, goTo: play, undone: play };
}

export class Space extends Store {
  #states = {};
  #stops;
  #isOpening = false;
  #isRenewing = false;
  isStale = false; // it has a new video or pose
  page = "points";
  playing = []; // the signs that are being made at the player's time
  typing = new Set(); // fields with text in them that is not saved

  constructor(app, view) {
    super();
    const { layer, transcript } = view;
    Object.assign(this, { app, view, layer, transcript, player: new Player(transcript) });
    this.#stops = [
      view.listen(() => this.#viewChanged()),
      this.player.listen(() => this.#follow()),
    ];
    view.open();
    const renewing = setInterval(() => this.#renew(), 500);
    this.#stops.push(() => clearInterval(renewing));
  }

  /** What has been begun and not saved, in words; or "". */
  get unsaved() {
    const answers = this.#states.points?.begun.size;
    const parts = [answers && count(answers, "answer"), this.typing.size && "typing"];
    return parts.filter(Boolean).join(" and ");
  }

  get state() {
    return (this.#states[this.page] ??= STATES[this.page]
      ? new STATES[this.page](this)
      : listState(this.player));
  }

  get address() {
    return addressOf(this.transcript.id, this.page, this.state.sign?.id);
  }

  get keys() {
    return {
      "This view": this.state.keys,
      Video: this.player.keys,
      Everywhere: [
        ["Ctrl+Z", "Undo", () => this.step("undo")],
        ["Ctrl+Shift+Z Ctrl+Y", "Redo", () => this.step("redo")],
        ["?", "Show these keys", () => showKeys(this.keys)],
      ],
    };
  }

  /** The language of the translations that are shown. */
  get language() {
    const { languages } = this.transcript;
    const wanted = [browserStore.get("language"), navigator.language.split("-")[0]];
    return wanted.find((code) => languages.includes(code)) ?? languages[0];
  }

  get showsSecondGlosses() {
    return this.transcript.hasSecondGlosses && browserStore.get("glosses") === "second";
  }

  /** A choice of how things are shown, which the browser remembers. */
  prefer(name, value) {
    browserStore.set(name, value);
    this.state.refresh?.();
    this.changed();
  }

  show(page, signId) {
    const before = this.state;
    this.page = Object.hasOwn(STATES, page) || LISTS.includes(page) ? page : "points";
    if (before !== this.state) before.close?.();
    const sign = this.transcript.sign(signId);
    if (signId && !sign) notify("This transcript no longer has the sign that the address names.");
    this.#isOpening = true;
    this.state.open(sign);
    this.#isOpening = false;
    this.moved();
  }

  /** The page's sign has changed. With `isStep`, the browser's Back button returns to the last. */
  moved({ isStep = false } = {}) {
    writeAddress(this.address, { isStep: isStep && !this.#isOpening });
    this.changed();
  }

  /** Give the keyboard back to the glosses. */
  refocus() {
    document.querySelector("[data-cursor]")?.focus({ preventScroll: true });
  }

  setTyping(field, isTyping) {
    if (this.typing.has(field) === isTyping) return;
    this.typing[isTyping ? "add" : "delete"](field);
    this.changed();
  }

  step(direction) {
    const step = this.view.step(direction);
    if (!step) return;
    notify(`${direction === "undo" ? "Undone" : "Redone"}: ${step.title}`);
    const sign = this.transcript.sign(step.sign);
    if (sign) this.state.undone(sign);
  }

  #viewChanged() {
    this.state.refresh?.();
    this.changed();
  }

  /** Open the transcript's new version, once nothing that names the old one's signs is half done. */
  async #renew() {
    const isDue = this.view.isOutdated || this.isStale;
    if (!isDue || this.unsaved || isAsking() || this.#isRenewing) return;
    this.#isRenewing = true;
    await this.app.route({ reopen: true });
    this.#isRenewing = false;
  }

  #follow() {
    const { transcript, player } = this;
    this.playing = transcript.signers.flatMap((signer) =>
      transcript.during(signer, player.time, player.time),
    );
  }

  close() {
    for (const stop of this.#stops) stop();
    this.state.close?.();
    this.player.close();
    this.view.close();
  }
}
