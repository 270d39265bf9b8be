// The annotators: their links, blindness and names, and how far each has come in each transcript.

import { addressOf } from "../data/address.js";
import { request } from "../data/api.js";
import { Check, Field, Icon, Meter, Table } from "../ui/controls.js";
import { ask, askName, confirm } from "../ui/dialogs.js";
import { html } from "../ui/html.js";
import { facts } from "../ui/text.js";
import { JoinForm, NAME_LENGTH } from "./layers.js";

const ONE_COMPUTER =
  "The workbench is open on this computer only. To change who is annotating, click the name " +
  "at the top. For links to other computers, see Sharing in the manual.";
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** A function that gives {done, skipped, conflicts, edited} for a transcript and a layer. */
export function progressOf(project) {
  const rows = new Map(project.progress.map((row) => [`${row.transcript} ${row.layer}`, row]));
  return (transcript, layer) => {
    const row = rows.get(`${transcript.id} ${layer.id}`);
    return row ? { done: 0, ...row } : { done: transcript.answered ?? 0 };
  };
}

async function change(app, layer, changes) {
  try {
    await request("PATCH", `/layers/${layer.id}`, changes);
  } finally {
    await app.refresh();
    app.changed(); // a box that was ticked in vain goes back
  }
}

async function makeLink(app, layer) {
  const warning = `The link that ${layer.name} has now will stop working.`;
  if (layer.has_link && !(await confirm("Replace the link?", warning, "Replace it"))) return;
  const { path } = await request("POST", `/layers/${layer.id}/link`);
  const Link = () => html`
    <${Field} label="Secret link">
      <input readonly value=${location.origin + path} onFocus=${(event) => event.target.select()} />
    <//>
    <p class="muted">Send it to this person only. It is shown once.</p>`;
  await ask(`Link for ${layer.name}`, Link);
  await app.refresh();
}

async function remove(app, layer) {
  const text = `${layer.name}'s work is kept, and you can bring it back. Their link stops working, and Compare leaves them out.`;
  if (await confirm(`Remove ${layer.name}?`, text, "Remove"))
    await change(app, layer, { removed: true });
}

function Annotator({ app, layer, progress }) {
  const { project } = app;
  const { name, final, removed } = layer;
  const rows = project.transcripts.map((transcript) => progress(transcript, layer));
  const done = rows.reduce((sum, row) => sum + row.done, 0);
  const all = project.transcripts.reduce((sum, { points = 0 }) => sum + points, 0);
  const edited = rows
    .map((row) => row.edited ?? "")
    .sort()
    .at(-1);
  const about = facts(
    removed ? "Removed" : `${done} of ${all} points`,
    edited && `last edit ${dates.format(new Date(edited))}`,
  );
  const rename = () =>
    askName(`Rename ${name}`, name, NAME_LENGTH, (typed) => change(app, layer, { name: typed }));
  const actions = html`
    <${Check} aria-label="Blind: ${name}" checked=${Boolean(layer.blind)} disabled=${project.blind}
      onTick=${(blind) => change(app, layer, { blind })}>Blind<//>
    ${
      project.links &&
      html`<button onClick=${() => makeLink(app, layer)}>${layer.has_link ? "New link" : "Make link"}</button>`
    }
    ${
      !final &&
      html`
      <button aria-label="Rename ${name}" onClick=${rename}>Rename</button>
      <button aria-label="Remove ${name}" disabled=${layer === app.layer}
        onClick=${() => remove(app, layer)}>Remove</button>`
    }`;
  return html`
    <li>
      <${Icon} name=${final ? "check" : "person"} />
      <div class="grow"><strong>${name}</strong><p class="muted">${about}</p></div>
      ${
        removed
          ? html`<button aria-label="Bring back ${name}"
            onClick=${() => change(app, layer, { removed: false })}>Bring back</button>`
          : actions
      }
    </li>`;
}

function Progress({ app, progress }) {
  const { layers, project, mayCompare } = app;
  const cell = (transcript, layer) => {
    const { done, skipped } = progress(transcript, layer);
    const { points = 0 } = transcript;
    return html`
      <td>
        <${Meter} done=${done} total=${points} />
        <span class="small">${done} of ${points}${skipped > 0 && `, ${skipped} skipped`}</span>
      </td>`;
  };
  const row = (transcript) => html`
    <tr key=${transcript.id}>
      <th scope="row">
        <a href=${addressOf(transcript.id, mayCompare ? "compare" : "points")}>${transcript.name}</a>
      </th>
      ${layers.map((layer) => cell(transcript, layer))}
    </tr>`;
  return html`
    <section class="card">
      <h2>Progress</h2>
      <p class="muted">Points answered.${mayCompare && " Choose a transcript to compare the answers."}</p>
      <div class="wide">
        <${Table} class="matrix" columns=${["Transcript", ...layers.map((layer) => layer.name)]}>
          ${project.transcripts.map(row)}
        <//>
      </div>
    </section>`;
}

export function Team({ app }) {
  const { project } = app;
  const progress = progressOf(project);
  const add = async () => {
    if (await ask("Add an annotator", JoinForm, { project, label: "Add" })) await app.refresh();
  };
  const row = (layer) => html`
    <${Annotator} key=${layer.id} app=${app} layer=${layer} progress=${progress} />`;
  return html`
    <section class="card">
      <div class="row">
        <h2 class="grow">Annotators</h2>
        <button onClick=${add}>Add an annotator</button>
      </div>
      <ul class="rows">${project.layers.map(row)}</ul>
      ${!project.links && html`<p class="muted small">${ONE_COMPUTER}</p>`}
    </section>
    ${project.transcripts.length > 0 && html`<${Progress} app=${app} progress=${progress} />`}`;
}
