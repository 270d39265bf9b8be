// The page on which the annotators are compared: their agreement, and one disagreement at a time.

import { Empty, Icon, Kbd, KeyButton, Meter, Pill, Table, once } from "../ui/controls.js";
import { html, useLayoutEffect, useRef } from "../ui/html.js";
import { count, facts } from "../ui/text.js";
import { Gloss, Line, More, showCursor } from "./lines.js";

const KAPPAS = { upos: "Part of speech κ", function: "Function κ", name: "Names κ" };

const namesOf = ({ people }, layers) =>
  layers.map((id) => people.find((person) => person.id === id)?.name);

function Figure({ value, decimals, basis }) {
  if (value == null) return html`<td class="muted">None yet</td>`;
  return html`
    <td><strong>${value.toFixed(decimals)}</strong><span class="muted small">${basis}</span></td>`;
}

/** A kind of tag that no two people gave is left out. */
function Scores({ found }) {
  const { pairs } = found;
  if (!pairs.length) return null;
  const tags = Object.keys(KAPPAS).filter((field) =>
    pairs.some(({ scores }) => scores.tags?.[field]?.signs),
  );
  const kappa = ({ kappa, signs = 0 } = {}) => html`
    <${Figure} value=${kappa} decimals=${2} basis=${count(signs, "sign")} />`;
  const row = ({ layers, scores }) => html`
    <tr>
      <th scope="row">${namesOf(found, layers).join(" and ")}</th>
      <${Figure} value=${scores.muc} decimals=${1} basis=${count(scores.points ?? 0, "point")} />
      <${Figure} value=${scores.conll} decimals=${1} />
      ${tags.map((field) => kappa(scores.tags[field]))}
    </tr>`;
  const columns = ["Agreement", "MUC", "CoNLL mean", ...tags.map((field) => KAPPAS[field])];
  return html`
    <div class="scores" tabindex="0" role="region" aria-label="Agreement">
      <${Table} columns=${columns}>${pairs.map(row)}<//>
    </div>`;
}

function Toolbar({ comparison }) {
  const { found, position, agreed } = comparison;
  const { questions } = found;
  const settled = questions.filter((question) => comparison.chosen(question) !== null).length;
  const kinds = [...new Set(questions.map((question) => question.label))].map(
    (label) => `${label} ${questions.filter((question) => question.label === label).length}`,
  );
  if (!questions.length && !agreed) return null;
  return html`
    <div class="toolbar">
      <div class="progress">
        ${
          questions.length > 0 &&
          html`
          <strong>Disagreement ${position + 1} of ${questions.length}</strong>
          <${Meter} done=${settled} total=${questions.length} />
          <span class="muted">${settled} settled</span>`
        }
      </div>
      ${
        agreed > 0 &&
        html`<${KeyButton} shortcut="T" onClick=${() => comparison.takeAgreed()}>
        Take ${count(agreed, "undisputed label")}
      <//>`
      }
      ${kinds.length > 0 && html`<p class="kinds muted small">${facts(...kinds)}</p>`}
    </div>`;
}

function Context({ space, comparison }) {
  const { found, question, asked, scroll } = comparison;
  const box = useRef();
  useLayoutEffect(() => {
    box.current.scrollTop = scroll.to === "earlier" ? 0 : box.current.scrollHeight;
    if (scroll.to === "end") showCursor();
  }, [scroll]);
  const here = asked?.line.number ?? -2;
  const from = Math.max(0, here - comparison.before);
  const drawSign = (sign) => {
    const opinions = question.opinions.filter(
      ({ signs }) => sign !== asked && signs?.includes(sign.id),
    );
    const people = opinions.flatMap(({ layers }) => namesOf(found, layers));
    return html`
      <${Gloss} key=${sign.id} space=${space} sign=${sign} isCursor=${sign === asked}
        hasBadge=${false} looks=${{ target: sign === asked }} onClick=${() => comparison.goTo(sign)}>
        ${people.length > 0 && html`<span class="opinion">${people.join(", ")}</span>`}
      <//>`;
  };
  const drawLine = (line) => html`
    <${Line} key=${line.number} space=${space} line=${line} isCurrent=${line === asked.line}
      drawSign=${drawSign} />`;
  return html`
    <div class="scroll context" ref=${box}>
      ${
        from > 0 &&
        html`<${More} shortcut="M" onClick=${() => comparison.showEarlier()}>Show earlier<//>`
      }
      ${space.transcript.lines.slice(from, here + 2).map(drawLine)}
    </div>`;
}

function Opinions({ comparison }) {
  const { found, question, asked, position } = comparison;
  const chosen = comparison.chosen(question);
  const card = ({ title, layers = [] }, n) => html`
    <button type="button" class="candidate" aria-pressed=${chosen === n} title=${title}
      onClick=${once(() => comparison.settle(n))}>
      <span class="head">
        <strong>${title}</strong>${chosen === n && html`<${Icon} name="check" />`}<${Kbd}>${n + 1}<//>
      </span>
      <span class="reason">${namesOf(found, layers).join(", ")}</span>
    </button>`;
  const gloss = html`<u>${asked?.gloss}</u>`;
  const isReopened = chosen === null && question.state === "reopened";
  return html`
    <section class="dock" aria-label="The disagreement">
      <div class="row">
        <h2>${question.field === "chain" ? html`What does ${gloss} refer to?` : question.title}</h2>
        ${
          chosen !== null &&
          html`<${Pill} tone="done" icon="check">Settled${chosen < 0 && `: ${question.final}`}<//>`
        }
        ${isReopened && html`<${Pill} tone="skipped">Open again. Final has: ${question.final}<//>`}
        <div class="row end">
          <${KeyButton} shortcut="B" onClick=${() => comparison.show(position - 1)}>Back<//>
          <${KeyButton} shortcut="K" onClick=${() => comparison.show(position + 1)}>Next<//>
        </div>
      </div>
      <div class="candidates opinions">${question.opinions.map(card)}</div>
    </section>`;
}

function NoQuestion({ found: { people, pairs } }) {
  const missing =
    (people.length < 2 && "Comparing needs two annotators' labels on this transcript") ||
    (!pairs.some(({ scores }) => scores.points) && "No point has two annotators' answers yet");
  return html`<${Empty} icon=${missing ? "person" : "check"} title=${missing || "Nobody disagrees"} />`;
}

export function Compare({ space, state: comparison }) {
  const { found, question } = comparison;
  if (!found) return html`<${Empty} icon="wait" title="Comparing…" />`;
  return html`
    <${Scores} found=${found} />
    <${Toolbar} comparison=${comparison} />
    ${
      question
        ? html`<${Context} space=${space} comparison=${comparison} />
          <${Opinions} comparison=${comparison} />`
        : html`<${NoQuestion} found=${found} />`
    }`;
}
