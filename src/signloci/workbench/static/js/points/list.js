// All points in a list, with their state. Confident suggestions can be accepted together here.

import { addressOf } from "../data/address.js";
import { Empty, Filter, IconButton, Pager, Pill, Select, Table } from "../ui/controls.js";
import { once, unseen } from "../ui/controls.js";
import { notify } from "../ui/dialogs.js";
import { classes, html, useMemo, useState } from "../ui/html.js";
import { capital, clock, count, facts, fold, percent, signerName } from "../ui/text.js";
import { Badge, glossOf, translationOf } from "../work/lines.js";
import { NOTHING, UNNAMED } from "./answer.js";
import { ORDERS, inOrder, orderOf } from "./queue.js";

const PAGE = 50;
const AROUND = 4; // glosses on each side of the point
const STATES = { open: "To do", skipped: "Skipped", done: "Done" };
const SURENESS = [
  ["", "However sure"],
  ...[95, 90, 80, 70].map((level) => [`${level}`, `At least ${level}% sure`]),
];
const DISPUTED = ["disputed", "The models differ"];

/** What a row shows: the person's answer, or else the model's suggestion. */
function rowOf(view, point, state) {
  const { choices, answer, confidence, disputed } = view.point(point);
  if (answer) {
    const entity = view.entityOf(point);
    const { title } = answer === "unnamed" ? UNNAMED : (entity ?? NOTHING);
    return { point, state, entity, title };
  }
  const [choice] = choices ?? [];
  const entity = choice && view.entityAt(choice.target);
  // A tick is for one suggestion: it goes if the suggestion changes.
  const tick = choice && state !== "done" ? `${point.id} ${choice.title}` : undefined;
  return { point, state, entity, title: choice?.title ?? "", choice, confidence, disputed, tick };
}

function matches({ point, state, title, confidence, disputed }, filters) {
  const isSureEnough =
    filters.sure === "disputed" ? disputed : Math.round(100 * confidence) >= filters.sure;
  return (
    (!filters.state || state === filters.state) &&
    (!filters.signer || point.signer === filters.signer) &&
    (!filters.sure || isSureEnough) &&
    (!filters.text || fold(`${point.gloss} ${title}`).includes(fold(filters.text.trim())))
  );
}

function Row({ space, row, isTicked, onTick }) {
  const { point, state, entity, title, choice, confidence, disputed, tick } = row;
  const { signs } = point.line;
  const place = signs.indexOf(point);
  const glosses = (from, to) =>
    signs.slice(Math.max(from, 0), to).map((sign) => glossOf(sign, space.showsSecondGlosses));
  const time = point.start == null ? "" : clock(point.start);
  const name = `${point.gloss} ${time ? `at ${time}` : `(sign ${point.at + 1})`}`;
  return html`
    <tr class=${classes("", { current: space.player.sign === point })} data-at=${point.at}>
      <td class="narrow">
        ${
          tick &&
          html`<input type="checkbox" aria-label="Accept ${name}" checked=${isTicked}
          onChange=${(event) => onTick([tick], event.target.checked)} />`
        }
      </td>
      <td class="narrow">
        <div class="when">
          <${IconButton} icon="play" label="Play ${name}"
            onClick=${() => space.player.playSign(point, true)} />
          <span class="time">${facts(space.transcript.initials(point.signer), time)}</span>
        </div>
      </td>
      <td>
        ${glosses(place - AROUND, place).join(" ")}${" "}
        <a href=${addressOf(space.transcript.id, "points", point.id)}>${point.gloss}</a>
        ${" "}${glosses(place + 1, place + 1 + AROUND).join(" ")}
        <p class="muted small" dir="auto">${translationOf(point.line, space.language)?.[1]}</p>
      </td>
      <td title=${choice?.reason}>
        <span class=${classes("head", { suggested: choice })}>
          <${Badge} entity=${entity} /><strong>${title}</strong>
        </span>
        <p class="muted small">
          ${facts(
            capital(space.view.value(point, "function")),
            confidence != null && `${percent(confidence)} sure`,
            disputed && "the models differ",
          )}
        </p>
      </td>
      <td class="narrow">
        <${Pill} tone=${state} icon=${state === "done" && "check"}>${STATES[state]}<//>
      </td>
    </tr>`;
}

