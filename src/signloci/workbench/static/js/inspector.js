// The panel under the transcript: the chosen sign's labels, who gave each, and how to change it.

import { setLabel } from "./actions.js";
import { capital, clock, count, h, keyButton, select, signerName, tidy } from "./dom.js";
import { badge, originText } from "./glosses.js";

export const FIELDS = {
  chain: "Referent",
  function: "Function",
  upos: "Part of speech",
  name: "Proper name",
  lexical: "Lexical gloss",
  chain_name: "Name of a chain",
  certainty: "Confidence",
  words: "Highlighted words",
  status: "Place in the queue",
};

const UPOS = {
  ADJ: "adjective",
  ADP: "adposition",
  ADV: "adverb",
  AUX: "auxiliary",
  CCONJ: "coordinator",
  DET: "determiner",
  INTJ: "interjection",
  NOUN: "noun",
  NUM: "numeral",
  PART: "particle",
  PRON: "pronoun",
  PROPN: "proper noun",
  PUNCT: "punctuation",
  SCONJ: "subordinator",
  SYM: "symbol",
  VERB: "verb",
  X: "other",
};
const NAME_PARTS = {
  "": "Not a name",
  S: "A whole name",
  B: "Begins a name",
  I: "Inside a name",
  E: "Ends a name",
};
const WHO = { model: "model", accepted: "accepted ✓", given: "person ✓", file: "in the file" };

/** A label's value in plain words. */
export function valueText(field, value) {
  if (field === "name") return NAME_PARTS[value] ?? value;
  if (field === "upos" && UPOS[value]) return `${value} (${UPOS[value]})`;
  if (field === "words" && value)
    return JSON.parse(value)
      .map((word) => word[3])
      .join(" ");
  return (["lexical", "chain_name"].includes(field) ? value : capital(value)) || "Not set";
}

function labelled(view, field) {
  const { transcript, sign } = view;
  const value = transcript.value(field, sign.at);
  const origin = transcript.origin(field, sign.at);
  const onchange = (event) => setLabel(transcript, sign, field, tidy(event.target.value));
  const attributes = { onchange, "data-keep": field, "aria-label": FIELDS[field] };
  const choices = view.space.project.choices[field];
  const control = choices
    ? select(
        ["", ...choices].map((each) => [each, valueText(field, each)]),
        value,
        attributes,
      )
    : h("input", {
        ...attributes,
        value: origin ? value : sign.lexical,
        maxlength: 1000,
        spellcheck: "false",
      });
  return h(
    "div.field",
    {},
    h(
      "span",
      {},
      FIELDS[field],
      origin && h("em", { title: originText(origin) }, ` · ${WHO[origin]}`),
    ),
    control,
  );
}

function referent(view) {
  const { transcript, sign, chain } = view;
  const origin = transcript.origin("chain", sign.at);
  const link = origin === "model" || !origin ? transcript.model.links[sign.at] : null;
  const sureness =
    chain && link?.confidence != null && `, ${Math.round(100 * link.confidence)}% sure`;
  const name = chain
    ? [badge(chain), h("strong", {}, chain.title), count(chain.signs.length, "sign")]
    : h("strong", {}, "In no chain");
  const why = [
    origin && capital(originText(origin)),
    sureness,
    link?.reason && `${origin ? ": " : ""}${link.reason}`,
  ];
  return h("p.referent-line", {}, name, h("span.muted.clip", { title: link?.reason }, why));
}

function commands(view) {
  const { transcript, sign, chain } = view;
  const isOpen = (each) =>
    ["chain", "function", "upos", "name"].some(
      (field) => transcript.origin(field, each.at) === "model",
    );
  const command = (label, key, action, enabled = true) =>
    keyButton(label, key, action, { disabled: !enabled });
  return h(
    "div.row.commands",
    {},
    command("Link…", "K", () => view.startLink()),
    command("Referent…", "R", () => view.pick()),
    command("Unlink", "U", () => view.unlink(), chain),
    command("Merge…", "M", () => view.merge(), chain),
    command("Split…", "X", () => view.split(), chain?.signs.length > 1),
    command("Name…", "N", () => view.rename(), chain),
    !transcript.layer.blind &&
      h(
        "div.row.end",
        {},
        keyButton("Accept", "A", (event) => view.accept(event.shiftKey), {
          class: "primary",
          disabled: !isOpen(sign),
        }),
      ),
  );
}

export function drawInspector(view) {
  const { sign, linking } = view;
  if (linking) {
    return h(
      "div.linking",
      { role: "status" },
      h("h2", {}, "Which sign means the same as ", h("u", {}, linking.gloss), "?"),
      h("p.muted", {}, "Click it, or go to it with the arrow keys or the search and press Enter."),
      keyButton("Cancel", "Esc", () => view.stopLink()),
    );
  }
  const time = sign.start != null && `${clock(sign.start, 2)}–${clock(sign.end, 2)}`;
  const facts = [
    sign.second !== sign.gloss && sign.second,
    signerName(sign.signer),
    time,
    sign.kind,
    sign.mouthing && `mouthing “${sign.mouthing}”`,
  ];
  const fields = [...(sign.isPoint ? ["function"] : []), "upos", "name", "lexical"];
  return [
    h(
      "div.row.tight",
      {},
      h("h2", {}, sign.gloss || "∅"),
      h("p.muted.clip", {}, facts.filter(Boolean).join(" · ")),
    ),
    referent(view),
    commands(view),
    h(
      "div.fields",
      {},
      fields.map((field) => labelled(view, field)),
    ),
  ];
}
