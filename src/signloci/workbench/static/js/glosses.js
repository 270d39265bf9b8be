// Utterances on the page: glosses as buttons, with their chains, and translations.

import { browserStore } from "./api.js";
import { clock, h, put, select, signerName } from "./dom.js";

const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });
const languageNames = new Intl.DisplayNames("en", { type: "language" });

const ORIGINS = {
  model: "suggested by the model",
  accepted: "accepted by a person",
  given: "given by a person",
  file: "from the transcript",
};

export const originText = (origin) => ORIGINS[origin] ?? "";

/** A chain always shows its number as well as its colour. */
export const badge = (chain) => h("span.badge", { "data-colour": chain.colour }, chain.number);

function languageName(code) {
  try {
    return code === "und" ? "Translation" : languageNames.of(code);
  } catch {
    return code;
  }
}

export function chosenLanguage(transcript) {
  const wanted = [browserStore.get("language"), navigator.language.split("-")[0]];
  return wanted.find((code) => transcript.languages.includes(code)) ?? transcript.languages[0];
}

/** The choice of translation and of gloss language, where the transcript has more than one. */
export function languagePickers(transcript, redraw) {
  const picker = (key, label, options, current) => {
    const onchange = (event) => {
      browserStore.set(key, event.target.value);
      redraw();
    };
    return select(options, current, { "aria-label": label, onchange });
  };
  const languages = transcript.languages.map((code) => [code, languageName(code)]);
  const glosses = [
    ["main", "Main glosses"],
    ["second", "Second glosses"],
  ];
  return [
    transcript.hasSecondGlosses &&
      picker("glosses", "Language of the glosses", glosses, browserStore.get("glosses") ?? "main"),
    languages.length > 1 &&
      picker("language", "Language of the translation", languages, chosenLanguage(transcript)),
  ];
}

/** Each word as a button that carries [utterance, language, offset in code points, text]. */
function wordButtons(line, language, text) {
  let offset = 0;
  return Array.from(segmenter.segment(text), ({ segment, isWordLike }) => {
    const word = [line.utterance, language, offset, segment];
    offset += [...segment].length;
    if (!isWordLike) return segment;
    return Object.assign(h("span.word", { role: "button", tabindex: -1 }, segment), { word });
  });
}

function translation(transcript, line, words) {
  const chosen = chosenLanguage(transcript);
  const language = [chosen, ...transcript.languages].find((code) => line.translations[code]);
  if (language) {
    const text = line.translations[language];
    return h("p.translation", { dir: "auto" }, words ? wordButtons(line, language, text) : text);
  }
  const draft = line.drafts[chosen] ?? Object.values(line.drafts)[0];
  return (
    draft && h("p.translation", { dir: "auto" }, h("span.pill", {}, "Model's draft"), " ", draft)
  );
}

/** `detailed` puts each sign's referent or tag under its gloss; `words` makes words pressable. */
export function drawLine(transcript, line, { detailed = false, words = false } = {}) {
  const second = transcript.hasSecondGlosses && browserStore.get("glosses") === "second";
  const buttons = line.signs.map((sign) => {
    const gloss = (second && sign.second) || sign.gloss || "∅";
    const button = Object.assign(h("button.sign", { tabindex: -1, "data-at": sign.at }), {
      sign,
      gloss,
      detailed,
    });
    return paint(transcript, button);
  });
  const side = transcript.signers.indexOf(line.signer) % 2;
  const attributes = { "data-side": side, title: signerName(line.signer) };
  const who = line.signer && h("span.signer", attributes, transcript.initials(line.signer));
  return h(
    "div.line",
    { "data-line": line.number },
    h("div.who", {}, who, line.start != null && h("span.time", {}, clock(line.start))),
    h("div.said", {}, h("div.glosses", {}, buttons), translation(transcript, line, words)),
  );
}

function caption(transcript, sign, chain) {
  if (chain && (sign.isPoint || chain.name !== sign.gloss))
    return h("span.referent", {}, chain.title);
  const name = transcript.value("name", sign.at) && " · name";
  const tick = transcript.byPerson("upos", sign.at) && " ✓";
  return h("span.tag", {}, transcript.value("upos", sign.at), tick, name);
}

/** Bring a gloss's button up to date, in place, so that it keeps the focus. */
export function paint(transcript, button) {
  const { sign, gloss, detailed } = button;
  const chain = transcript.chainOf(sign);
  const origin = transcript.origin("chain", sign.at);
  const tags = ["upos", "name"].map((field) => [
    transcript.value(field, sign.at),
    transcript.origin(field, sign.at),
  ]);
  const state = JSON.stringify([chain?.number, chain?.title, origin, detailed && tags]);
  if (state === button.state) return button;
  button.state = state;
  button.classList.toggle("point", sign.isPoint);
  button.classList.toggle("detailed", detailed);
  button.classList.toggle("chained", Boolean(chain));
  button.classList.toggle("suggested", Boolean(chain) && origin === "model");
  button.dataset.colour = chain?.colour ?? "";
  button.title = [
    gloss === sign.gloss ? sign.second : sign.gloss,
    chain && `${chain.title}: ${originText(origin)}`,
  ]
    .filter(Boolean)
    .join("\n");
  const head = h("span.head", {}, h("span.gloss", {}, gloss), chain && badge(chain));
  return put(button, head, detailed && caption(transcript, sign, chain));
}

export function paintAll(transcript, root) {
  for (const button of root.querySelectorAll(".sign")) paint(transcript, button);
}

/** Mark the signs that are being made at the player's time. */
export function markPlaying(root, signs) {
  for (const button of root.querySelectorAll(".sign.now")) button.classList.remove("now");
  for (const sign of signs) root.querySelector(`[data-at="${sign.at}"]`)?.classList.add("now");
}

/** Make one element the only stop for the Tab key among `root`'s glosses and words. */
export function rove(root, element, focus = true) {
  for (const other of root.querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
  element.tabIndex = 0;
  if (focus) element.focus({ preventScroll: true });
}

/** The element in the row above (-1) or below (1) that is most nearly in line with `from`. */
export function vertical(elements, from, direction) {
  const here = from.getBoundingClientRect();
  const middle = (box) => box.left + box.width / 2;
  const cost = (element) => {
    const box = element.getBoundingClientRect();
    const rise = (box.top - here.top) * direction;
    return rise < 12
      ? Infinity
      : Math.round(rise / 12) * 1e4 + Math.abs(middle(box) - middle(here));
  };
  const costs = elements.map(cost);
  const least = Math.min(...costs);
  return least === Infinity ? null : elements[costs.indexOf(least)];
}
