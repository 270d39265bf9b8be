// A transcript as the page shows it: the layer's labels over the file's, over the model's.

import { signerName } from "./dom.js";

const LINE_SIGNS = 60; // a longer utterance is shown in parts
const COLOURS = 8;
const NO_SUGGESTIONS = { labels: { values: {}, names: {} }, links: {}, drafts: {} };

/** How many of `sorted` have a key of at most `value`. */
export function countUpTo(sorted, value, key) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(sorted[middle]) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function nearest(signs, to) {
  const distance = (sign) => Math.abs(sign.at - to.at);
  return signs.reduce(
    (best, sign) => (!best || distance(sign) < distance(best) ? sign : best),
    null,
  );
}

/** Sends "change" when its labels have changed. */
export class Transcript extends EventTarget {
  #numbers = new Map();
  #inherited; // each sign's chain where the layer does not say
  lines = [];
  chains = new Map();

  constructor(data, suggestions, layer) {
    super();
    Object.assign(this, { name: data.name, signers: data.signers, signs: data.signs, layer });
    this.file = data.labels;
    this.model = suggestions ?? NO_SUGGESTIONS;
    this.#makeLines(data.utterances);
    this.points = this.signs.filter((sign) => sign.isPoint);
    this.active = this.signers.filter((signer) =>
      this.signs.some((sign) => sign.signer === signer),
    );
    this.hasLoci = this.points.some((point) => point.place || point.locus);
    this.hasSecondGlosses = this.signs.some((sign) => sign.second);
    this.timed = new Map(this.signers.map((signer) => [signer, []]));
    for (const sign of this.signs) if (sign.start != null) this.timed.get(sign.signer).push(sign);
    for (const signs of this.timed.values()) signs.sort((a, b) => a.start - b.start);
    this.originals = this.#group(
      (at) => this.suggested("chain", at) ?? this.file.values.chain?.[at],
    );
    this.originalNames = new Map(
      [this.model.labels, this.file].flatMap(({ names }) => Object.entries(names)),
    );
    this.#inherited = this.signs.map(
      (sign) => this.file.values.chain?.[sign.at] ?? this.suggested("chain", sign.at),
    );
    this.#findChains();
    layer.addEventListener("change", () => {
      this.#findChains();
      this.dispatchEvent(new Event("change"));
    });
  }

  #makeLines(utterances) {
    let first = 0;
    utterances.forEach(([length, signer, start, end, translations], utterance) => {
      for (let from = 0; from === 0 || from < length; from += LINE_SIGNS) {
        const signs = this.signs.slice(first + from, first + Math.min(from + LINE_SIGNS, length));
        const isLast = from + LINE_SIGNS >= length;
        const line = { number: this.lines.length, utterance, signer, signs };
        line.start = (from ? null : start) ?? signs[0]?.start;
        line.end = (isLast ? end : null) ?? signs.at(-1)?.end;
        line.translations = isLast ? translations : {};
        line.drafts = (isLast && this.model.drafts[utterance]) || {};
        signs.forEach((sign, n) => {
          sign.at = first + from + n;
          sign.line = line;
          sign.isPoint = sign.kind === "point";
          sign.end ??= sign.start;
        });
        this.lines.push(line);
      }
      first += length;
    });
    const texts = this.lines.flatMap((line) =>
      Object.keys({ ...line.translations, ...line.drafts }),
    );
    this.languages = [...new Set(texts)];
  }

  suggested(field, at) {
    return this.model.labels.values[field]?.[at];
  }

  value(field, at) {
    const own = this.layer.get(field, at);
    return own ? own[0] : (this.file.values[field]?.[at] ?? this.suggested(field, at) ?? "");
  }

  /** Who gave a label: "given" or "accepted" in this layer, "file", "model", or "" for nobody. */
  origin(field, at) {
    const own = this.layer.get(field, at);
    if (own) return own[1];
    if (this.file.values[field]?.[at] !== undefined) return "file";
    return this.suggested(field, at) === undefined ? "" : "model";
  }

  byPerson(field, at) {
    return !["", "model"].includes(this.origin(field, at));
  }

  chainOf(sign) {
    return this.chains.get(this.value("chain", sign.at));
  }

  /** The signs that people, and not only the model, have put in a chain. */
  checked(chain) {
    return chain?.signs.filter((sign) => this.byPerson("chain", sign.at)) ?? [];
  }

  /** The id of the chain that stands for a signer, whether or not it has any signs yet. */
  signerChain(signer) {
    const named = [...this.chains.values()].filter(
      (chain) => this.originalNames.get(chain.id) === (signer || "signer"),
    );
    return named[0]?.id ?? `signer${this.signers.indexOf(signer) + 1}`;
  }

  /** The signs of one signer that overlap a stretch of time. */
  during(signer, from, to) {
    const signs = this.timed.get(signer);
    const end = countUpTo(signs, to, (sign) => sign.start);
    return signs.slice(Math.max(0, end - 100), end).filter((sign) => sign.end > from);
  }

  #group(chainAt) {
    const groups = new Map();
    for (const sign of this.signs) {
      const id = chainAt(sign.at);
      if (id) (groups.get(id) ?? groups.set(id, []).get(id)).push(sign);
    }
    return groups;
  }

  /** A chain keeps its number and colour for as long as the page is open. */
  #findChains() {
    this.chains = new Map();
    const ids = [...this.#inherited];
    for (const [item, id] of this.layer.values("chain")) ids[item] = id;
    for (const [id, signs] of this.#group((at) => ids[at])) {
      if (!this.#numbers.has(id)) this.#numbers.set(id, this.#numbers.size + 1);
      const number = this.#numbers.get(id);
      const name = this.layer.get("chain_name", id)?.[0] || this.nameOf(id, signs);
      this.chains.set(id, {
        id,
        signs,
        number,
        name,
        colour: (number - 1) % COLOURS,
        title: this.title(name),
      });
    }
  }

  /** Two letters at most, or the signer's number if those would not tell the signers apart. */
  initials(signer) {
    const short = (name) => [...name].slice(0, 2).join("");
    const isClear = new Set(this.signers.map(short)).size === this.signers.length;
    return isClear ? short(signer) : `${this.signers.indexOf(signer) + 1}`;
  }

  title(name) {
    return name && this.signers.includes(name) ? signerName(name) : name || "Unnamed";
  }

  /** A chain keeps its name until the sign that gave it leaves. layers.py has the same rule. */
  nameOf(id, signs) {
    const name = this.originalNames.get(id);
    const gives = (sign) => sign.gloss === name;
    if (name && (signs.some(gives) || !this.originals.get(id)?.some(gives))) return name;
    const noun = signs.find((sign) => !sign.isPoint);
    return noun?.gloss ?? signs.find((sign) => sign.is_self)?.signer ?? "";
  }
}
