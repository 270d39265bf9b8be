// How a file was read, and choosing otherwise: its tiers, its convention, and its points.

import { addressOf } from "../data/address.js";
import { get, request } from "../data/api.js";
import { Check, Field, Filter, Icon, Problem, Select, Table } from "../ui/controls.js";
import { notify } from "../ui/dialogs.js";
import { classes, html, useLoaded, useState } from "../ui/html.js";
import { capital, count, facts, fold, signerName } from "../ui/text.js";
import { sizeOf, unreadTiers } from "./adding.js";

const GLOSSES_SHOWN = 120;
const GLOSS_ROLES = ["gloss", "right", "left"]; // naming one ends the search for all three
const ENCODINGS = [
  ["", "Recognise it"],
  ["utf-8", "UTF-8"],
  ["cp1252", "Western European (Windows)"],
  ["cp1250", "Central European (Windows)"],
  ["cp1251", "Cyrillic (Windows)"],
  ["mac_roman", "Western European (old Mac)"],
  ["shift_jis", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB 18030)"],
  ["cp949", "Korean (Windows)"],
  ["utf-16", "UTF-16"],
];

/** The choices for one file, after the person's `changes` to {convention, encoding, roles, points}. */
function choicesFor(reading, { roles, points, ...simple }) {
  const choices = { ...reading.choices, ...simple };
  if (points) choices.points = [...points];
  if (!roles) return choices;
  const roleOf = (tier) => roles.get(tier.name) ?? tier.read_as;
  // What the person did not touch is left to the reader, which knows more than a role can say.
  const given = [...roles.values()];
  const isGiven = (role) =>
    (GLOSS_ROLES.includes(role) ? GLOSS_ROLES : [role]).some((each) => given.includes(each));
  for (const role of Object.keys(reading.roles).filter((each) => choices[each] || isGiven(each)))
    choices[role] = reading.tiers.filter((tier) => roleOf(tier) === role).map(({ name }) => name);
  // A tier that is merely not named may be guessed again.
  const ignored = new Map([...(choices.ignore ?? []).map((name) => [name, ""]), ...roles]);
  choices.ignore = [...ignored.keys()].filter((name) => !ignored.get(name));
  return choices;
}

function Tiers({ reading, roles = new Map(), onChange }) {
  const options = [["", "Not read"], ...Object.entries(reading.roles ?? {})];
  const row = ({ name, signer, annotations = 0, examples = [], reason, ...tier }) => {
    const { read_as: role = "", missed } = tier;
    const chosen = roles.get(name) ?? role;
    const isOffered = options.some(([value]) => value === role);
    const own = isOffered ? options : [...options, [role, capital(role.replaceAll("_", " "))]];
    return html`
      <tr key=${name} class=${classes("", { unread: !chosen && missed })}>
        <th scope="row">
          ${name}
          <p class="muted small">${facts(signer && signerName(signer), count(annotations, "annotation"))}</p>
        </th>
        <td class="muted">
          <p dir="auto">${facts(...examples)}</p>
          ${!chosen && reason && html`<p class="doubt small">${capital(reason)}</p>`}
        </td>
        <td>
          <${Select} aria-label="Read ${name} as" options=${own} value=${chosen}
            onChoose=${(value) => onChange(new Map([...roles, [name, value]]))} />
        </td>
      </tr>`;
  };
  return html`
    <section class="card">
      <h2>Tiers</h2>
      <p class="muted">Say what each tier holds. A tier that is not read stays in an ELAN export.</p>
      <${Table} class="tiers" columns=${["Tier", "Examples", "Read as"]}>${reading.tiers.map(row)}<//>
    </section>`;
}

/** Glosses that the convention takes for points stay so. The person's own picks are added to them. */
function PointGlosses({ reading: { glosses, choices }, points, onChange }) {
  const [wanted, setWanted] = useState("");
  const picked = new Set(choices?.points);
  const ticked = points ?? picked;
  const found = glosses
    .filter(({ gloss }) => fold(gloss).includes(fold(wanted.trim())))
    .sort((a, b) => !a.point - !b.point);
  const tick = (some, isOn) =>
    onChange(
      new Set(isOn ? [...ticked, ...some] : [...ticked].filter((each) => !some.includes(each))),
    );
  const isFixed = ({ gloss, point }) => Boolean(point) && !picked.has(gloss);
  const box = (each) => html`
    <${Check} key=${each.gloss} checked=${isFixed(each) || ticked.has(each.gloss)}
      disabled=${isFixed(each)} onTick=${(isOn) => tick([each.gloss], isOn)}>
      ${each.gloss} <span class="muted">${each.count}</span>
    <//>`;
  return html`
    <section class="card">
      <div class="row">
        <h2 class="grow">Points</h2>
        ${
          wanted.trim() &&
          found.length > 1 &&
          html`<button onClick=${() =>
            tick(
              found.map(({ gloss }) => gloss),
              true,
            )}>
          Tick all ${found.length}
        </button>`
        }
        <${Filter} label="Find a gloss" onType=${setWanted} />
      </div>
      <p class="muted">Tick the glosses that are pointing signs. The number says how often each is used.</p>
      <div class="gloss-list">${found.slice(0, GLOSSES_SHOWN).map(box)}</div>
      ${
        found.length > GLOSSES_SHOWN &&
        html`<p class="muted">${found.length - GLOSSES_SHOWN} more: type to find them.</p>`
      }
    </section>`;
}

