// Utterances on the page: glosses as buttons, with their entities, and translations.

import { KeyButton, Pill } from "../ui/controls.js";
import { classes, html, useReading } from "../ui/html.js";
import { clock, signerName } from "../ui/text.js";

const COLOURS = 8;
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

export const AUTHORS = {
  model: "suggested by the model",
  accepted: "accepted by a person",
  given: "given by a person",
  file: "given by a person, in the file",
};

export const colourOf = (entity) => (entity ? (entity.number + COLOURS - 1) % COLOURS : "");

/** An entity always shows its number as well as its colour. */
export const Badge = ({ entity }) =>
  entity ? html`<span class="badge" data-colour=${colourOf(entity)}>${entity.number}</span>` : null;

export const glossOf = (sign, isSecond) => (isSecond && sign.second) || sign.gloss || "∅";

/** [language, text] of the translation to show under a line, or nothing. */
export function translationOf(line, language) {
  const all = line.isLast ? Object.entries(line.utterance.translations) : [];
  return all.find(([code, text]) => code === language && text) ?? all.find(([, text]) => text);
}

/**
 * A gloss as a button. `looks` are further classes, `label` stands for the gloss, and `children`
 * go under it. The cursor is the only stop for the Tab key among the glosses.
 */
export function Gloss({ space, sign, looks, label, isCursor, hasBadge = true, children, ...rest }) {
  const entity = space.view.entityOf(sign);
  const by = space.view.linkedBy(sign);
  const gloss = glossOf(sign, space.showsSecondGlosses);
  const other = gloss === sign.gloss ? sign.second : sign.gloss;
  const title = [other, entity && `${entity.title}: ${AUTHORS[by]}`].filter(Boolean).join("\n");
  const all = {
    point: sign.isPoint,
    chained: entity,
    suggested: entity && by === "model",
    now: useReading(space.player, () => space.playing.includes(sign)),
    ...looks,
  };
  return html`
    <button type="button" class=${classes("sign", all)} data-at=${sign.at} title=${title}
      data-colour=${colourOf(entity)} data-cursor=${isCursor || null} tabindex=${isCursor ? 0 : -1}
      ...${rest}>
      <span class="head">
        <span class="gloss">${label ?? gloss}</span>
        ${hasBadge && html`<${Badge} entity=${entity} />`}
      </span>
      ${children}
    </button>`;
}

/** A translation in pieces: words as [utterance, language, offset in code points, text], and gaps. */
export function wordsOf(line, language, text) {
  let offset = 0;
  return Array.from(segmenter.segment(text), ({ segment, isWordLike }) => {
    const word = [line.utterance.key, language, offset, segment];
    offset += [...segment].length;
    return isWordLike ? word : segment;
  });
}

function Translation({ space, line, drawText }) {
  const shown = translationOf(line, space.language);
  if (shown) return html`<p class="translation" dir="auto">${drawText?.(...shown) ?? shown[1]}</p>`;
  const drafts = (line.isLast && space.view.drafts.get(line.utterance.key)) || {};
  const draft = drafts[space.language] ?? Object.values(drafts)[0];
  if (!draft?.text) return null;
  return html`
    <p class="translation" dir="auto">
      ${draft.by === "model" && html`<${Pill}>Model's draft<//>`} ${draft.text}
    </p>`;
}

export function Who({ transcript, line }) {
  const side = transcript.signers.indexOf(line.signer) % 2;
  return html`
    <div class="who">
      ${
        line.signer &&
        html`<span class="signer" data-side=${side} title=${signerName(line.signer)}>
        ${transcript.initials(line.signer)}
      </span>`
      }
      ${line.start != null && html`<span class="time">${clock(line.start)}</span>`}
    </div>`;
}

/** `drawSign(sign)` gives each gloss, and `drawText(language, text)` the translation's content. */
export const Line = ({ space, line, isCurrent, drawSign, drawText }) => html`
  <div class=${classes("line", { current: isCurrent })} data-line=${line.number}>
    <${Who} transcript=${space.transcript} line=${line} />
    <div class="said">
      <div class="glosses">${line.signs.map(drawSign)}</div>
      <${Translation} space=${space} line=${line} drawText=${drawText} />
    </div>
  </div>`;

export const More = ({ children, ...rest }) => html`
  <div class="more"><${KeyButton} class="quiet" ...${rest}>${children}<//></div>`;

/** The gloss or word that an arrow key leads to from the cursor, among those on the page. */
export function besideCursor(arrow) {
  const stops = [...document.querySelectorAll(".view .sign, .view .word")];
  const from = document.querySelector("[data-cursor]");
  const step = "←↑".includes(arrow) ? -1 : 1;
  if ("←→".includes(arrow)) return stops[stops.indexOf(from) + step];
  const here = from.getBoundingClientRect();
  const middle = (box) => box.left + box.width / 2;
  // The nearest row first, and in it what is most nearly in line. Rows lie over 12 px apart.
  const costs = stops.map((stop) => {
    const box = stop.getBoundingClientRect();
    const rows = ((box.top - here.top) * step) / 12;
    return rows < 1 ? Infinity : Math.round(rows) * 1e4 + Math.abs(middle(box) - middle(here));
  });
  const least = Math.min(...costs);
  return least === Infinity ? undefined : stops[costs.indexOf(least)];
}

/** The signs that the person can see without scrolling. */
export function signsInSight({ signs }) {
  const box = document.querySelector(".view .scroll");
  const { top, bottom } = box.getBoundingClientRect();
  const isInSight = (button) => {
    const { y, height } = button.getBoundingClientRect();
    return top < y + height / 2 && y + height / 2 < bottom;
  };
  return [...box.querySelectorAll(".sign")]
    .filter(isInSight)
    .map(({ dataset }) => signs[dataset.at]);
}

/** Bring the cursor into view and, unless the person is typing elsewhere, give it the keyboard. */
export function showCursor({ block = "nearest", focus = true } = {}) {
  const cursor = document.querySelector("[data-cursor]");
  cursor?.scrollIntoView({ block });
  if (focus) cursor?.focus({ preventScroll: true });
}
