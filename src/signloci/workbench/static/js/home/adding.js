// Adding files: dropping or choosing them, and being told what became of each.

import { addressOf } from "../data/address.js";
import { Refusal, request, withQuery } from "../data/api.js";
import { Field, Form, Icon, IconButton, Meter, Select } from "../ui/controls.js";
import { ask, choose, notify } from "../ui/dialogs.js";
import { html, useEffect, useRef, useState } from "../ui/html.js";
import { count, facts, percent, signerName } from "../ui/text.js";

const RECORDING = /\.(mp4|m4v|mov|webm|ogv|pose)$|openpose/i;
/** These may be huge, and the server refuses them by their names alone. */
const UNPLAYABLE = /\.(mpe?g|avi|wmv|wav|mp3)$/i;
const STATUSES = { added: "Added", updated: "Updated", same: "Already in the project" };

const post = (file, query) =>
  request("POST", withQuery("/files", { name: file.name, ...query }), file);

function askAboutNamesake(app, file, { transcript, same_signs: share = 0, others = 0 }) {
  const { name } = app.project.transcripts.find(({ id }) => id === transcript) ?? file;
  const text = html`
    <p>It has ${percent(share)} of the signs of <strong>${name}</strong>, which is in the project.</p>
    ${others > 0 && html`<p>It also has ${count(others, "other transcript")} of the project.</p>`}
    <p>If you edited the file, take in the changes. Everybody's labels are kept.</p>`;
  return choose(`Is ${file.name} a new version?`, text, [
    ["Add it as another transcript", { separate: true }],
    ["Take in the changes", { replace: transcript }],
  ]);
}

function Owner({ close, transcripts, current }) {
  const [transcript, setTranscript] = useState(`${current?.id ?? transcripts[0].id}`);
  const [signer, setSigner] = useState("");
  const [signers, setSigners] = useState([]);
  useEffect(() => {
    setSigner("");
    request("GET", `/transcripts/${transcript}`).then((data) => setSigners(data.signers ?? []));
  }, [transcript]);
  const named = signers.filter(Boolean).map((name) => [name, signerName(name)]);
  return html`
    <${Form} onSend=${() => close({ transcript: Number(transcript), signer })}>
      <p class="muted">No transcript names this file.</p>
      <${Field} label="Transcript">
        <${Select} options=${transcripts.map(({ id, name }) => [`${id}`, name])} value=${transcript}
          onChoose=${setTranscript} />
      <//>
      <${Field} label="It shows">
        <${Select} options=${[["", "All the signers"], ...named]} value=${signer} onChoose=${setSigner} />
      <//>
      <button class="primary">Use it here</button>
    <//>`;
}

async function attach(app, result) {
  const { transcripts } = app.project;
  const current = app.space?.transcript;
  const owner = await ask(`Where does ${result.name} belong?`, Owner, { transcripts, current });
  return owner ? request("POST", "/media/attach", { name: result.name, ...owner }) : result;
}

/** Gives the server's account of the file, or {name, error}. */
async function upload(app, file) {
  const { upload_bytes: small, media_bytes: large } = app.project;
  const limit = RECORDING.test(file.name) ? large : small;
  const refused = (error) => ({ name: file.name, error });
  if (UNPLAYABLE.test(file.name)) file = new File([], file.name);
  if (file.size > limit) return refused(`it is larger than the limit of ${limit / 2 ** 20} MB.`);
  try {
    return await post(file).catch(async (refusal) => {
      if (refusal.body.reason !== "exists") throw refusal;
      const how = await askAboutNamesake(app, file, refusal.body);
      return how ? post(file, how) : refused("you chose not to add it.");
    });
  } catch (refusal) {
    if (refusal instanceof Refusal) return refused(refusal.message);
    throw refusal;
  }
}

const isRecording = (result) => ["video", "pose"].includes(result.kind);
const isUnplaced = (result) => isRecording(result) && !result.transcripts?.length;

