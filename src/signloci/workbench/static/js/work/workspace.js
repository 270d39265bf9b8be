// An open transcript: one of its pages, the stage beside it, and the keyboard.

import { addressOf } from "../data/address.js";
import { PointList } from "../points/list.js";
import { Points } from "../points/points.js";
import { TranscriptPage } from "../reader/page.js";
import { Stage } from "../stage/stage.js";
import { IconButton } from "../ui/controls.js";
import { isAsking } from "../ui/dialogs.js";
import { html, useLayoutEffect, useStore } from "../ui/html.js";
import { handleKey, showKeys } from "../ui/keys.js";
import { Compare } from "./compare.js";
import { Conflicts } from "./conflicts.js";
import { showCursor } from "./lines.js";
import { Translations } from "./translations.js";

const PAGES = {
  points: Points,
  list: PointList,
  transcript: TranscriptPage,
  translations: Translations,
  conflicts: Conflicts,
  compare: Compare,
};

export function workTabs({ space, mayCompare }) {
  const { view, page, transcript } = space;
  const conflicts = view.conflicts.length;
  const labels = {
    points: "Points",
    list: "List",
    transcript: "Transcript",
    translations: (view.drafts.size > 0 || page === "translations") && "Translations",
    conflicts: conflicts ? `Conflicts (${conflicts})` : page === "conflicts" && "Conflicts",
    compare: mayCompare && "Compare",
  };
  return Object.entries(labels)
    .filter(([, label]) => label)
    .map(([name, label]) => ({
      label,
      address: addressOf(transcript.id, name),
      isCurrent: name === page,
    }));
}

export function Tools({ space }) {
  const step = (direction, label) => html`
    <${IconButton} icon=${direction} label=${label} onClick=${() => space.step(direction)}
      disabled=${!space.view.history[direction].length} />`;
  return html`
    ${step("undo", "Undo")}${step("redo", "Redo")}
    <${IconButton} icon="keys" label="Keyboard" onClick=${() => showKeys(space.keys)} />`;
}

/** For shortcuts. After a control is used with the mouse, the keys go back to the glosses. */
function listen(space) {
  const listening = new AbortController();
  const on = (type, action, capture) =>
    document.addEventListener(type, action, { signal: listening.signal, capture });
  let isPointing = false;
  const giveBack = (controls) => (event) => {
    if (isPointing && !isAsking() && event.target.closest(controls)) space.refocus();
  };
  on("pointerdown", () => (isPointing = true), true);
  on("keydown", () => (isPointing = false), true);
  on("click", giveBack("button:not(.sign), a"), true);
  on("change", giveBack("select, [type=range], [type=checkbox]"));
  on("keydown", (event) => space.app.isSwitching || handleKey(event, space.keys));
  // Zooming moves the glosses.
  const keepInView = () => {
    document.querySelector(".context .current")?.scrollIntoView({ block: "nearest" });
    showCursor({ focus: false });
  };
  addEventListener("resize", keepInView, { signal: listening.signal });
  return () => listening.abort();
}

export function Workspace({ space }) {
  useStore(space);
  useLayoutEffect(() => listen(space), []);
  useLayoutEffect(() => {
    const { activeElement, body } = document;
    if (activeElement === body || activeElement.disabled) space.refocus();
  });
  return html`
    <main class="workspace">
      <div class="view"><${PAGES[space.page]} space=${space} state=${space.state} /></div>
      <${Stage} space=${space} />
    </main>`;
}
