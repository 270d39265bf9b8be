// The page of the whole transcript. Only the part near the screen is drawn at any time.

import { Filter, IconButton, Select } from "../ui/controls.js";
import { html, useLayoutEffect, useMemo, useReading, useRef, useState } from "../ui/html.js";
import { facts } from "../ui/text.js";
import { LanguageButton } from "../work/languages.js";
import { Gloss, Line, glossOf, showCursor } from "../work/lines.js";
import { SCOPES, correctedGloss } from "./finder.js";
import { Inspector } from "./inspector.js";

const PART_SIGNS = 60;
const LINE_PIXELS = 90; // a guess, until a part has been drawn and measured

function Search({ reader }) {
  const { text, scope, matches, position } = reader.finder;
  const onKeyDown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    if (reader.linking && matches[position]?.sign) reader.press(reader.sign);
    else reader.showMatch(event.shiftKey ? -1 : 1);
  };
  return html`
    <div class="search" role="search">
      <${Filter} name="search" label="Search this transcript" value=${text}
        onType=${(text) => reader.search({ text })} onKeyDown=${onKeyDown} />
      <${Select} aria-label="What to search" options=${SCOPES} value=${scope}
        onChoose=${(scope) => reader.search({ scope })} />
      ${
        matches.length > 0 &&
        html`
        <${IconButton} icon="up" label="Previous match" onClick=${() => reader.showMatch(-1)} />
        <${IconButton} icon="down" label="Next match" onClick=${() => reader.showMatch(1)} />`
      }
      <span class="muted tally" role="status">
        ${text.trim() && (matches.length ? `${position + 1} of ${matches.length}` : "No match")}
      </span>
    </div>`;
}

/** Under a gloss: its referent, or else its tag; and a lexical gloss that a person corrected. */
function Caption({ view, finder, sign }) {
  const entity = view.entityOf(sign);
  const lexical = correctedGloss(view, sign);
  const isChecked = !["", "model"].includes(view.by(sign, "upos"));
  const tag = `${view.value(sign, "upos")}${isChecked ? " ✓" : ""}`;
  const isSought = finder.scope === "referents" && finder.text;
  return html`
    ${
      entity && (sign.isPoint || entity.title !== sign.gloss || isSought)
        ? html`<span class="referent">${finder.mark("referents", entity.title)}</span>`
        : html`<span class="tag">${facts(tag, view.value(sign, "name") && "name")}</span>`
    }
    ${lexical && html`<span class="tag">${finder.mark("glosses", lexical)} ✓</span>`}`;
}

function splitIntoParts(lines) {
  const [parts, partOf] = [[], []];
  let size = Infinity;
  for (const line of lines) {
    if (size >= PART_SIGNS) {
      parts.push({ lines: [] });
      size = 0;
    }
    parts.at(-1).lines.push(line);
    partOf.push(parts.length - 1);
    size += line.signs.length + 1;
  }
  return { parts, partOf };
}

/** The numbers of the parts that are near the screen. Each remembers its height when it leaves. */
function useNearParts(box, parts) {
  const [near, setNear] = useState(new Set());
  useLayoutEffect(() => {
    const now = new Set();
    const moved = (entries) => {
      for (const { target, isIntersecting, boundingClientRect } of entries) {
        const number = Number(target.dataset.part);
        now[isIntersecting ? "add" : "delete"](number);
        if (target.firstChild) parts[number].height = boundingClientRect.height;
      }
      setNear(new Set(now));
    };
    const observer = new IntersectionObserver(moved, { root: box.current, rootMargin: "400px" });
    for (const part of box.current.children) observer.observe(part);
    return () => observer.disconnect();
  }, []);
  return near;
}

function Parts({ space, reader }) {
  const { view, transcript, player } = space;
  const { finder, entity, scroll } = reader;
  const box = useRef();
  const { parts, partOf } = useMemo(() => splitIntoParts(transcript.lines), []);
  const near = useNearParts(box, parts);
  const followed = useReading(player, () => (player.isRunningFree ? space.playing[0]?.line : null));
  const scrollTo = (line, block) =>
    box.current.querySelector(`[data-line="${line.number}"]`).scrollIntoView({ block });
  useLayoutEffect(
    () => (scroll.line ? scrollTo(scroll.line, "center") : showCursor(scroll)),
    [scroll],
  );
  useLayoutEffect(() => void (followed && scrollTo(followed, "nearest")), [followed]);

  const drawSign = (sign) => html`
    <${Gloss} key=${sign.id} space=${space} sign=${sign} isCursor=${sign === reader.sign}
      looks=${{
        detailed: true,
        mate: entity && view.entityOf(sign) === entity,
        target: sign === reader.linking?.sign,
      }}
      label=${finder.mark("glosses", glossOf(sign, space.showsSecondGlosses))}
      aria-current=${sign === reader.sign ? "true" : null} onClick=${() => reader.press(sign)}>
      <${Caption} view=${view} finder=${finder} sign=${sign} />
    <//>`;
  const drawLine = (line) => html`
    <${Line} key=${line.number} space=${space} line=${line} drawSign=${drawSign}
      drawText=${(_, text) => finder.mark("translation", text)} />`;
  // A part that is scrolled to is drawn with its neighbours, so that it stays put.
  const wanted = [reader.sign?.line, scroll.line, followed].filter(Boolean);
  const isDrawn = (number) =>
    near.has(number) || wanted.some((line) => Math.abs(partOf[line.number] - number) <= 1);
  const drawPart = ({ lines, height = lines.length * LINE_PIXELS }, number) =>
    isDrawn(number)
      ? html`<div key=${number} data-part=${number}>${lines.map(drawLine)}</div>`
      : html`<div key=${number} data-part=${number} style=${{ height: `${height}px` }} />`;
  return html`<div class="scroll pages" ref=${box}>${parts.map(drawPart)}</div>`;
}

export const TranscriptPage = ({ space, state: reader }) => html`
  <div class="toolbar">
    <${Search} reader=${reader} />
    <p class="legend">
      <span class="sample suggested">Model</span><span class="sample">Person</span>
    </p>
    <${LanguageButton} space=${space} />
  </div>
  <${Parts} space=${space} reader=${reader} />
  ${reader.sign && html`<${Inspector} space=${space} reader=${reader} />`}`;
