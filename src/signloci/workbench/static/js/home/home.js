// The project's pages, and the first of them: its transcripts.

import { addressOf } from "../data/address.js";
import { request } from "../data/api.js";
import { Filter, IconButton, Meter, Pill } from "../ui/controls.js";
import { confirm } from "../ui/dialogs.js";
import { html, useState, useStore } from "../ui/html.js";
import { count, facts, fold } from "../ui/text.js";
import { Added, DropZone } from "./adding.js";
import { Learning } from "./learning.js";
import { ReadingPage } from "./reading.js";
import { Search } from "./search.js";
import { Team, progressOf } from "./team.js";

const FILTER_FROM = 10; // transcripts

function pagesOf({ project, layer }) {
  return {
    "": ["Transcripts", Transcripts],
    search: ["Search", Search],
    ...(project.owner && { team: ["Team", Team], files: [null, ReadingPage] }),
    ...(project.owner && !layer.blind && { learning: ["Learning", Learning] }),
  };
}

const pageOf = (app) => (Object.hasOwn(pagesOf(app), app.address.page) ? app.address.page : "");

export function homeTabs(app) {
  return Object.entries(pagesOf(app))
    .filter(([, [label]]) => label)
    .map(([name, [label]]) => ({ label, address: `#/${name}`, isCurrent: name === pageOf(app) }));
}

async function remove(app, name, path) {
  if (!(await confirm(`Remove ${name}?`, "Your own file stays where it is.", "Remove"))) return;
  await request("DELETE", path);
  app.added = [];
  await app.refresh();
}

function Row({ app, transcript, progress, isWorkedOn }) {
  const { id, name, file, signs = 0, points = 0, unread } = transcript;
  const { owner } = app.project;
  const unsent = app.outbox.edits.filter((edit) => edit.transcript === id).length;
  const { done, conflicts } = progress;
  const doubt = unread ? `${count(unread, "tier")} not read` : !points && "No points";
  return html`
    <li>
      <div class="grow">
        <a class="title" href=${addressOf(id)}>${name}</a>
        <p class="muted">
          ${facts(count(signs, "sign"), count(points, "point"))}
          ${owner && file && html` · <a href="#/files/${file}">${doubt || "How it was read"}</a>`}
        </p>
      </div>
      ${unsent > 0 && html`<${Pill} tone="skipped" icon="warning">${count(unsent, "edit")} not saved<//>`}
      ${
        conflicts > 0 &&
        html`<a class="button warn" href=${addressOf(id, "conflicts")}>${count(conflicts, "conflict")}</a>`
      }
      <div class="progress" hidden=${!points}>
        <${Meter} done=${done} total=${points} /><span class="muted">${done} of ${points} done</span>
      </div>
      <span class="slot">
        ${
          owner &&
          !isWorkedOn &&
          !unsent &&
          html`<${IconButton} icon="close" label="Remove ${name}"
          onClick=${() => remove(app, name, `/transcripts/${id}`)} />`
        }
      </span>
    </li>`;
}

/** A file of which nothing could be read yet. */
const Waiting = ({ app, file, name }) => html`
  <li>
    <div class="grow"><strong>${name}</strong><p class="muted">Not read yet</p></div>
    <a class="button warn" href="#/files/${file}">Choose how to read it</a>
    <${IconButton} icon="close" label="Remove ${name}"
      onClick=${() => remove(app, name, `/files/${file}`)} />
  </li>`;

function Transcripts({ app }) {
  const { project, layer } = app;
  const [wanted, setWanted] = useState("");
  useStore(app.outbox);
  const { transcripts, waiting = [] } = project;
  const progress = progressOf(project);
  const workedOn = new Set(project.progress.map((row) => row.transcript));
  const found = transcripts.filter(({ name }) => fold(name).includes(fold(wanted.trim())));
  const row = (transcript) => html`
    <${Row} key=${transcript.id} app=${app} transcript=${transcript}
      progress=${progress(transcript, layer)} isWorkedOn=${workedOn.has(transcript.id)} />`;
  return html`
    <${Added} app=${app} />
    <section class="card">
      <div class="row">
        <h2 class="grow">Transcripts</h2>
        ${
          transcripts.length >= FILTER_FROM &&
          html`<${Filter} label="Find a transcript" onType=${setWanted} />`
        }
      </div>
      ${project.owner && html`<${DropZone} app=${app} />`}
      <ul class="rows">
        ${waiting.map((each) => html`<${Waiting} app=${app} ...${each} />`)}
        ${found.map(row)}
      </ul>
      ${!found.length && html`<p class="muted">${transcripts.length ? "None has this name." : "None yet."}</p>`}
    </section>
    <p class="muted small">
      Glosses are a lossy notation, and the model's labels are a draft for a signer to check.
    </p>`;
}

export function Home({ app }) {
  const [, Page] = pagesOf(app)[pageOf(app)];
  return html`
    <main class="home" key=${pageOf(app)}>
      <div class="column"><${Page} key=${`${app.layer.id} ${app.address.item}`} app=${app} /></div>
    </main>`;
}
