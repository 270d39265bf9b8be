// The panel under the transcript: the chosen sign's labels, who gave each, and how to change it.

import { KeyButton, Pill, Select } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { capital, clock, count, facts, percent, signerName } from "../ui/text.js";
import { AUTHORS, Badge } from "../work/lines.js";
import { TypedLabel } from "../work/typing.js";
import { FIELDS, optionsOf } from "./fields.js";

const WHO = { model: "model", accepted: "accepted ✓", given: "person ✓", file: "in the file ✓" };
const CHAIN_ACTIONS = [
  ["unlink", "Unlink", "U"],
  ["merge", "Merge…", "M"],
  ["split", "Split…", "X"],
  ["name", "Name…", "N"],
];

function Label({ space, reader, field }) {
  const { view, sign } = reader;
  const [value, by] = [view.value(sign, field), view.by(sign, field)];
  const shown = value || by ? value : (sign.lexical ?? "");
  const begin = () => {
    const seen = view.seen([sign], [field]);
    return (text) => reader.set(sign, field, text, seen);
  };
  const control =
    field === "lexical"
      ? html`<${TypedLabel} key=${sign.id} space=${space} name="lexical" value=${shown}
          aria-label=${FIELDS[field]} maxlength="1000" spellcheck=${false}
          begin=${begin}
          onEnter=${() => space.refocus()} onEscape=${() => space.refocus()} />`
      : html`<${Select} aria-label=${FIELDS[field]} options=${optionsOf(space.app.project, field)}
          value=${value} onChoose=${(chosen) => reader.set(sign, field, chosen)} />`;
  return html`
    <div class="field">
      <span class="clip">
        ${FIELDS[field]}${by && html`<em title=${AUTHORS[by]}> · ${WHO[by]}</em>`}
      </span>
      ${control}
    </div>`;
}

function Referent({ view, sign, entity }) {
  const by = view.linkedBy(sign);
  const isOpen = ["", "model"].includes(by);
  const { confidence, reason } = (isOpen && view.point(sign).choices?.[0]) || {};
  const sureness = confidence != null && `${percent(confidence)} sure`;
  return html`
    <p class="referent-line">
      <${Badge} entity=${entity} />
      <strong>${entity?.title ?? "In no chain"}</strong>
      <span class="muted clip" title=${reason}>
        ${facts(entity && count(entity.mentions.length, "sign"), by && capital(AUTHORS[by]), sureness, reason)}
      </span>
    </p>`;
}

function Commands({ reader }) {
  const { view, sign } = reader;
  const offered = CHAIN_ACTIONS.filter(([action]) => view.can(sign, action));
  const command = ([action, label, key]) => html`
    <${KeyButton} key=${action} shortcut=${key} onClick=${() => reader.act(action)}>${label}<//>`;
  return html`
    <div class="row commands">
      <${KeyButton} shortcut="K" onClick=${() => reader.startLink()}>Link…<//>
      <${KeyButton} shortcut="R" onClick=${() => reader.pick()}>Referent…<//>
      ${offered.map(command)}
      ${
        view.can(sign, "accept") &&
        html`<div class="row end">
        <${KeyButton} shortcut="A" class="primary" onClick=${(event) => reader.accept(event.shiftKey)}>
          Accept
        <//>
      </div>`
      }
    </div>`;
}

const Linking = ({ reader }) => html`
  <div class="linking" role="status">
    <h2>Which sign means the same as <u>${reader.linking.sign.gloss}</u>?</h2>
    <p class="muted">Click it, or go to it with the arrow keys or the search and press Enter.</p>
    <${KeyButton} shortcut="Esc" onClick=${() => reader.stopLink()}>Cancel<//>
  </div>`;

function Chosen({ space, reader }) {
  const { view, sign, entity } = reader;
  const about = facts(
    sign.second !== sign.gloss && sign.second,
    signerName(sign.signer),
    sign.start != null && `${clock(sign.start, 2)}–${clock(sign.end, 2)}`,
    sign.kind,
    sign.mouthing && `mouthing “${sign.mouthing}”`,
  );
  const fields = Object.keys(FIELDS).filter((field) => field !== "function" || sign.isPoint);
  const isBehind = space.app.outbox.trouble && view.waiting.length > 0;
  return html`
    <div class="row tight">
      <h2>${sign.gloss || "∅"}</h2>
      <p class="muted clip">${about}</p>
      ${isBehind && html`<${Pill} icon="wait">New links show once they are saved<//>`}
    </div>
    <${Referent} view=${view} sign=${sign} entity=${entity} />
    <${Commands} reader=${reader} />
    <div class="fields">
      ${fields.map((field) => html`<${Label} key=${field} space=${space} reader=${reader} field=${field} />`)}
    </div>`;
}

export const Inspector = ({ space, reader }) => html`
  <section class="dock inspector" aria-label="The chosen sign">
    <${reader.linking ? Linking : Chosen} space=${space} reader=${reader} />
  </section>`;