/** The names of the tiers that were not read, less those that the convention leaves out. */
export const unreadTiers = ({ tiers = [] }) =>
  tiers.filter((tier) => tier.missed).map(({ name }) => name);

const needlessTiers = ({ tiers = [] }) =>
  tiers
    .filter((tier) => !tier.read_as && !tier.missed && tier.annotations > 0)
    .map(({ name }) => name);

/** Transcripts go first, so that recordings can be matched to them. */
async function uploadAll(app, files) {
  const ordered = files.toSorted((a, b) => RECORDING.test(a.name) - RECORDING.test(b.name));
  const results = [];
  try {
    for (const file of ordered) {
      app.adding = { name: file.name, done: results.length, total: files.length };
      app.changed();
      results.push(await upload(app, file));
    }
    await app.refresh();
  } finally {
    app.adding = null;
    app.changed();
  }
  const isAlone = results.length === 1 && app.project.transcripts.length > 0;
  return isAlone && isUnplaced(results[0]) ? [await attach(app, results[0])] : results;
}

async function addFiles(app, files) {
  if (!files.length) return notify("There are no files in it.");
  if (app.adding) return notify("Wait until the other files have been added.");
  const { space: droppedOn } = app;
  app.added = [];
  const results = await uploadAll(app, files);
  const { space } = app;
  const isShownHere = (each) =>
    isRecording(each) && each.transcripts?.includes(space?.transcript.id);
  if (results.some(isShownHere)) space.isStale = true;
  if (results.every(isShownHere)) {
    const notes = results.flatMap((each) => each.notes ?? []);
    return notify([`Added ${results.map(({ name }) => name).join(", ")}.`, ...notes].join(" "));
  }
  app.added = results;
  // Somebody who has begun on a transcript meanwhile is left to work.
  if (space && space.transcript.id !== droppedOn?.transcript.id)
    notify("The files are added. The list of transcripts says what was read.");
  else await app.go("#/");
}

/** The files that were dropped, and those in dropped folders. */
async function filesIn(entry) {
  if (entry.name.startsWith(".")) return [];
  if (entry.isFile) return [await new Promise((resolve, reject) => entry.file(resolve, reject))];
  const [reader, files] = [entry.createReader(), []];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return files;
    for (const each of some) files.push(...(await filesIn(each)));
  }
}

async function dropped({ items, files }) {
  const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return [...files];
  return (await Promise.all(entries.map(filesIn))).flat();
}

/** Files may be dropped anywhere. Gives whether some are being held over the page. */
export function useDropping(app) {
  const [isDropping, setDropping] = useState(false);
  useEffect(() => {
    const hasFiles = (event) => event.dataTransfer.types.includes("Files");
    addEventListener("dragover", (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      setDropping(Boolean(app.project?.owner));
    });
    addEventListener("dragleave", () => setDropping(false));
    addEventListener("drop", async (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      setDropping(false);
      if (!app.address) return;
      if (app.project.owner) await addFiles(app, await dropped(event.dataTransfer));
      else notify("Only the person who runs the workbench can add files.");
    });
  }, []);
  return isDropping;
}

export function ChooseFiles({ app, children }) {
  const input = useRef();
  const add = ({ target }) => {
    const files = [...target.files];
    target.value = "";
    if (files.length) addFiles(app, files);
  };
  return html`
    <button onClick=${() => input.current.click()}>${children}</button>
    <input type="file" multiple hidden ref=${input} onChange=${add} />`;
}

const Adding = ({ name, done, total }) => html`
  <div class="drop">
    <${Icon} name="wait" />
    <div class="grow">
      <strong>Adding ${name}…</strong>
      <p class="muted">File ${done + 1} of ${total}. Keep this tab open.</p>
    </div>
    <${Meter} done=${done} total=${total} />
  </div>`;

export function DropZone({ app }) {
  if (app.adding) return html`<${Adding} ...${app.adding} />`;
  return html`
    <div class="drop">
      <${Icon} name="upload" />
      <div class="grow">
        <strong>Drop transcripts, video and pose anywhere on this page</strong>
        <p class="muted">ELAN, SignStream, tables, text or CoNLL-U. A whole folder works too.</p>
      </div>
      <${ChooseFiles} app=${app}>Choose files<//>
    </div>`;
}

