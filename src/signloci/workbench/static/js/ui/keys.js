// The keyboard. A shortcut is [keys, what it does, action]; the help is made from the same list.
// An action gets the key's name and whether Shift is down.

import { browserStore } from "../data/storage.js";
import { Check } from "./controls.js";
import { ask, isAsking } from "./dialogs.js";
import { html } from "./html.js";

const NAMES = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};
const ARROWS = ["←", "→", "↑", "↓"];
const PUNCTUATION = { Comma: ",", Period: ".", Slash: "/" };
/** Only these repeat while held: any other could decide points that nobody has seen. */
const REPEATING = [...ARROWS, ",", "."];

/** What a US keyboard has in this key's place. */
function placeName({ code, shiftKey }) {
  if (code.startsWith("Key")) return code.slice(3);
  if (shiftKey) return code === "Slash" ? "?" : undefined;
  return code.startsWith("Digit") ? code.slice(5) : PUNCTUATION[code];
}

/** A key's names, best first: what it types and then, unless that is a Latin letter, its place. */
export function keyNames(event) {
  const { key = "", shiftKey } = event;
  const typed = NAMES[key] ?? (key.length === 1 ? key.toUpperCase() : key);
  const names = /^[a-z]$/i.test(key) || !event.code ? [typed] : [typed, placeName(event)];
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const prefix = isCommand ? `Ctrl+${shiftKey ? "Shift+" : ""}` : "";
  return names.filter(Boolean).map((name) => prefix + name);
}

/** Whether the control that has the focus needs this key for itself. */
function isTaken(target, name) {
  if (name === "Esc") return false;
  if (target.matches("input:not([type=range], [type=checkbox]), textarea")) return true;
  if (target.matches("select, input")) return [...ARROWS, "Space"].includes(name);
  return ["Enter", "Space"].includes(name) && target.matches("button:not(.sign), a, summary");
}

export function handleKey(event, groups) {
  const isOthers = event.altKey && !event.getModifierState("AltGraph");
  if (isOthers || event.defaultPrevented || isAsking()) return;
  const shortcuts = Object.values(groups).flat();
  for (const name of keyNames(event)) {
    if (isTaken(event.target, name)) {
      if (event.repeat && name === "Enter") event.preventDefault();
      return;
    }
    const shortcut = shortcuts.find(([keys]) => keys.split(" ").includes(name));
    if (!shortcut) continue;
    if (/^[!-~]$/.test(name) && browserStore.get("no-shortcuts")) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.includes(name)) shortcut[2](name, event.shiftKey);
    return;
  }
}

function KeyList({ groups }) {
  const row = ([keys, text]) => html`
    <dt>${keys.split(" ").map((key) => html`<kbd>${key}</kbd>`)}</dt>
    <dd>${text}</dd>`;
  return html`
    <div class="key-list">
      ${Object.entries(groups).map(
        ([title, keys]) =>
          keys.length > 0 && html`<section><h3>${title}</h3><dl>${keys.map(row)}</dl></section>`,
      )}
    </div>
    <${Check} defaultChecked=${!browserStore.get("no-shortcuts")}
      onTick=${(isOn) => browserStore.set("no-shortcuts", !isOn)}>
      Use single letters and digits as shortcuts
    <//>`;
}

export const showKeys = (groups) => ask("Keyboard", KeyList, { groups });

/** For a list of buttons: the up and down arrows move among them. */
export function stepWithArrows(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll("input, .choice")];
  stops[stops.indexOf(event.target) + step]?.focus();
}
