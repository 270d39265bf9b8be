// The project's page: its transcripts, a place to drop more, and its annotators.

import { browserStore, request } from "./api.js";
import { count, dialog, h, icon, iconButton, meter } from "./dom.js";
import { outbox } from "./layer.js";
import { drawTeam } from "./team.js";

async function remove(transcript, changed) {
  const build = (close) => [
    h(
      "p",
      {},
      "Your own file stays where it is. A transcript that has been worked on cannot be removed.",
    ),
    h("div.row.end", {}, h("button.primary", { onclick: () => close(true) }, "Remove")),
  ];
  if (await dialog(`Remove ${transcript.name}?`, build))
    await request("DELETE", `/transcripts/${transcript.id}`).then(changed);
}

function transcriptRow(project, layer, transcript, changed) {
  const progress = project.progress.filter(([id]) => id === transcript.id);
  const done = progress.find(([, id]) => id === layer.id)?.[2] ?? 0;
  const unsent = browserStore.keys(outbox(project.id, layer.id, transcript.id)).length;
  const facts = `${count(transcript.signs, "sign")} · ${count(transcript.points, "point")}`;
  const removable = project.owner && !progress.length && !unsent;
  return h(
    "li",
    {},
    h(
      "div.grow",
      {},
      h("a", { href: `#/${transcript.id}/points` }, transcript.name),
      h("p.muted", {}, facts),
    ),
    unsent > 0 && h("span.pill", {}, icon("warning"), `Open it to save ${count(unsent, "edit")}`),
    h(
      "div.progress",
      {},
      meter(done, transcript.points),
      h("span.muted", {}, `${done} of ${transcript.points} done`),
    ),
    h(
      "span.slot",
      {},
      removable &&
        iconButton("close", `Remove ${transcript.name}`, () => remove(transcript, changed)),
    ),
  );
}

function dropZone(add) {
  const input = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => add([...input.files]),
  });
  return h(
    "div.drop",
    {},
    icon("upload"),
    h(
      "div.grow",
      {},
      h("strong", {}, "Drop transcripts anywhere on this page"),
      h("p.muted", {}, "ELAN, SignStream, CoNLL-U, tables or JSON Lines"),
    ),
    h("button", { onclick: () => input.click() }, "Choose files"),
    input,
  );
}

export function drawHome(project, layer, add, changed) {
  const rows = project.transcripts.map((transcript) =>
    transcriptRow(project, layer, transcript, changed),
  );
  const list = rows.length ? h("ul.rows", {}, rows) : h("p.muted", {}, "None yet.");
  return h(
    "main.home",
    {},
    h(
      "div.column",
      {},
      h("section.card", {}, h("h2", {}, "Transcripts"), list, project.owner && dropZone(add)),
      project.owner && drawTeam(project, changed),
      h(
        "p.muted.small",
        {},
        "Glosses are a lossy notation, and the model's labels are a draft for a signer to check.",
      ),
    ),
  );
}
