// A sign's labels in plain words, and the menus from which one key chooses a value.

import { Icon, Kbd } from "../ui/controls.js";
import { ask } from "../ui/dialogs.js";
import { html } from "../ui/html.js";
import { keyNames, stepWithArrows } from "../ui/keys.js";
import { capital } from "../ui/text.js";

export const FIELDS = {
  function: "Function",
  upos: "Part of speech",
  name: "Proper name",
  lexical: "Lexical gloss",
};

/** Each value's key in its menu, and its words where the value alone does not say enough. */
const VALUES = {
  function: {
    pronoun: ["P"],
    possessive: ["S"],
    reflexive: ["R"],
    determiner: ["D"],
    locative: ["L"],
    other: ["O"],
  },
  upos: {
    ADJ: ["A", "ADJ (adjective)"],
    ADP: ["R", "ADP (adposition)"],
    ADV: ["D", "ADV (adverb)"],
    AUX: ["U", "AUX (auxiliary)"],
    CCONJ: ["C", "CCONJ (coordinator)"],
    DET: ["T", "DET (determiner)"],
    INTJ: ["I", "INTJ (interjection)"],
    NOUN: ["N", "NOUN (noun)"],
    NUM: ["M", "NUM (numeral)"],
    PART: ["L", "PART (particle)"],
    PRON: ["P", "PRON (pronoun)"],
    PROPN: ["O", "PROPN (proper noun)"],
    PUNCT: [".", "PUNCT (punctuation)"],
    SCONJ: ["S", "SCONJ (subordinator)"],
    SYM: ["Y", "SYM (symbol)"],
    VERB: ["V", "VERB (verb)"],
    X: ["X", "X (other)"],
  },
  name: {
    S: ["S", "A whole name"],
    B: ["B", "Begins a name"],
    I: ["I", "Inside a name"],
    E: ["E", "Ends a name"],
  },
};

/** [value, words, key] for each value that the project allows. */
export function optionsOf(project, field) {
  const option = (value) => {
    const [key, words = capital(value)] = VALUES[field][value] ?? [];
    return [value, words, key];
  };
  const none = ["", field === "name" ? "Not a name" : "Not set", "0"];
  return [none, ...project.choices[field].map(option)];
}

function Menu({ close, options, current }) {
  const onKeyDown = (event) => {
    const names = keyNames(event);
    const option = names.map((name) => options.find(([, , key]) => key === name)).find(Boolean);
    if (!option) return stepWithArrows(event);
    event.preventDefault();
    if (!event.repeat) close(option[0]);
  };
  const row = ([value, words, key]) => html`
    <button type="button" class="quiet choice" autofocus=${value === current}
      onClick=${() => close(value)}>
      ${key && html`<${Kbd}>${key}<//>`}${words}${value === current && html`<${Icon} name="check" />`}
    </button>`;
  return html`<div class="menu" onKeyDown=${onKeyDown}>${options.map(row)}</div>`;
}

/** Gives the value, or undefined. */
export function askValue(project, field, sign, current) {
  const options = optionsOf(project, field);
  return ask(`${FIELDS[field]} of ${sign.gloss}`, Menu, { options, current });
}
