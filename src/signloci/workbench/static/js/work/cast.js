// The cast: a transcript's entities. The panel lists them; the dialogs pick, name, merge and split.

import { Check, Filter, Form, IconButton } from "../ui/controls.js";
import { ask, askName } from "../ui/dialogs.js";
import { html, useMemo, useState } from "../ui/html.js";
import { stepWithArrows } from "../ui/keys.js";
import { clock, count, facts, fold, signerName } from "../ui/text.js";
import { Badge } from "./lines.js";

const SHOWN = 60;
const NAME_LENGTH = 200;

/** A choice is what a person can pick as a referent: the `target` of an intent, and its title. */
export const entityChoice = (entity) => ({ target: { entity: entity.id }, title: entity.title });

export function signerChoice(view, signer) {
  const entity = view.entityAt({ signer });
  return entity ? entityChoice(entity) : { target: { signer }, title: signerName(signer) };
}

const mentionsOf = (view, entity) => entity.mentions.map((id) => view.transcript.sign(id));

/** The signers who are no entity yet, and then the entities. */
function choicesOf(view, entities) {
  const signers = view.transcript.signers.filter((signer) => !view.entityAt({ signer }));
  return [...signers.map((signer) => signerChoice(view, signer)), ...entities.map(entityChoice)];
}

function Choice({ choice, entity, onPick }) {
  const names = entity?.glosses.filter((gloss) => gloss !== entity.title).join(", ");
  const size =
    entity && `${count(entity.mentions.length, "sign")}, ${entity.checked.length} checked`;
  return html`
    <button type="button" class="quiet choice" onClick=${() => onPick(choice)}>
      <${Badge} entity=${entity} />
      <strong>${choice.title}</strong>
      <span class="muted clip">${names}</span>
      <span class="muted size">${size}</span>
    </button>`;
}

/** An edit changes few entities, and only their rows are drawn again. */
function Row({ choice, entity, onPick, beside }) {
  const draw = () => html`
    <li>
      <${Choice} choice=${choice} entity=${entity} onPick=${onPick} />
      ${entity && beside?.(entity)}
    </li>`;
  return useMemo(draw, [choice.title, entity, onPick, beside]);
}

/** A list with a box that narrows it. `beside(entity)` adds to an entity's row. */
function ChoiceList({ view, choices, onPick, beside }) {
  const [wanted, setWanted] = useState("");
  const words = ({ target, title }) => {
    const entity = view.entityAt(target);
    return fold([entity?.number, title, ...(entity?.glosses ?? [])].join(" "));
  };
  const found = wanted ? choices.filter((each) => words(each).includes(fold(wanted))) : choices;
  const takeFirst = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (found.length) onPick(found[0]);
  };
  const row = (choice) => html`
    <${Row} key=${JSON.stringify(choice.target)} choice=${choice}
      entity=${view.entityAt(choice.target)} onPick=${onPick} beside=${beside} />`;
  const more = found.length > SHOWN && `${found.length - SHOWN} more: type to find them.`;
  return html`
    <div class="cast" onKeyDown=${stepWithArrows}>
      <${Filter} label="Find a referent" onType=${(text) => setWanted(text.trim())}
        onKeyDown=${takeFirst} />
      <ul class="cast-list">${found.slice(0, SHOWN).map(row)}</ul>
      ${(more || !found.length) && html`<p class="muted">${more || "Nobody and nothing."}</p>`}
    </div>`;
}

/** Gives a choice. Entities that are mentioned near `sign` come first. */
export function pickReferent(view, title, sign, except) {
  const distance = (entity) =>
    mentionsOf(view, entity).reduce(
      (least, { at }) => Math.min(least, Math.abs(at - sign.at)),
      1e9,
    );
  const entities = [...view.entities.values()]
    .filter((entity) => entity.id !== except?.id)
    .map((entity) => [distance(entity), entity])
    .sort((a, b) => a[0] - b[0])
    .map(([, entity]) => entity);
  const choices = choicesOf(view, entities);
  const Picker = ({ close }) => html`
    <${ChoiceList} view=${view} choices=${choices} onPick=${close} />`;
  return ask(title, Picker);
}

export function rename(view, entity, sign) {
  const seen = view.seen([], [], [[entity.id, "entity_name", entity.name]]);
  return askName(`Rename ${entity.title}`, entity.name, NAME_LENGTH, (name) =>
    view.edit(`rename ${entity.title}`, { do: "rename", entity: entity.id, name }, { seen, sign }),
  );
}