function accept(view, rows) {
  const points = rows.map(({ point, choice }) => ({
    point: point.id,
    target: choice.target,
    function: view.value(point, "function"),
  }));
  const seen = view.seen(
    rows.map(({ point }) => point),
    ["chain", "function"],
  );
  const states = rows.map(({ point }) => [point.id, "done"]);
  const many = count(rows.length, "suggestion");
  view.edit(`accept ${many}`, { do: "accept_points", points }, { seen, states });
  notify(`Accepted ${many}. Ctrl+Z takes them back.`);
}

function Filters({ space, filters, set }) {
  const { view, transcript } = space;
  const counts = view.tally();
  const states = Object.entries(STATES).map(([state, name]) => [
    state,
    `${name} (${counts[state]})`,
  ]);
  const signers = transcript.active.map((signer) => [signer, signerName(signer)]);
  const hasDisputed = transcript.points.some((point) => view.point(point).disputed);
  const sureness = hasDisputed || filters.sure === "disputed" ? [...SURENESS, DISPUTED] : SURENESS;
  const picker = (name, label, options) => html`
    <${Select} aria-label=${label} options=${options} value=${filters[name] ?? ""}
      onChoose=${(value) => set({ [name]: value })} />`;
  return html`
    <div class="toolbar">
      <${Filter} label="Gloss or referent" value=${filters.text ?? ""}
        onType=${(text) => set({ text })} />
      ${picker("state", "State", [["", `All (${transcript.points.length})`], ...states])}
      ${signers.length > 1 && picker("signer", "Signer", [["", "All signers"], ...signers])}
      ${
        !view.blind &&
        html`
        ${picker("sure", "How sure the model is", sureness)}
        <${Select} aria-label="Order of the points" options=${ORDERS} value=${orderOf(view)}
          onChoose=${(order) => space.prefer("order", order)} />`
      }
    </div>`;
}

export function PointList({ space, state }) {
  const { view } = space;
  const [ticks, setTicks] = useState(new Set());
  // Kept with the page's state, so that the list is as it was after a visit to one point.
  const filters = (state.filters ??= { first: 0 });
  const set = (changes) => {
    state.filters = { ...filters, first: 0, ...changes };
    setTicks(new Set());
  };
  const points = useMemo(() => inOrder(view), [orderOf(view)]);
  const stateOf = view.states();
  const all = points.map((point) => rowOf(view, point, stateOf(point)));
  const found = all.filter((row) => matches(row, filters));
  const first = filters.first < found.length ? filters.first : 0;
  const rows = found.slice(first, first + PAGE);
  const offered = rows.map((row) => row.tick).filter(Boolean);
  const ticked = rows.filter((row) => ticks.has(row.tick));
  const onTick = (some, isOn) =>
    setTicks(
      new Set(isOn ? [...ticks, ...some] : [...ticks].filter((each) => !some.includes(each))),
    );
  const tickAll = offered.length
    ? html`<input type="checkbox" aria-label="Tick all on this page"
        checked=${ticked.length === offered.length}
        onChange=${(event) => onTick(offered, event.target.checked)} />`
    : unseen("Accept");
  const drawRow = (row) => html`
    <${Row} key=${row.point.id} space=${space} row=${row} isTicked=${ticks.has(row.tick)}
      onTick=${onTick} />`;
  const acceptTicked = () => {
    accept(view, ticked);
    setTicks(new Set());
  };
  return html`
    <${Filters} space=${space} filters=${filters} set=${set} />
    ${
      rows.length
        ? html`<div class="scroll" key=${first}>
          <${Table} class="listing" columns=${[tickAll, "Time", "Point", "Refers to", "State"]}>
            ${rows.map(drawRow)}
          <//>
        </div>`
        : html`<${Empty} icon="search" title="No point fits" />`
    }
    <div class="dock">
      <div class="row">
        <span class="muted" role="status">${count(found.length, "point")}</span>
        <${Pager} first=${first} size=${PAGE} total=${found.length}
          onTurn=${(first) => set({ first })} />
        ${
          !view.blind &&
          html`<div class="row end">
          <button class="primary" disabled=${!ticked.length} onClick=${once(acceptTicked)}>
            ${ticked.length ? `Accept ${count(ticked.length, "suggestion")}` : "Tick suggestions to accept"}
          </button>
        </div>`
        }
      </div>
    </div>`;
}
