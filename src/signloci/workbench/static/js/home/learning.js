// Retraining the models on people's corrections, and taking that back.

import { get, poll, request } from "../data/api.js";
import { Field, Icon, Pill, Problem, Select, Table } from "../ui/controls.js";
import { html, useEffect, useState } from "../ui/html.js";
import { capital, facts } from "../ui/text.js";

function Result({ model, measure, before, after, trained_on: trained, held_out: held, note }) {
  const score = (value) => (value == null ? "–" : html`<strong>${value.toFixed(1)}%</strong>`);
  return html`
    <tr>
      <th scope="row">${capital(measure)}<p class="muted small">${capital(model)}</p></th>
      <td>${score(before)}</td>
      <td>${score(after)} ${after < before && html`<${Pill} tone="skipped">Worse<//>`}</td>
      <td class="muted">
        ${facts(trained && `learnt from ${trained}`, held && `scored on ${held}`)}
        ${note && html`<p>${note}</p>`}
      </td>
    </tr>`;
}

export function Learning({ app }) {
  const [state, setState] = useState(null);
  const [layer, setLayer] = useState(`${app.layer.id}`);
  useEffect(() => {
    const load = () => get("/models").then(setState);
    load();
    return poll(load);
  }, []);
  const send = (path, body) => request("POST", path, body).then(setState);
  const { running, step, error, can_undo: canUndo, last } = state ?? {};
  return html`
    <section class="card">
      <h2>Learn from corrections</h2>
      <p class="muted">
        Later suggestions in a transcript already follow each answer. Retraining teaches the models
        ${" "}for all transcripts. It changes only suggestions, never a person's label.
      </p>
      <div class="row bottom">
        <${Field} label="Learn from the labels of">
          <${Select} options=${app.layers.map(({ id, name }) => [`${id}`, name])} value=${layer}
            onChoose=${setLayer} />
        <//>
        <button class="primary" disabled=${!state || running}
          onClick=${() => send("/models/retrain", { layer: Number(layer) })}>Retrain</button>
        <p class="row" role="status">
          ${running && html`<${Icon} name="wait" />${step || "Training"}… You can go on working.`}
        </p>
      </div>
      <${Problem}>${!running && error}<//>
    </section>
    ${
      last &&
      html`<section class="card">
      <div class="row">
        <h2 class="grow">The last retraining</h2>
        ${
          canUndo &&
          html`<button disabled=${running} onClick=${() => send("/models/undo")}>
          <${Icon} name="undo" />Undo it
        </button>`
        }
      </div>
      <p class="muted">
        Each score is on labels that the model did not learn from. If it got worse, undo it.
      </p>
      <${Table} class="results" columns=${["Score", "Before", "After", "Labels"]}>
        ${last.results.map((result) => html`<${Result} ...${result} />`)}
      <//>
    </section>`
    }`;
}
