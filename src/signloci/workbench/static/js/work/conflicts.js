// Labels that were changed both here and in the file, side by side.

import { Empty, IconButton, Table, once } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { count } from "../ui/text.js";

const SHOWN = 100;

function Conflict({ space, conflict: { id, title, ours, theirs, lost, sign: signId } }) {
  const sign = space.transcript.sign(signId);
  const side = (keep, text, action) => {
    const resolve = () =>
      space.view.edit(`settle ${title}`, { do: "resolve", conflict: id, keep }, { sign });
    return html`
      <button type="button" class="candidate" onClick=${once(resolve)}>
        <strong dir="auto">${text || "No label"}</strong><span class="reason">${action}</span>
      </button>`;
  };
  return html`
    <tr>
      <th scope="row">
        <div class="when">
          ${
            sign &&
            html`<${IconButton} icon="play" label="Play ${sign.gloss}"
            onClick=${() => space.player.playSign(sign, true)} />`
          }
          ${title}
        </div>
        <p class="muted small">${sign?.line.signs.map(({ gloss }) => gloss).join(" ")}</p>
      </th>
      <td>${lost ? html`<strong>${ours}</strong>` : side("ours", ours, "Keep this")}</td>
      <td>
        ${
          lost
            ? side("theirs", "The sign is gone", "Let the label go")
            : side("theirs", theirs, "Take this")
        }
      </td>
    </tr>`;
}

export function Conflicts({ space }) {
  const { view, layer } = space;
  const settled = new Set(view.waiting.map(({ intent }) => intent.conflict));
  const open = view.conflicts.filter(({ id }) => !settled.has(id));
  if (!open.length) return html`<${Empty} icon="check" title="No conflict is left" />`;
  const row = (conflict) =>
    html`<${Conflict} key=${conflict.id} space=${space} conflict=${conflict} />`;
  return html`
    <div class="toolbar">
      <p>
        <strong>${count(open.length, "label")}</strong> changed both here and in the file. Choose
        ${" "}which to keep.
      </p>
    </div>
    <div class="scroll">
      <${Table} class="listing sides" columns=${["Label", `Here, by ${layer.name}`, "In the file"]}>
        ${open.slice(0, SHOWN).map(row)}
      <//>
    </div>`;
}
