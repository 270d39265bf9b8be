// Finding a word in the open transcript. Only what is shown is searched.

import { html } from "../ui/html.js";
import { fold } from "../ui/text.js";
import { glossOf, translationOf } from "../work/lines.js";

export const SCOPES = [
  ["text", "Glosses and translation"],
  ["glosses", "Glosses"],
  ["translation", "Translation"],
  ["referents", "Referents"],
];

/** [from, to] of each place in `text` that folds to `wanted`. Folding may change a text's length. */
function placesIn(text, wanted) {
  if (!fold(text).includes(wanted)) return [];
  const starts = []; // for each unit of the folded text, where its letter begins in `text`
  let [folded, offset] = ["", 0];
  for (const letter of text) {
    folded += fold(letter);
    while (starts.length < folded.length) starts.push(offset);
    offset += letter.length;
  }
  const places = [];
  for (let at = folded.indexOf(wanted); at >= 0; at = folded.indexOf(wanted, at + wanted.length)) {
    const last = starts[at + wanted.length - 1];
    places.push([starts[at], starts.find((start) => start > last) ?? text.length]);
  }
  return places;
}

/** The lexical gloss, if a person corrected it: only then is it shown. */
export const correctedGloss = (view, sign) =>
  ["", "model"].includes(view.by(sign, "lexical")) ? "" : view.value(sign, "lexical");

export class Finder {
  #wanted = "";
  text = "";
  scope = "text";
  matches = []; // {line, sign}; a match in a translation has no sign
  position = -1;

  constructor(space) {
    this.space = space;
  }

  /** Whether "glosses", "translation" or "referents" are searched. */
  #looksIn(part) {
    return this.#wanted && (this.scope === part || (this.scope === "text" && part !== "referents"));
  }

  find() {
    const { transcript, view, language, showsSecondGlosses } = this.space;
    const wanted = (this.#wanted = fold(this.text.trim()));
    const has = (text) => text && fold(text).includes(wanted);
    const named = new Set([...view.entities.values()].filter((entity) => has(entity.title)));
    const fits = (sign) =>
      this.#looksIn("glosses")
        ? has(glossOf(sign, showsSecondGlosses)) || has(correctedGloss(view, sign))
        : this.#looksIn("referents") && named.has(view.entityOf(sign));
    const inLine = (line) => {
      const text = this.#looksIn("translation") && translationOf(line, language)?.[1];
      return [
        ...line.signs.filter(fits).map((sign) => ({ line, sign })),
        ...(text ? placesIn(text, wanted) : []).map(() => ({ line })),
      ];
    };
    this.matches = wanted ? transcript.lines.flatMap(inLine) : [];
    this.position = Math.min(this.position, this.matches.length - 1);
  }

  /** Gives the next (1) or the last (-1) match. */
  step(direction) {
    const all = this.matches.length;
    if (all) this.position = (this.position + direction + all) % all;
    return this.matches[this.position];
  }

  /** A text of the given part, with what was found marked. */
  mark(part, text) {
    const places = this.#looksIn(part) ? placesIn(text, this.#wanted) : [];
    const pieces = places.flatMap(([from, to], n) => [
      text.slice(places[n - 1]?.[1] ?? 0, from),
      html`<mark>${text.slice(from, to)}</mark>`,
    ]);
    return [...pieces, text.slice(places.at(-1)?.[1] ?? 0)];
  }
}