export const sizeOf = ({ signers = [], signs = 0, points = 0, translations = 0 }) =>
  facts(
    count(signers.length ?? signers, "signer"),
    count(signs, "sign"),
    count(points, "point"),
    count(translations, "translation"),
  );

const withoutName = ({ name }, message) => message.replace(`${name}: `, "");

/** A corpus folder holds many files that are refused for one reason, such as ELAN's settings. */
function withRefusalsTogether(results) {
  const refused = results.filter(({ error }) => error);
  const groups = Map.groupBy(refused, (each) => withoutName(each, each.error));
  const together = ([error, files]) => ({ name: files.map(({ name }) => name).join(", "), error });
  return [...results.filter(({ error }) => !error), ...Array.from(groups, together)];
}

/** {lines, doubts, action} for one file: what was read, what was not, and the next step. */
function accountOf(app, result) {
  const { error, problem, transcripts = [], file, conflicts } = result;
  if (error) return { doubts: [`Not added: ${withoutName(result, error)}`] };
  if (isRecording(result)) {
    const names = app.project.transcripts.filter(({ id }) => transcripts.includes(id));
    if (names.length) return { lines: [`Shown with ${names.map(({ name }) => name).join(", ")}`] };
    const place = async () => {
      app.added = app.added.with(app.added.indexOf(result), await attach(app, result));
      app.changed();
    };
    const action =
      app.project.transcripts.length > 0 &&
      html`<button onClick=${place}>Choose its transcript</button>`;
    return { doubts: ["It is kept, but no transcript names it."], action };
  }
  const unread = unreadTiers(result);
  const hasPoints = transcripts.some(({ points }) => points);
  const doubts = [
    problem && `Nothing was read: ${withoutName(result, problem)}`,
    !problem && unread.length > 0 && `Not read: ${unread.join(", ")}`,
    !problem && !hasPoints && "No points were found.",
    conflicts > 0 && `${count(conflicts, "label")} changed both here and in the file.`,
  ].filter(Boolean);
  const step =
    (problem && "Choose how to read it") ||
    (unread.length > 0 && "Choose tiers") ||
    (!hasPoints && "Pick the points");
  const action = conflicts
    ? html`<a class="button" href=${addressOf(transcripts[0].id, "conflicts")}>See the conflicts</a>`
    : html`<a class="button" href="#/files/${file}">${step || "See how it was read"}</a>`;
  const lines = transcripts.map((each) => `${STATUSES[each.status]}: ${sizeOf(each)}`);
  const needless = problem ? [] : needlessTiers(result);
  if (needless.length) lines.push(`Not needed: ${needless.join(", ")}`);
  return { lines, doubts, action };
}

export function Added({ app }) {
  if (!app.added.length) return null;
  const row = ({ result, lines = [], doubts = [], action }) => html`
    <li data-doubt=${doubts.length > 0}>
      <${Icon} name=${doubts.length ? "warning" : "check"} />
      <div class="grow">
        <strong>${result.name}</strong>
        ${lines.map((text) => html`<p class="muted">${text}</p>`)}
        ${doubts.map((text) => html`<p class="doubt">${text}</p>`)}
        ${result.notes?.map((text) => html`<p class="muted">${text}</p>`)}
      </div>
      ${action}
    </li>`;
  const accounts = withRefusalsTogether(app.added).map((result) => ({
    result,
    ...accountOf(app, result),
  }));
  const doubtsFirst = accounts.sort((a, b) => !a.doubts?.length - !b.doubts?.length);
  const dismiss = () => Object.assign(app, { added: [] }).changed();
  return html`
    <section class="card added" role="status">
      <div class="row">
        <h2 class="grow">What was read</h2>
        <${IconButton} icon="close" label="Close this report" onClick=${dismiss} />
      </div>
      <ul class="rows">${doubtsFirst.map(row)}</ul>
    </section>`;
}
