// Annotators: choosing whose layer to work in, blindness, and secret links.

import { browserStore, request, tabStore } from "./api.js";
import { dialog, field, form, h, icon, put, submitButton } from "./dom.js";

const memory = (project) => `${project.id}:layer`;

/** Each tab keeps its own layer; a new tab begins with the one that was chosen last. */
export function currentLayer(project) {
  if (!project.owner) return project.layers[0];
  const id = tabStore.get(memory(project)) ?? browserStore.get(memory(project));
  tabStore.set(memory(project), id);
  return project.layers.find((layer) => layer.id === id);
}

export function rememberLayer(project, layer) {
  for (const store of [tabStore, browserStore]) store.set(memory(project), layer.id);
}

/** Made when first needed, and blind if all the annotators are. */
export async function finalLayer(project) {
  const blind = project.layers.length > 0 && project.layers.every((layer) => layer.blind);
  return (
    project.layers.find((layer) => layer.final) ??
    request("POST", "/layers", { name: "Final", blind })
  );
}

export const blindPill = () => h("span.pill", {}, icon("blind"), "Blind");

function joinForm(project, label, done) {
  const problem = h("p.problem", { role: "alert" });
  const join = (data) =>
    request("POST", "/layers", { name: data.get("name"), blind: data.has("blind") }).then(
      done,
      (refusal) => put(problem, refusal.message),
    );
  const blind = h("input", {
    type: "checkbox",
    name: "blind",
    checked: project.blind,
    disabled: project.blind,
  });
  return form(
    join,
    field("Name", h("input", { name: "name", required: true, maxlength: 60, autocomplete: "off" })),
    h(
      "label.check",
      {},
      blind,
      h("span", {}, "Blind: hide the model's suggestions, for unbiased gold labels"),
    ),
    problem,
    submitButton(label),
  );
}

export function askLayer(project, { insist = false } = {}) {
  const people = project.layers.filter((layer) => !layer.final);
  const build = (close) => {
    const known = (layer) =>
      h(
        "button",
        { onclick: () => close(layer) },
        icon("person"),
        layer.name,
        layer.blind && blindPill(),
      );
    const final = h(
      "button",
      { onclick: () => finalLayer(project).then(close) },
      icon("check"),
      "Final layer",
    );
    return [
      h("p.muted", {}, "Each person's labels go in a layer of their own."),
      project.layers.length > 0 && [
        h("div.row", {}, people.map(known), final),
        h("h3", {}, "Somebody new"),
      ],
      joinForm(project, "Start", close),
    ];
  };
  return dialog("Who is annotating?", build, { insist });
}

async function makeLink(layer, changed) {
  const sure = (close) => [
    h("p", {}, `The link that ${layer.name} has now will stop working.`),
    h("div.row.end", {}, h("button.primary", { onclick: () => close(true) }, "Replace it")),
  ];
  if (layer.has_link && !(await dialog("Replace the link?", sure))) return;
  const { path } = await request("POST", `/layers/${layer.id}/link`);
  const link = h("input", {
    readonly: true,
    value: location.origin + path,
    onfocus: () => link.select(),
  });
  await dialog(`Link for ${layer.name}`, () => [
    field("Secret link", link),
    h("p.muted", {}, "Send it to this person only. It is shown once."),
  ]);
  changed();
}

/** The list of annotators on the project's page. */
export function drawTeam(project, changed) {
  const all = project.transcripts.reduce((sum, transcript) => sum + transcript.points, 0);
  const row = (layer) => {
    const done = project.progress.reduce(
      (sum, [, id, points]) => sum + (id === layer.id ? points : 0),
      0,
    );
    const onchange = (event) =>
      request("PATCH", `/layers/${layer.id}`, { blind: event.target.checked }).then(changed);
    const blind = h("input", {
      type: "checkbox",
      checked: layer.blind,
      disabled: project.blind,
      onchange,
      "aria-label": `Blind: ${layer.name}`,
    });
    return h(
      "li",
      {},
      icon(layer.final ? "check" : "person"),
      h("div.grow", {}, h("strong", {}, layer.name), h("p.muted", {}, `${done} of ${all} points`)),
      h("label.check", {}, blind, "Blind"),
      project.links &&
        h(
          "button",
          { onclick: () => makeLink(layer, changed) },
          layer.has_link ? "New link" : "Make link",
        ),
    );
  };
  const add = async () =>
    (await dialog("Add an annotator", (close) => joinForm(project, "Add", close))) && changed();
  const head = h(
    "div.row",
    {},
    h("h2", {}, "Annotators"),
    h("div.row.end", {}, h("button", { onclick: add }, "Add an annotator")),
  );
  return h("section.card", {}, head, h("ul.rows", {}, project.layers.map(row)));
}