export async function merge(view, entity, sign) {
  const seen = view.seen(mentionsOf(view, entity), ["chain"]);
  const into = await pickReferent(view, `Merge ${entity.title} into`, sign, entity);
  if (!into) return;
  const intent = { do: "merge", entity: entity.id, into: into.target };

  view.edit(`merge ${entity.title} into ${into.title}`, intent, { seen, sign });
}

/** A mention's time, and the glosses of its utterance. */
const surroundings = (sign) =>
  facts(
    sign.start != null && clock(sign.start),
    sign.line.signs.map(({ gloss }) => gloss).join(" "),
  );

function SplitForm({ close, mentions, from }) {
  const [ticked, setTicked] = useState(mentions.filter((sign) => sign.at >= from.at));
  const tick = (sign, isOn) =>
    setTicked(isOn ? [...ticked, sign] : ticked.filter((each) => each !== sign));
  const row = (sign) => html`
    <${Check} checked=${ticked.includes(sign)} onTick=${(isOn) => tick(sign, isOn)}>
      <strong>${sign.gloss}</strong> <span class="muted">${surroundings(sign)}</span>
    <//>`;
  const isSplit = ticked.length > 0 && ticked.length < mentions.length;
  return html`
    <${Form} onSend=${() => close(ticked)}>
      <p class="muted">Tick some of the signs, but not all. They move to a new chain.</p>
      <div class="tall">${mentions.map(row)}</div>
      <button class="primary" disabled=${!isSplit}>Split</button>
    <//>`;
}

/** The signs from `sign` onwards are ticked to begin with. */
export async function split(view, entity, sign) {
  const mentions = mentionsOf(view, entity);
  const seen = view.seen(mentions, ["chain"]);
  const signs = await ask(`Split ${entity.title}`, SplitForm, { mentions, from: sign });
  if (!signs) return;
  const intent = { do: "split", entity: entity.id, signs: signs.map(({ id }) => id) };
  view.edit(`split ${entity.title}`, intent, { seen, sign });
}

function Details({ space, entity }) {
  const { view } = space;
  const [shown, setShown] = useState(SHOWN);
  const mentions = mentionsOf(view, entity);
  const checked = new Set(entity.checked);
  const mention = (sign) => html`
    <button type="button" key=${sign.id} title=${surroundings(sign)}
      class=${checked.has(sign.id) ? "mention" : "mention suggested"}
      onClick=${() => space.state.goTo(sign)}>
      ${sign.gloss}<span class="time">${sign.start != null && clock(sign.start)}</span>
    </button>`;
  return html`
    <div class="details">
      <div class="row">
        <button onClick=${() => rename(view, entity, mentions[0])}>Rename…</button>
        <button onClick=${() => merge(view, entity, mentions[0] ?? { at: 0 })}>Merge into…</button>
      </div>
      <div class="mentions" role="group" aria-label="Mentions of ${entity.title}">
        ${mentions.slice(0, shown).map(mention)}
        ${
          mentions.length > shown &&
          html`<button class="quiet mention" onClick=${() => setShown(shown + 5 * SHOWN)}>
          ${mentions.length - shown} more
        </button>`
        }
      </div>
    </div>`;
}

/** In order of their numbers, so that no row moves while the person works. */
export function Cast({ space }) {
  const { view, state } = space;
  const [opened, setOpened] = useState(null);
  const toggle = (id) => setOpened(id === opened ? null : id);
  const entities = [...view.entities.values()].sort((a, b) => a.number - b.number);
  const beside = (entity) => html`
    <${IconButton} icon=${entity.id === opened ? "up" : "down"} label="More about ${entity.title}"
      aria-expanded=${entity.id === opened} onClick=${() => toggle(entity.id)} />
    ${entity.id === opened && html`<${Details} space=${space} entity=${entity} />`}`;
  const pick = (choice) => (state.choose ? state.choose(choice) : toggle(choice.target.entity));
  const choices = space.page === "points" ? choicesOf(view, entities) : entities.map(entityChoice);
  const actions = useMemo(() => ({ onPick: pick, beside }), [state, opened]);
  return html`<${ChoiceList} view=${view} choices=${choices} ...${actions} />`;
}
