// Choosing whose layer to work in.

import { request } from "../data/api.js";
import { browserStore, tabStore } from "../data/storage.js";
import { Check, Field, Form, Icon, Pill, Problem } from "../ui/controls.js";
import { html, useState, useStore } from "../ui/html.js";

export const NAME_LENGTH = 60;

const memory = (project) => `${project.id}:layer`;

/** Each tab keeps its own layer; a new tab begins with the one that was chosen last. */
export function rememberedLayer({ project, layers }) {
  if (!project.owner) return layers[0];
  const id = tabStore.get(memory(project)) ?? browserStore.get(memory(project));
  tabStore.set(memory(project), id);
  return layers.find((layer) => layer.id === id);
}

export function rememberLayer(project, layer) {
  for (const store of [tabStore, browserStore]) store.set(memory(project), layer.id);
}

/** Made when first needed, and blind if all the annotators are. */
export async function finalLayer(app) {
  const found = app.layers.find((layer) => layer.final);
  if (found) return found;
  const blind = app.layers.length > 0 && app.layers.every((layer) => layer.blind);
  const made = await request("POST", "/layers", { name: "Final", blind });
  await app.refresh();
  return made;
}

export function JoinForm({ project, label, close }) {
  const [problem, setProblem] = useState("");
  const join = (data) =>
    request("POST", "/layers", { name: data.get("name"), blind: data.has("blind") }).then(
      close,
      (refusal) => setProblem(refusal.message),
    );
  return html`
    <${Form} onSend=${join}>
      <${Field} label="Name">
        <input name="name" required maxlength=${NAME_LENGTH} autocomplete="off" autofocus />
      <//>
      <${Check} name="blind" defaultChecked=${project.blind} disabled=${project.blind}>
        Blind: hide the model's suggestions, for unbiased gold labels
      <//>
      <${Problem}>${problem}<//>
      <button class="primary">${label}</button>
    <//>`;
}

function Who({ app, close }) {
  useStore(app);
  const people = app.layers.filter((layer) => !layer.final);
  const known = (layer) => html`
    <button onClick=${() => close(layer)}>
      <${Icon} name="person" />${layer.name}${layer.blind && html`<${Pill} icon="blind">Blind<//>`}
    </button>`;
  return html`
    <p class="muted">Each person's labels go in a layer of their own.</p>
    ${
      app.layers.length > 0 &&
      html`
      <div class="row">
        ${people.map(known)}
        <button onClick=${() => finalLayer(app).then(close)}><${Icon} name="check" />Final layer</button>
      </div>
      <h3>Somebody new</h3>`
    }
    <${JoinForm} project=${app.project} label="Start" close=${close} />`;
}

export const askLayer = (app, options) => app.ask("Who is annotating?", Who, options);
