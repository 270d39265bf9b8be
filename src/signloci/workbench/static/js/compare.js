// How well the annotators agree, and settling where they do not into the final layer.

import { finishing, given, joining } from "./actions.js";
import { get } from "./api.js";
import { count, h, icon, kbd, keyButton, meter, put, redraw } from "./dom.js";
import { drawLine, markPlaying, rove } from "./glosses.js";
import { FIELDS, valueText } from "./inspector.js";
import { drawScores } from "./scores.js";

const CONTEXT = 7;

export class CompareView {
  position = 0;
  before = CONTEXT;

  constructor(space) {
    Object.assign(this, { space, transcript: space.transcript, player: space.player });
    this.bar = h("div.toolbar");
    this.scores = h("div.scores", { tabindex: 0, role: "region", "aria-label": "Agreement" });
    const onclick = (event) =>
      event.target.closest(".sign") && this.goTo(event.target.closest(".sign").sign);
    this.context = h("div.scroll.context", { onclick });
    this.dock = h("section.dock", { "aria-label": "The disagreement", hidden: true });
    this.element = h("div.view", {}, this.scores, this.bar, this.context, this.dock);
  }

  get keys() {
    return [
      [
        "1 2 3 4 5 6 7 8 9",
        "Take this opinion and go on",
        (event) => this.#settle(this.#options()[event.key - 1]),
      ],
      ["K →", "Next disagreement", () => this.#show(this.position + 1)],
      ["B ←", "Go back", () => this.#show(this.position - 1)],
      ["M", "More utterances before", () => this.#widen()],
      ["T", "Take all that nobody disputes", () => this.#takeAgreed()],
    ];
  }

  get question() {
    return this.found?.disputed[this.position];
  }

  async open() {
    this.found = await get(`/transcripts/${this.space.id}/comparison`);
    this.names = new Map(this.found.people.map((layer) => [`${layer.id}`, layer.name]));
    put(this.scores, drawScores(this.found.pairs, this.names)).hidden = !this.found.pairs.length;
    this.#show(
      Math.max(
        0,
        this.found.disputed.findIndex((question) => !this.#final(question)),
      ),
    );
  }

  goTo(sign, { undone = false } = {}) {
    const position = this.found?.disputed.findIndex((question) => this.#signOf(question) === sign);
    if (undone && position >= 0) this.#show(position);
    else this.player.playSign(sign);
  }

  chooseChain(chain) {
    this.player.playSign(chain.signs[0]);
  }

  playing(signs) {
    markPlaying(this.context, signs);
  }

  #final({ field, item }) {
    return this.transcript.layer.get(field, item);
  }

  /** Every sign that any annotator put in a chain. */
  #members(id) {
    const { disputed, agreed, named_by: namedBy } = this.found;
    const sure = agreed
      .filter(([field, , label]) => field === "chain" && label[0] === id)
      .map((row) => row[1]);
    const unsure = disputed.filter(
      ({ field, opinions }) => field === "chain" && Object.values(opinions).includes(id),
    );
    const items = new Set([
      ...(Object.hasOwn(namedBy, id) ? namedBy[id] : []),
      ...sure,
      ...unsure.map(({ item }) => item),
    ]);
    return [...items].map((item) => this.transcript.signs[item]);
  }

  #signOf({ field, item }) {
    return field === "chain_name" ? this.#members(item)[0] : this.transcript.signs[item];
  }

  #options() {
    if (!this.question) return [];
    const { field, opinions } = this.question;
    const sign = this.#signOf(this.question);
    return [...new Set(Object.values(opinions))].map((value) => {
      const people = Object.keys(opinions)
        .filter((layer) => opinions[layer] === value)
        .map((layer) => this.names.get(layer));
      if (field !== "chain") return { value, people, title: valueText(field, value), signs: [] };
      const signs = value ? this.#members(value).filter((each) => each !== sign) : [];
      const name = this.found.agreed.find(
        (row) => row[0] === "chain_name" && row[1] === value,
      )?.[2][0];
      const title = value
        ? this.transcript.title(name ?? this.transcript.nameOf(value, [...signs, sign]))
        : "In no chain";
      return { value, people, title, signs };
    });
  }

  #show(position) {
    if (!this.found) return;
    this.position = Math.max(0, Math.min(position, this.found.disputed.length - 1));
    this.before = CONTEXT;
    this.refresh();
    this.context.scrollTop = this.context.scrollHeight;
    if (this.question) this.player.playSign(this.#signOf(this.question));
  }

  #widen() {
    this.before += CONTEXT;
    this.refresh();
    this.context.scrollTop = 0;
  }

