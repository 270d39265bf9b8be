// Files in and out: transcripts dropped onto the page, and a layer exported.

import { get, request } from "./api.js";
import { count, dialog, field, form, h, notify, put, select, submitButton } from "./dom.js";

const TIERS = {
  right: "Right hand's tiers",
  left: "Left hand's tiers",
  translation: "Translation tiers",
};

/** After a file was refused: say why, and let the person say how to read it. */
function askHowToRead(project, file, refusal) {
  const conventions = [["", "Recognise it"], ...project.conventions.map((name) => [name, name])];
  const retry = (close) =>
    form(
      (data) =>
        close(
          [...data]
            .flatMap(([key, text]) => text.split(",").map((name) => [key, name.trim()]))
            .filter(([, name]) => name),
        ),
      h(
        "p.muted",
        {},
        "If the file has tier names of its own, give them here, with commas between the signers'.",
      ),
      field("Gloss convention", select(conventions, "", { name: "convention" })),
      Object.entries(TIERS).map(([name, label]) => field(label, h("input", { name }))),
      submitButton("Try again"),
    );
  return dialog(`${file.name} was not added`, (close) => [
    h("p.problem", {}, refusal.message),
    refusal.status === 400 && retry(close),
  ]);
}

async function upload(project, file, options = []) {
  try {
    if (file.size > project.upload_bytes) {
      throw new Error(
        `It is larger than the limit of ${project.upload_bytes / 2 ** 20} MB. Name it after signloci serve instead.`,
      );
    }
    notify(`Reading ${file.name}…`);
    return await request(
      "POST",
      `/transcripts?${new URLSearchParams([["name", file.name], ...options])}`,
      file,
    );
  } catch (refusal) {
    const told = await askHowToRead(project, file, refusal);
    return told ? upload(project, file, told) : [];
  }
}

export async function addFiles(project, files) {
  const results = [];
  for (const file of files) results.push(...(await upload(project, file)));
  const added = results.filter(([, isNew]) => isNew).length;
  const known =
    results.length > added
      ? ` ${count(results.length - added, "transcript")} already in the project.`
      : "";
  notify(`Added ${count(added, "transcript")}.${known}`);
}

function save(file) {
  const link = h("a", { href: URL.createObjectURL(file), download: file.name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

/** `transcript` is the id of the open one, if any; `unsaved()` counts edits that are on their way. */
export function askExport(project, layer, transcript, unsaved) {
  const problem = h("p.problem", { role: "alert" });
  const drafts = h("input", { type: "checkbox", name: "drafts" });
  const format = select(Object.entries(project.formats), "eaf", {
    name: "to",
    onchange: () => setDefault(),
  });
  const layers = select(
    project.layers.map((each) => [`${each.id}`, each.name]),
    `${layer.id}`,
    { name: "layer", onchange: () => setDefault() },
  );
  const setDefault = () => {
    drafts.disabled = project.layers.find((each) => `${each.id}` === layers.value).blind;
    drafts.checked = !drafts.disabled && format.value !== "conll";
  };
  setDefault();
  const scopes = [
    ["", "All transcripts"],
    ...project.transcripts.map((each) => [`${each.id}`, each.name]),
  ];
  const download = async (data, close) => {
    if (unsaved())
      return put(
        problem,
        `${count(unsaved(), "edit")} not saved yet. Export when the page says Saved.`,
      );
    const query = new URLSearchParams({ to: data.get("to"), drafts: data.has("drafts") });
    if (data.get("transcript")) query.set("transcript", data.get("transcript"));
    try {
      save(await get(`/layers/${data.get("layer")}/export?${query}`));
      close();
    } catch (refusal) {
      put(problem, refusal.message);
    }
  };
  return dialog("Export", (close) =>
    form(
      (data) => download(data, close),
      field("Format", format),
      field("Layer", layers),
      field("Transcripts", select(scopes, `${transcript ?? ""}`, { name: "transcript" })),
      h(
        "label.check",
        {},
        drafts,
        h("span", {}, "Include the model's labels where no person gave one"),
      ),
      problem,
      submitButton("Download"),
    ),
  );
}
