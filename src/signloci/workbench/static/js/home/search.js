// Searching all transcripts, for a word or with a query.

import { addressOf, searchAddress } from "../data/address.js";
import { download, get, withQuery } from "../data/api.js";
import { Check, Form, Icon, Pager, Problem, Table } from "../ui/controls.js";
import { html, useLoaded } from "../ui/html.js";
import { clock, count, facts } from "../ui/text.js";

const PAGE = 50;
const PARTS = { gloss: "Glosses", translation: "Translations", entity: "Referents" };
const EXAMPLES = [
  ['[kind="point"]', "every point"],
  [
    '[kind="point" & person="3"] []{0,2} [upos="VERB"] within utterance',
    "a point, and a verb soon after it",
  ],
  ['[gloss="DOG.*"]', "every gloss that begins with DOG"],
];

const Download = ({ path, children }) => html`
  <button onClick=${() => download(path)}><${Icon} name="download" />${children}</button>`;

function Hit({ hit: { transcript, name, sign, signer, start, left, match, right } }) {
  return html`
    <tr>
      <td>
        <span class="clip">${name}</span>
        <p class="muted small">${facts(signer, start != null && clock(start))}</p>
      </td>
      <td class="left" dir="auto">${left}</td>
      <td class="match" dir="auto"><a href=${addressOf(transcript, "transcript", sign)}>${match}</a></td>
      <td dir="auto">${right}</td>
    </tr>`;
}

function Hits({ app, path, wanted, first }) {
  const load = () => get(withQuery(path, { ...wanted, offset: first, limit: PAGE }));
  const { value, error } = useLoaded(load, [app.address]);
  if (error) return html`<${Problem}>${error.message}<//>`;
  const { total = 0, hits = [], columns = [] } = value ?? {};
  const file = (to) => withQuery(path, { ...wanted, to });
  return html`
    <section class="card">
      <div class="row">
        <h2 class="grow" role="status">${value ? count(total, "hit") : "Searching…"}</h2>
        ${
          total > 0 &&
          html`<${Download} path=${file("xlsx")}>Hits for Excel<//>
          <${Download} path=${file("csv")}>Hits as CSV<//>`
        }
      </div>
      ${
        hits.length > 0 &&
        html`<${Table} class="concordance" columns=${["Transcript", "Before", "Hit", "After"]}>
        ${hits.map((hit) => html`<${Hit} hit=${hit} />`)}
      <//>`
      }
      <${Pager} first=${first} size=${PAGE} total=${total}
        onTurn=${(offset) => app.go(searchAddress({ ...wanted, offset }))} />
      ${columns.length > 0 && html`<p class="muted small">A query can ask about: ${columns.join(", ")}.</p>`}
    </section>`;
}

const Help = ({ layer }) => html`
  <section class="card">
    <h2>Queries</h2>
    <p class="muted">A query describes signs in a row, each in square brackets. Try one:</p>
    <ul class="stack">
      ${EXAMPLES.map(
        ([q, text]) =>
          html`<li><a href=${searchAddress({ q })}><code>${q}</code></a> finds ${text}</li>`,
      )}
    </ul>
  </section>
  <section class="card">
    <div class="row">
      <div class="grow">
        <h2>The whole corpus as a table</h2>
        <p class="muted">A row for each sign, with ${layer.name}'s labels.</p>
      </div>
      <${Download} path="/layers/${layer.id}/table?to=xlsx">Table for Excel<//>
      <${Download} path="/layers/${layer.id}/table?to=csv">Table as CSV<//>
    </div>
  </section>`;

export function Search({ app }) {
  const { query, hash } = app.address;
  const parts = query.getAll("in");
  const wanted = { q: query.get("q") ?? "", in: parts.length ? parts : ["gloss"] };
  const send = (data) => app.go(searchAddress({ q: data.get("q").trim(), in: data.getAll("in") }));
  const box = ([part, label]) => html`
    <${Check} name="in" value=${part} defaultChecked=${wanted.in.includes(part)}>${label}<//>`;
  return html`
    <section class="card">
      <h2>Search all transcripts</h2>
      <${Form} key=${hash} role="search" onSend=${send}>
        <div class="row">
          <input class="grow" type="search" name="q" defaultValue=${wanted.q} spellcheck=${false}
            aria-label="A word or a query" placeholder="A word or a query" ref=${focus} />
          <button class="primary"><${Icon} name="search" />Search</button>
        </div>
        <div class="row spaced" role="group" aria-label="Look for a word in">
          <span class="muted">Look for a word in</span>${Object.entries(PARTS).map(box)}
        </div>
      <//>
    </section>
    ${
      wanted.q &&
      html`<${Hits} app=${app} path="/layers/${app.layer.id}/search" wanted=${wanted}
      first=${Number(query.get("offset")) || 0} />`
    }
    <${Help} layer=${app.layer} />`;
}

const focus = (input) => input?.focus();