  refresh() {
    if (!this.found) return;
    const { disputed, agreed, people } = this.found;
    const settled = disputed.filter((question) => this.#final(question)).length;
    const open = agreed.filter(([field, item]) => !this.#final({ field, item })).length;
    const place = this.question && [
      h("strong", {}, `Disagreement ${this.position + 1} of ${disputed.length}`),
      meter(settled, disputed.length),
      h("span.muted", {}, `${settled} settled`),
    ];
    const take = open
      ? keyButton(`Take ${count(open, "undisputed label")}`, "T", () => this.#takeAgreed())
      : agreed.length > 0 && h("span.pill", {}, icon("check"), "Undisputed labels taken");
    redraw(this.bar, h("div.progress", {}, place), take);
    this.dock.hidden = !this.question;
    if (this.question) return this.#drawQuestion();
    const title =
      people.length < 2
        ? "Comparing needs two annotators' labels on this transcript"
        : "Nobody disagrees";
    put(
      this.context,
      h("div.empty", {}, icon(people.length < 2 ? "person" : "check"), h("h2", {}, title)),
    );
  }

  #drawQuestion() {
    const { transcript, question } = this;
    const [sign, options] = [this.#signOf(question), this.#options()];
    const from = Math.max(0, sign.line.number - this.before);
    const more =
      from > 0 &&
      h(
        "div.more",
        {},
        keyButton("Show earlier", "M", () => this.#widen(), { class: "quiet" }),
      );
    put(
      this.context,
      more,
      transcript.lines.slice(from, sign.line.number + 2).map((line) => drawLine(transcript, line)),
    );
    const buttonOf = (each) => this.context.querySelector(`[data-at="${each.at}"]`);
    for (const button of this.context.querySelectorAll(".badge")) button.remove();
    for (const { signs, people } of options)
      for (const each of signs) buttonOf(each)?.append(h("span.opinion", {}, people.join(", ")));
    buttonOf(sign).classList.add("target");
    buttonOf(sign).closest(".line").classList.add("current");
    const card = (option, n) => {
      const chosen = this.#final(question)?.[0] === option.value;
      const head = h(
        "span.head",
        {},
        h("strong", {}, option.title),
        chosen && icon("check"),
        kbd(n + 1),
      );
      const said = h(
        "span.reason",
        {},
        option.people.join(", "),
        option.signs.length > 0 && ` · with ${count(option.signs.length, "other sign")}`,
      );
      return h(
        "button.candidate",
        {
          "aria-pressed": chosen,
          "data-keep": `opinion ${n}`,
          onclick: () => this.#settle(option),
        },
        head,
        said,
      );
    };
    const steps = [
      keyButton("Back", "B", () => this.#show(this.position - 1)),
      keyButton("Next", "K", () => this.#show(this.position + 1)),
    ];
    const gloss = h("u", {}, sign.gloss);
    const title = h(
      "h2",
      {},
      question.field === "chain"
        ? ["What does ", gloss, " refer to?"]
        : [`${FIELDS[question.field]}: `, gloss],
    );
    redraw(
      this.dock,
      h(
        "div.row",
        {},
        title,
        this.#final(question) && h("span.pill", {}, "Settled"),
        h("div.row.end", {}, steps),
      ),
      h("div.candidates.opinions", {}, options.map(card)),
    );
    rove(this.context, buttonOf(sign), document.activeElement === document.body);
  }

  /** A point's nouns come with it, and leave again if no other point needs them. */
  #withNouns(sign, id) {
    const { transcript, found } = this;
    const nouns = (chain) =>
      (Object.hasOwn(found.named_by, chain) ? found.named_by[chain] : []).map(
        (item) => transcript.signs[item],
      );
    const old = transcript.layer.get("chain", sign.at)?.[0];
    const needed = transcript
      .checked(transcript.chains.get(old))
      .some((each) => each.isPoint && each !== sign);
    const leaving = old && old !== id && sign.isPoint && !needed ? nouns(old) : [];
    return [
      ...leaving.map((noun) => ["chain", noun.at, null]),
      ...joining(transcript, nouns(id), id),
      ...finishing(sign),
    ];
  }

  #settle(option) {
    if (!option) return;
    const { field, item } = this.question;
    const sign = this.#signOf(this.question);
    const rows = [
      [field, item, given(option.value)],
      ...(field === "chain" ? this.#withNouns(sign, option.value) : []),
    ];
    this.transcript.layer.edit(`settle ${sign.gloss}`, rows, sign.at);
    const next = this.found.disputed.findIndex(
      (question, n) => n > this.position && !this.#final(question),
    );
    if (next >= 0) this.#show(next);
  }

  /** What the final layer has already is left as it is. */
  #takeAgreed() {
    const rows = (this.found?.agreed ?? []).filter(
      ([field, item]) => !this.#final({ field, item }),
    );
    const done = rows
      .filter(([field]) => field === "chain")
      .flatMap(([, item]) => finishing(this.transcript.signs[item]));
    this.transcript.layer.edit("take the undisputed labels", [...rows, ...done]);
  }
}
