// Telling the person whether their work is on disk, and asking when an edit cannot be saved.

import { Banner, Icon, Table } from "../ui/controls.js";
import { choose } from "../ui/dialogs.js";
import { html, useStore } from "../ui/html.js";
import { count, facts } from "../ui/text.js";

const LISTED = 8;

const troubleOf = ({ outbox, space, trouble }) =>
  outbox.trouble || (space ? space.view.trouble : trouble);

function statusOf(app) {
  const waiting = app.outbox.edits.length;
  if (troubleOf(app))
    return ["warning", waiting ? `${count(waiting, "edit")} not saved` : "Not connected"];
  if (waiting) return ["wait", "Saving…"];
  if (app.adding) return ["wait", "Adding files…"];
  return app.space?.unsaved ? ["pencil", "Not saved yet"] : ["check", "Saved"];
}

/** "Saved" shows only when the server has said so of every edit, and nothing is half done. */
export function SaveStatus({ app }) {
  useStore(app.outbox);
  const [icon, text] = statusOf(app);
  return html`
    <span class="save" role="status" data-state=${icon}><${Icon} name=${icon} />${text}</span>`;
}

/** Such as "story, Final". */
function placeOf(project, edit) {
  const nameIn = (list, id) => list.find((each) => each.id === id)?.name;
  return facts(nameIn(project.transcripts, edit.transcript), nameIn(project.layers, edit.layer));
}

export function Trouble({ app }) {
  const { outbox, project, space } = app;
  useStore(outbox);
  useStore(space);
  const trouble = troubleOf(app);
  if (!trouble) {
    const text = "This transcript has changed. Save what you began, and the new version opens.";
    return space?.view.isOutdated && space.unsaved ? html`<${Banner}>${text}<//>` : null;
  }
  const places = [...new Set(outbox.edits.map((edit) => placeOf(project, edit)))].join("; ");
  const advice = outbox.isKept
    ? "This browser keeps your edits, and saves them as soon as it can."
    : "This browser cannot store your edits: keep this tab open until it says Saved.";
  const waiting = places && ` Waiting: ${places}.`;
  return html`<${Banner}>${trouble}${(space || places) && ` ${advice}`}${waiting}<//>`;
}

function Clashes({ clashes }) {
  const row = ({ title, theirs, yours }) => html`
    <tr><th scope="row">${title}</th><td>${theirs}</td><td>${yours}</td></tr>`;
  return html`
    <${Table} columns=${["Label", "Saved now", "Your edit"]}>
      ${clashes.slice(0, LISTED).map(row)}
    <//>
    ${clashes.length > LISTED && html`<p class="muted">And ${clashes.length - LISTED} more.</p>`}`;
}

/** Gives true to send the edit again, over what is there, and false to drop it. */
export function askAboutRefusal(project, edit, { message, body }) {
  const which = `Your edit “${edit.title}” (${placeOf(project, edit)}) is not saved.`;
  if (body.reason !== "conflict") {
    const answers = [
      ["Try again", true],
      ["Drop the edit", false],
    ];
    const text = html`<p>${which} ${message}</p>`;
    return choose("The edit was refused", text, answers, { insist: true });
  }
  const text = html`
    <p>${which} Another tab or person changed this first. Nothing has been overwritten.</p>
    <${Clashes} clashes=${body.clashes ?? []} />`;
  const answers = [
    ["Keep what is saved", false],
    ["Use my edit", true],
  ];
  return choose("Changed somewhere else", text, answers, { insist: true });
}
