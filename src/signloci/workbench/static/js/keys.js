// The keyboard. A shortcut is [keys, what it does, action]; the help is made from the same list.

import { browserStore } from "./api.js";
import { dialog, h } from "./dom.js";

const NAMES = {
  " ": "Space",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};
const NATIVE = ["Enter", "Space"];

function nameOf(event) {
  const name = NAMES[event.key] ?? (event.key?.length === 1 ? event.key.toUpperCase() : event.key);
  if (event.ctrlKey || event.metaKey) return `Ctrl+${event.shiftKey ? "Shift+" : ""}${name}`;
  return name;
}

/** Whether the control that has the focus needs this key for itself. */
function isTaken(target, name) {
  if (name === "Esc") return false;
  if (target.matches("input:not([type=range]), textarea")) return true;
  if (target.matches("select")) return !name.startsWith("Ctrl+");
  if (target.matches("[type=range]")) return "←→↑↓".includes(name);
  return NATIVE.includes(name) && target.matches("button:not(.sign), a");
}

export function handleKey(event, groups) {
  const name = nameOf(event);
  if (!name || event.altKey || event.defaultPrevented || document.querySelector("dialog[open]"))
    return;
  const isCharacter = event.key.length === 1 && name === event.key.toUpperCase();
  if (isTaken(event.target, name) || (isCharacter && browserStore.get("no-shortcuts"))) return;
  const shortcut = Object.values(groups)
    .flat()
    .find(([keys]) => keys.split(" ").includes(name));
  if (!shortcut) return;
  event.preventDefault();
  // A held Enter would accept suggestions that nobody has seen.
  if (!(event.repeat && NATIVE.includes(name))) shortcut[2](event);
}

export function showKeys(groups) {
  const row = ([keys, text]) => [
    h(
      "dt",
      {},
      keys.split(" ").map((key) => h("kbd", {}, key)),
    ),
    h("dd", {}, text),
  ];
  const group = ([title, keys]) => h("section", {}, h("h3", {}, title), h("dl", {}, keys.map(row)));
  const onchange = (event) => browserStore.set("no-shortcuts", !event.target.checked);
  const letters = h("input", {
    type: "checkbox",
    checked: !browserStore.get("no-shortcuts"),
    onchange,
  });
  return dialog("Keyboard", () => [
    h("div.key-list", {}, Object.entries(groups).map(group)),
    h("label.check", {}, letters, "Use single letters and digits as shortcuts"),
  ]);
}
