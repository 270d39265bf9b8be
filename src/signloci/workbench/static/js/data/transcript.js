// What was signed: signs in lines, and by time. Labels are in view.js.

const LINE_SIGNS = 60; // a longer utterance is shown in parts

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

export class Transcript {
  #byId = new Map();
  lines = [];

  constructor({ id, version, name, signers = [], signs = [], utterances = [], videos, tracks }) {
    Object.assign(this, { id, version, name, signers, signs, utterances });
    Object.assign(this, { videos: videos ?? [], tracks: tracks ?? [] });
    signs.forEach((sign, at) => {
      sign.at = at;
      sign.gloss ??= "";
      sign.signer ??= "";
      sign.end ??= sign.start;
      sign.isPoint = sign.kind === "point";
      this.#byId.set(sign.id, sign);
    });
    this.#makeLines();
    this.points = signs.filter((sign) => sign.isPoint);
    this.active = signers.filter((signer) => signs.some((sign) => sign.signer === signer));
    this.hasLoci = this.points.some((point) => point.place || point.locus);
    this.hasSecondGlosses = signs.some((sign) => sign.second);
    this.languages = [...new Set(utterances.flatMap((each) => Object.keys(each.translations)))];
    this.timed = new Map(signers.map((signer) => [signer, []]));
    for (const sign of signs) if (sign.start != null) this.timed.get(sign.signer).push(sign);
    for (const timed of this.timed.values()) timed.sort((a, b) => a.start - b.start);
  }

  #makeLines() {
    let first = 0;
    for (const utterance of this.utterances) {
      const { signs: length = 0, signer = "", start, end } = utterance;
      utterance.translations ??= {};
      utterance.lines = [];
      for (let from = 0; from === 0 || from < length; from += LINE_SIGNS) {
        const signs = this.signs.slice(first + from, first + Math.min(from + LINE_SIGNS, length));
        const isLast = from + LINE_SIGNS >= length;
        const line = { number: this.lines.length, utterance, signer, signs, isLast };
        line.start = (from ? null : start) ?? signs[0]?.start;
        line.end = (isLast ? end : null) ?? signs.at(-1)?.end;
        for (const sign of signs) sign.line = line;
        utterance.lines.push(line);
        this.lines.push(line);
      }
      first += length;
    }
  }

  sign(id) {
    return this.#byId.get(id);
  }

  /** The signs of one signer that overlap a stretch of time. */
  during(signer, from, to) {
    const signs = this.timed.get(signer);
    const end = countUpTo(signs, to, (sign) => sign.start);
    return signs.slice(Math.max(0, end - 100), end).filter((sign) => sign.end > from);
  }

  /** Two letters at most, or the signer's number if those would not tell the signers apart. */
  initials(signer) {
    const short = (name) => [...name].slice(0, 2).join("");
    const isClear = new Set(this.signers.map(short)).size === this.signers.length;
    return isClear ? short(signer) : `${this.signers.indexOf(signer) + 1}`;
  }
}