function Summary({ app, reading, changes, set }) {
  const { name, problem, transcripts = [], notes = [], choices = {} } = reading;
  const conventions = [
    [
      "",
      `Recognise it${reading.convention && !choices.convention ? ` (${reading.convention})` : ""}`,
    ],
    ...app.project.conventions.map((each) => [each, each]),
  ];
  const unread = unreadTiers(reading).length;
  const picker = (key, label, options) => html`
    <${Field} label=${label}>
      <${Select} options=${options} value=${changes[key] ?? choices[key] ?? ""}
        onChoose=${(value) => set({ [key]: value })} />
    <//>`;
  const note = (text) => html`<p class="note"><${Icon} name="warning" />${text}</p>`;
  return html`
    <section class="card">
      <h2>How ${name} was read</h2>
      ${transcripts.map(
        (each) =>
          html`<p><a class="title" href=${addressOf(each.id)}>${each.name}</a>: ${sizeOf(each)}</p>`,
      )}
      ${problem ? note(problem) : unread > 0 && note(`${count(unread, "tier")} not read.`)}
      ${notes.map((text) => html`<p class="muted">${text}</p>`)}
      <div class="row">
        ${picker("convention", "Gloss convention", conventions)}
        ${picker("encoding", "Letters are stored as", ENCODINGS)}
      </div>
    </section>`;
}

/** Read another file of the project with the same changes, as far as they concern it. */
async function applyTo(file, changes) {
  const reading = await get(`/files/${file}`);
  const points = changes.points && new Set([...(reading.choices?.points ?? []), ...changes.points]);
  const isConcerned = reading.tiers?.some(({ name }) => changes.roles?.has(name));
  const wanted = { ...changes, points, roles: isConcerned && changes.roles };
  return request("PUT", `/files/${file}`, { choices: choicesFor(reading, wanted) });
}

function Choices({ app, first }) {
  const [reading, setReading] = useState(first);
  const [changes, setChanges] = useState({});
  const [{ problem, isBusy }, setOutcome] = useState({});
  const [isForAll, setForAll] = useState(false);
  const set = (some) => setChanges({ ...changes, ...some });
  const { transcripts, waiting = [] } = app.project;
  const files = new Map([...transcripts, ...waiting].map(({ file, name }) => [file, name]));
  const others = [...files.keys()].filter((file) => file && file !== reading.file);
  const apply = async () => {
    setOutcome({ isBusy: true });
    const problems = [];
    const attempt = (promise, name) =>
      promise.catch((refusal) => void problems.push(facts(name, refusal.message)));
    const choices = choicesFor(reading, changes);
    const read = await attempt(request("PUT", `/files/${reading.file}`, { choices }));
    if (read) {
      for (const file of isForAll ? others : [])
        await attempt(applyTo(file, changes), files.get(file));
      app.added = [];
      await attempt(app.refresh());
      setReading(read);
      setChanges({});
      notify("Read again. All labels are kept.");
    }
    setOutcome({ problem: problems.join("\n") });
  };
  return html`
    <${Summary} app=${app} reading=${reading} changes=${changes} set=${set} />
    ${
      reading.tiers?.length > 0 &&
      html`<${Tiers} reading=${reading} roles=${changes.roles} onChange=${(roles) => set({ roles })} />`
    }
    ${
      reading.glosses?.length > 0 &&
      html`<${PointGlosses} reading=${reading} points=${changes.points}
      onChange=${(points) => set({ points })} />`
    }
    <div class="card footer">
      <${Problem}>${problem}<//>
      <div class="row">
        <p class="muted grow">You can change this at any time. Labels are kept.</p>
        ${
          others.length > 0 &&
          html`<${Check} checked=${isForAll} onTick=${setForAll}>
          Also for ${count(others.length, "other file")}
        <//>`
        }
        <button class="primary" disabled=${isBusy || !Object.keys(changes).length} onClick=${apply}>
          ${isBusy ? "Reading…" : "Read it again"}
        </button>
      </div>
    </div>`;
}

export function ReadingPage({ app }) {
  const { value, error } = useLoaded(() => get(`/files/${Number(app.address.item)}`), []);
  if (value) return html`<${Choices} app=${app} first=${value} />`;
  return error ? html`<${Problem}>${error.message}<//>` : html`<p class="muted">Reading…</p>`;
}
