// Telling the person whether their work is on disk, and asking when an edit cannot be saved.

import { count, dialog, h, icon, put } from "./dom.js";
import { FIELDS, valueText } from "./inspector.js";

const LISTED = 8;

/** "Saved" shows only when the server has said so of every edit. */
export function saveStatus(layer) {
  const label = h("span.save", { role: "status" });
  const banner = h("p.banner", { role: "alert" });
  let shown;
  const draw = () => {
    const waiting = layer.pending.length;
    const blocked = layer.trouble || layer.stuck;
    const [state, text] = blocked
      ? ["warning", waiting ? `${count(waiting, "edit")} not saved` : "Not connected"]
      : waiting
        ? ["wait", "Saving…"]
        : ["check", "Saved"];
    if (shown === text + layer.trouble) return;
    shown = text + layer.trouble;
    put(label, icon(state), text).dataset.state = state;
    const advice = "You can go on: this browser keeps your edits and saves them as soon as it can.";
    put(banner, layer.trouble && [icon("warning"), `${layer.trouble} ${advice}`]).hidden =
      !layer.trouble;
  };
  layer.addEventListener("status", draw);
  draw();
  return { label, banner };
}

function describe(transcript, field, label) {
  if (!label) return "No label";
  if (field !== "chain") return valueText(field, label[0]);
  if (!label[0]) return "In no chain";
  const { layer, signs, chains } = transcript;
  const members = signs.filter((sign) => layer.saved("chain", sign.at)?.[0] === label[0]);
  return chains.get(label[0])?.title ?? transcript.title(transcript.nameOf(label[0], members));
}

function clashTable(transcript) {
  const { layer } = transcript;
  const { clashes } = layer;
  const row = ({ field, item, after }) => {
    const what =
      field === "chain_name"
        ? FIELDS[field]
        : `${transcript.signs[item].gloss}: ${FIELDS[field].toLowerCase()}`;
    const cells = [layer.saved(field, item), after].map((label) =>
      h("td", {}, describe(transcript, field, label)),
    );
    return h("tr", {}, h("th", { scope: "row" }, what), cells);
  };
  const head = h(
    "tr",
    {},
    ["Label", "Saved now", "Your edit"].map((text) => h("th", { scope: "col" }, text)),
  );
  const more = clashes.length > LISTED && h("p.muted", {}, `And ${clashes.length - LISTED} more.`);
  return [
    h("table", {}, h("thead", {}, head), h("tbody", {}, clashes.slice(0, LISTED).map(row))),
    more,
  ];
}

export async function askAboutStuck(transcript) {
  const { layer } = transcript;
  const conflict = layer.stuck.status === 409;
  const reason = conflict
    ? "Another tab or person changed this layer first. Nothing has been overwritten."
    : layer.stuck.message;
  const build = (close) => [
    h("p", {}, `Your edit “${layer.pending[0].title}” is not saved. ${reason}`),
    conflict && clashTable(transcript),
    h(
      "div.row.end",
      {},
      // The person may be typing ahead, so no button has the focus to begin with.
      h("span", { tabindex: -1, autofocus: true }),
      h(
        "button",
        { onclick: () => close(false) },
        conflict ? "Keep what is saved" : "Drop the edit",
      ),
      h("button", { onclick: () => close(true) }, conflict ? "Use my edit" : "Try again"),
    ),
  ];
  layer.unstick(
    await dialog(conflict ? "Changed somewhere else" : "The edit was refused", build, {
      insist: true,
    }),
  );
}
