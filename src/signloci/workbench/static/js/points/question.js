// The panel under the queue: candidates, function, confidence, and the way on.

import { Field, Icon, Kbd, KeyButton, Meter, Pill, Select, once } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { capital, count, facts, percent } from "../ui/text.js";
import { Badge } from "../work/lines.js";
import { NOTHING, UNNAMED } from "./answer.js";
import { CERTAINTY_KEYS } from "./queue.js";

const STATES = { done: "Answered", skipped: "Skipped" };

const Odds = ({ confidence }) => html`
  <span class="odds"><${Meter} done=${confidence} total=${1} />${percent(confidence)}</span>`;

function Candidate({ queue, choice, number }) {
  const { title, reason, confidence, target, source } = choice;
  const isChosen = queue.answer.isChosen(choice);
  return html`
    <button type="button" class="candidate" aria-pressed=${isChosen}
      title=${[title, reason].filter(Boolean).join("\n")} onClick=${() => queue.choose(choice)}>
      ${source && html`<span class="source">${capital(source)}</span>`}
      <span class="head">
        <${Badge} entity=${queue.view.entityAt(target)} />
        <strong>${title}</strong>
      </span>
      <span class="standing">
        ${confidence != null && html`<${Odds} confidence=${confidence} />`}
        ${isChosen && html`<${Icon} name="check" />`}
        <${Kbd}>${number}<//>
      </span>
      ${reason && html`<span class="reason">${reason}</span>`}
    </button>`;
}

/** In words, what saving will record. */
function Summary({ answer: { choice, highlighted, reached, words } }) {
  const nounsFirst = highlighted.toSorted((a, b) => a.isPoint - b.isPoint);
  const glosses = [...new Set(nounsFirst.map((sign) => sign.gloss))];
  const listed = glosses.slice(0, 2).join(", ") + (glosses.length > 2 ? "…" : "");
  const said = choice?.title ?? (listed || (words.length > 0 && UNNAMED.title));
  const details = facts(
    highlighted.length && count(highlighted.length, "sign"),
    words.length && count(words.length, "word"),
    reached.length > 1 && `merges ${reached.length} chains`,
  );
  return html`
    <p class="summary" role="status">
      ${said ? html`<strong>${said}</strong>` : "Highlight the glosses that mean the same"}
      ${details && ` · ${details}`}
    </p>`;
}

function Certainty({ queue }) {
  const level = ([value, key]) => html`
    <${KeyButton} shortcut=${key} aria-pressed=${queue.answer.certainty === value}
      onClick=${() => queue.setCertainty(value)}>${capital(value)}<//>`;
  return html`
    <div class="field" role="group" aria-label="How confident are you?">
      <span>How confident are you?</span>
      <div class="segments">${Object.entries(CERTAINTY_KEYS).map(level)}</div>
    </div>`;
}

function State({ queue }) {
  const { view, sign: point } = queue;
  const state = view.states()(point);
  const wayBack = (label, action) => html`
    <button class="quiet discard" onClick=${action}>${label}</button>`;
  if (queue.begun.has(point)) return wayBack("Discard changes", () => queue.discard());
  const isDisputed = state !== "done" && view.point(point).disputed;
  return html`
    ${STATES[state] && html`<${Pill}>${STATES[state]}<//>`}
    ${isDisputed && html`<${Pill} tone="skipped" icon="warning">The models differ<//>`}
    ${queue.mayTakeBack && wayBack("Take back", () => queue.takeBack())}`;
}

export function Question({ space, queue }) {
  const { answer, sign: point } = queue;
  const isBegun = queue.begun.has(point);
  const functions = space.app.project.choices.function.map((name) => [name, capital(name)]);
  const listed = [...answer.choices, UNNAMED, NOTHING];
  const isAnother = Boolean(answer.choice) && !listed.some((choice) => answer.isChosen(choice));
  const other = (choice, key) => html`
    <${KeyButton} shortcut=${key} aria-pressed=${answer.isChosen(choice)}
      onClick=${() => queue.choose(choice)}>${choice.title}<//>`;
  return html`
    <section class="dock" aria-label="Your answer">
      <div class="row asking">
        <h2>What does <u>${point.gloss}</u> refer to?</h2>
        <${State} queue=${queue} />
        <${Summary} answer=${answer} />
      </div>
      <div class="candidates" role="group"
        aria-label=${answer.isSuggested ? "The model's suggestions" : "Referents"}>
        ${answer.choices.map(
          (choice, n) => html`<${Candidate} queue=${queue} choice=${choice} number=${n + 1} />`,
        )}
        <div class="others">
          <${KeyButton} shortcut="R" aria-pressed=${isAnother} onClick=${() => queue.pick()}>
            Another…
          <//>
          ${other(UNNAMED, "U")}${other(NOTHING, "0")}
        </div>
      </div>
      <div class="row bottom">
        <${Field} label="Function">
          <${Select} options=${[["", "No function"], ...functions]} value=${answer.function}
            onChoose=${(value) => queue.change(() => (answer.function = value))} />
        <//>
        <${Certainty} queue=${queue} />
        <div class="row end">
          <${KeyButton} shortcut="K" onClick=${once(() => queue.skip())}>Skip<//>
          <${KeyButton} shortcut="↵" class="primary" onClick=${once(() => queue.save())}>
            ${answer.isOffered && !isBegun ? "Accept" : "Save"}
          <//>
        </div>
      </div>
    </section>`;
}
