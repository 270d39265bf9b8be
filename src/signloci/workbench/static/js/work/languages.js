// Choosing the language of the translation and of the glosses, where there is more than one.

import { Field, IconButton, Select } from "../ui/controls.js";
import { ask } from "../ui/dialogs.js";
import { html, useStore } from "../ui/html.js";
import { languageName } from "../ui/text.js";

const GLOSSES = [
  ["main", "The main glosses"],
  ["second", "The glosses in the other language"],
];

function Languages({ space, close }) {
  useStore(space);
  const { languages, hasSecondGlosses } = space.transcript;
  const picker = (label, name, options, value) => html`
    <${Field} label=${label}>
      <${Select} options=${options} value=${value} onChoose=${(chosen) => space.prefer(name, chosen)} />
    <//>`;
  const translations = languages.map((code) => [code, languageName(code)]);
  const glosses = space.showsSecondGlosses ? "second" : "main";
  return html`
    ${languages.length > 1 && picker("Translation", "language", translations, space.language)}
    ${hasSecondGlosses && picker("Glosses", "glosses", GLOSSES, glosses)}
    <button class="primary" onClick=${() => close()}>Done</button>`;
}

export function LanguageButton({ space }) {
  const { languages, hasSecondGlosses } = space.transcript;
  if (languages.length < 2 && !hasSecondGlosses) return null;
  const open = () => ask("Languages", Languages, { space });
  return html`<${IconButton} icon="globe" label="Languages" onClick=${open} />`;
}
