// The page of the queue: the point in its context, and the question under it.

import { addressOf } from "../data/address.js";
import { Empty, IconButton, Meter, Select } from "../ui/controls.js";
import { html, useLayoutEffect, useRef } from "../ui/html.js";
import { count } from "../ui/text.js";
import { LanguageButton } from "../work/languages.js";
import { Gloss, Line, More, showCursor, signsInSight, wordsOf } from "../work/lines.js";
import { Question } from "./question.js";
import { ORDERS } from "./queue.js";

function Toolbar({ space, queue, counts: { done, skipped } }) {
  const all = queue.points.length;
  const elsewhere = [...queue.begun.keys()].filter((point) => point !== queue.sign);
  return html`
    <div class="toolbar">
      <div class="progress">
        <span class="steps">
          <${IconButton} icon="left" label="Back" title="Back (B)" disabled=${!queue.previous}
            onClick=${() => queue.back()} />
          <${IconButton} icon="right" label="Forward" title="Forward (J)" disabled=${!queue.next}
            onClick=${() => queue.forward()} />
        </span>
        ${queue.sign && html`<strong>Point ${queue.position + 1} of ${all}</strong>`}
        <${Meter} done=${done} total=${all} />
        <span class="muted">${done} done${skipped > 0 && `, ${skipped} skipped`}</span>
      </div>
      ${
        elsewhere.length > 0 &&
        html`<button class="warn" onClick=${() => queue.visit(elsewhere[0])}>
        ${count(elsewhere.length, "answer")} not saved
      </button>`
      }
      <${LanguageButton} space=${space} />
      ${
        !space.view.blind &&
        html`<${Select} aria-label="Order of the points" options=${ORDERS} value=${queue.order}
        onChoose=${(order) => queue.reorder(order)} />`
      }
    </div>`;
}

function Context({ space, queue }) {
  const { answer, sign: point, cursor, scroll } = queue;
  const { from, to } = answer.lines;
  const { lines } = space.transcript;
  const box = useRef();
  useLayoutEffect(() => {
    if (scroll.to !== "cursor")
      box.current.scrollTop = scroll.to === "earlier" ? 0 : box.current.scrollHeight;
    if (["end", "cursor"].includes(scroll.to)) showCursor();
  }, [scroll]);
  const look = () => void (answer.see(signsInSight(space.transcript)) && space.changed());
  useLayoutEffect(look, [answer, scroll, answer.choice, answer.lines]);
  const drawSign = (sign) => html`
    <${Gloss} key=${sign.id} space=${space} sign=${sign} isCursor=${sign === cursor}
      looks=${{ target: sign === point }} aria-current=${sign === point ? "true" : null}
      aria-pressed=${sign === point ? null : answer.signs.has(sign)}
      onClick=${() => queue.pressSign(sign)} />`;
  const drawWord = (word) => {
    if (!Array.isArray(word)) return word;
    const isCursor = cursor === `${word}`;
    return html`
      <span class="word" role="button" tabindex=${isCursor ? 0 : -1} data-word=${`${word}`}
        data-cursor=${isCursor || null} aria-pressed=${answer.hasWord(word)}
        onClick=${() => queue.pressWord(word)}>${word[3]}</span>`;
  };
  const drawLine = (line) => html`
    <${Line} key=${line.number} space=${space} line=${line} isCurrent=${line === point.line}
      drawSign=${drawSign} drawText=${(...shown) => wordsOf(line, ...shown).map(drawWord)} />`;
  return html`
    <div class="scroll context" ref=${box} onScroll=${look}>
      ${from > 0 && html`<${More} shortcut="M" onClick=${() => queue.showEarlier()}>Show earlier<//>`}
      ${lines.slice(from, to).map(drawLine)}
      ${
        to < lines.length &&
        html`<${More} shortcut="A" onClick=${() => queue.showLater()}>Show later<//>`
      }
    </div>`;
}

function End({ space, queue, counts: { open, skipped } }) {
  const { app, transcript } = space;
  if (!queue.points.length) {
    const { file } = app.project.transcripts.find(({ id }) => id === transcript.id);
    return html`
      <${Empty} icon="search" title="This transcript has no points">
        <p class="muted">Perhaps your corpus glosses its points in a way of its own.</p>
        ${
          app.project.owner && file
            ? html`<a class="button primary" href="#/files/${file}">Pick the glosses that are points</a>`
            : html`<p class="muted">The person who runs the workbench can say which they are.</p>`
        }
      <//>`;
  }
  const rest = open + skipped;
  const title = rest
    ? `All done, but for ${count(rest, open ? "point" : "skipped point")}`
    : "Every point is answered";
  return html`
    <${Empty} icon="check" title=${title}>
      <div class="row">
        ${
          rest > 0 &&
          html`<button class="primary" data-cursor onClick=${() => queue.revisitSkipped()}>
          ${open ? "Go on" : "Go through the skipped"}
        </button>`
        }
        <a class="button" href=${addressOf(transcript.id, "transcript")}>Read the transcript</a>
        <a class="button" href="#/">All transcripts</a>
      </div>
    <//>`;
}

export function Points({ space, state: queue }) {
  const shared = { space, queue, counts: space.view.tally() };
  return html`
    <${Toolbar} ...${shared} />
    ${
      queue.sign
        ? html`<${Context} ...${shared} /><${Question} ...${shared} />`
        : html`<${End} ...${shared} />`
    }`;
}
