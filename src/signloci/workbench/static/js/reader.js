// The whole transcript: read it, search it, and correct any sign.

import * as actions from "./actions.js";
import { askName, askSplit, fold, pickChain } from "./chains.js";
import { h, icon, iconButton, notify, put, redraw } from "./dom.js";
import { languagePickers, markPlaying, paintAll, rove, vertical } from "./glosses.js";
import { drawInspector } from "./inspector.js";
import { Pages } from "./pages.js";

export class TranscriptView {
  #found = []; // signs, and lines whose translation matches
  #foundSet = new Set();
  #position = -1;
  linking = null; // the sign that waits for another to be chosen

  constructor(space) {
    Object.assign(this, { space, transcript: space.transcript, player: space.player });
    this.sign = this.transcript.signs[0];
    this.pages = new Pages(this.transcript, (page) => this.#decorate(page));
    this.pages.element.addEventListener("click", (event) =>
      this.#press(event.target.closest(".sign")?.sign),
    );
    this.dock = h("section.dock", { "aria-label": "The chosen sign", hidden: !this.sign });
    const legend = h(
      "p.legend",
      {},
      h("span.sample.suggested", {}, "Model"),
      h("span.sample", {}, "Person"),
    );
    const language = languagePickers(this.transcript, () => this.pages.redraw());
    this.element = h(
      "div.view",
      {},
      h("div.toolbar", {}, this.#searchBox(), legend, language),
      this.pages.element,
      this.dock,
    );
  }

  get keys() {
    const focus = (name) => () => this.dock.querySelector(`[data-keep="${name}"]`)?.focus();
    const keys = [
      ["← → ↑ ↓", "Choose a sign", (event) => this.#move(event.key)],
      [
        "J",
        "Go to the next point (with Shift: the one before)",
        (event) => this.#nextOf(this.transcript.points, event.shiftKey),
      ],
      [
        "C",
        "Go to the chain's next sign (with Shift: the one before)",
        (event) => this.#nextOf(this.chain?.signs ?? [], event.shiftKey),
      ],
      [
        "A",
        "Accept the model's labels (with Shift: the whole utterance's)",
        (event) => this.accept(event.shiftKey),
      ],
      ["K", "Link to another sign", () => this.startLink()],
      ["Enter", "Play the sign, or finish the link", () => this.#press(this.sign)],
      ["Esc", "Stop linking, and return to the glosses", () => this.stopLink()],
      ["R", "Choose the referent from a list", () => this.pick()],
      ["U", "Unlink", () => this.unlink()],
      ["M", "Merge the chain into another", () => this.merge()],
      ["X", "Split the chain", () => this.split()],
      ["N", "Name the chain", () => this.rename()],
      ["F", "Set the function", focus("function")],
      ["T", "Correct the part of speech", focus("upos")],
      ["/", "Search", () => this.search.select()],
    ];
    return this.sign ? keys : [];
  }

  get chain() {
    return this.transcript.chainOf(this.sign);
  }

  open(sign) {
    if (this.sign) this.goTo(sign ?? this.sign, { centre: true, play: false });
  }

  goTo(sign, { centre = false, focus = true, play = true } = {}) {
    const isFar = Math.abs(sign.line.number - this.sign.line.number) > 2;
    this.sign = sign;
    const button = this.pages.button(sign);
    this.refresh();
    rove(this.pages.element, button, focus);
    button.scrollIntoView({ block: centre || isFar ? "center" : "nearest" });
    this.player.playSign(sign, play);
  }

  chooseChain(chain) {
    this.#nextOf(chain.signs);
  }

  playing(signs) {
    const following = this.player.isRunningFree && signs[0] && this.pages.line(signs[0].line);
    if (following) following.scrollIntoView({ block: "nearest" });
    markPlaying(this.pages.element, signs);
  }

  refresh() {
    if (!this.sign) return;
    paintAll(this.transcript, this.pages.element);
    this.#decorate(this.pages.element);
    redraw(this.dock, drawInspector(this));
    if (document.activeElement === document.body) this.#refocus();
  }

  #refocus() {
    this.pages.button(this.sign).focus({ preventScroll: true });
  }

  #decorate(root) {
    const { chain } = this;
    for (const button of root.querySelectorAll(".sign")) {
      const chosen = button.sign === this.sign;
      button.setAttribute("aria-current", chosen);
      if (chosen) button.tabIndex = 0;
      button.classList.toggle("found", this.#foundSet.has(button.sign));
      button.classList.toggle(
        "mate",
        Boolean(chain) && this.transcript.chainOf(button.sign) === chain,
      );
      button.classList.toggle("target", button.sign === this.linking);
    }
    for (const line of root.querySelectorAll(".line")) {
      line
        .querySelector(".translation")
        ?.classList.toggle("found", this.#foundSet.has(this.transcript.lines[line.dataset.line]));
    }
  }

  #move(key) {
    const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
    const from = this.pages.button(this.sign);
    const sideways = key === "ArrowLeft" || key === "ArrowRight";
    const next = sideways
      ? this.transcript.signs[this.sign.at + step]
      : vertical([...this.pages.element.querySelectorAll(".sign")], from, step)?.sign;
    if (next) this.goTo(next);
  }

  #nextOf(signs, backwards = false) {
    const next = backwards
      ? (signs.findLast((sign) => sign.at < this.sign.at) ?? signs.at(-1))
      : (signs.find((sign) => sign.at > this.sign.at) ?? signs[0]);
    if (next) this.goTo(next);
  }

  #press(sign) {
    if (!sign) return;
    const from = this.linking;
    this.linking = null;
    if (from && from !== sign) actions.link(this.transcript, from, sign);
    this.goTo(from ?? sign);
  }

  // Search

  #searchBox() {
    const onkeydown = (event) => event.key === "Enter" && this.#step(event.shiftKey ? -1 : 1);
    const label = "Search glosses, translations and names";
    this.search = h("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      oninput: () => this.#find(),
      onkeydown,
    });
    this.tally = h("span.muted.tally", { role: "status" });
    const steps = [
      iconButton("up", "Previous match", () => this.#step(-1)),
      iconButton("down", "Next match", () => this.#step(1)),
    ];
    return h("div.search", { role: "search" }, icon("search"), this.search, steps, this.tally);
  }

  #find() {
    const { transcript } = this;
    const wanted = fold(this.search.value.trim());
    const named = new Set(
      [...transcript.chains.values()].filter((chain) => fold(chain.title).includes(wanted)),
    );
    const hasSign = (sign) =>
      (sign.folded ??= fold(`${sign.gloss}\n${sign.second ?? ""}`)).includes(wanted) ||
      named.has(transcript.chainOf(sign));
    const hasText = (line) =>
      (line.folded ??= fold(Object.values(line.translations).join("\n"))).includes(wanted);
    const inLine = (line) => [...line.signs.filter(hasSign), ...(hasText(line) ? [line] : [])];
    this.#found = wanted ? transcript.lines.flatMap(inLine) : [];
    this.#foundSet = new Set(this.#found);
    this.#position = -1;
    put(this.tally, wanted && "No match");
    if (this.sign) this.#decorate(this.pages.element);
    this.#step(1);
  }

  #step(step) {
    const all = this.#found.length;
    if (!all) return;
    this.#position = (this.#position + step + all) % all;
    put(this.tally, `${this.#position + 1} of ${all}`);
    const match = this.#found[this.#position];
    const sign = match.signs ? match.signs[0] : match;
    if (sign) this.goTo(sign, { centre: true, focus: false, play: false });
    else this.pages.line(match).scrollIntoView({ block: "center" });
  }

  // Editing

  accept(wholeUtterance) {
    actions.accept(this.transcript, wholeUtterance ? this.sign.line.signs : [this.sign]);
  }

  startLink() {
    this.linking = this.sign;
    this.refresh();
    this.#refocus();
  }

  stopLink() {
    const sign = this.linking ?? this.sign;
    this.linking = null;
    document.activeElement.blur();
    this.goTo(sign, { play: false });
  }

  unlink() {
    if (this.chain || this.sign.isPoint) actions.unlink(this.transcript, this.sign);
  }

  async pick() {
    const picked = await pickChain(
      this.transcript,
      `What does ${this.sign.gloss} refer to?`,
      this.sign,
    );
    if (picked) actions.putInChain(this.transcript, this.sign, picked.id);
  }

  async merge() {
    const picked =
      this.chain &&
      (await pickChain(this.transcript, `Merge ${this.chain.title} into`, this.sign, this.chain));
    if (picked && this.chain) actions.merge(this.transcript, this.chain, picked.id, this.sign);
  }

  async split() {
    const { chain } = this;
    const signs = chain?.signs.length > 1 && (await askSplit(this.transcript, chain, this.sign));
    if (!signs) return;
    if (signs.length && signs.length < chain.signs.length)
      actions.split(this.transcript, chain, signs);
    else notify("Nothing was split: tick some of the signs, but not all.");
  }

  async rename() {
    const { chain } = this;
    const name = chain && (await askName(chain));
    if (name !== undefined) actions.rename(this.transcript, chain, name, this.sign);
  }
}
