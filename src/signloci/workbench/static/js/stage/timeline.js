// A few seconds of timed glosses, a lane for each signer, moving under the playhead.

import { html } from "../ui/html.js";
import { colourOf } from "../work/lines.js";
import { Canvas } from "./canvas.js";

const WINDOW_MS = 2400;
const LANE = 28;

function boxesOf({ transcript, player }, signers, width) {
  const from = player.time - WINDOW_MS / 2;
  const x = (time) => ((time - from) * width) / WINDOW_MS;
  return signers.flatMap((signer, lane) =>
    transcript.during(signer, from - 500, from + WINDOW_MS).map((sign, n, signs) => ({
      sign,
      isSecondHand: signs.slice(0, n).some((each) => each.end - 40 > sign.start),
      left: x(sign.start),
      end: x(sign.end),
      // A gloss may run on past its sign's end, as far as the next one's start.
      right: signs[n + 1] ? x(signs[n + 1].start) - 3 : width,
      top: 3 + lane * LANE,
    })),
  );
}

function paintBox(pen, space, { sign, isSecondHand, left, end, right, top }, colour) {
  const entity = space.view.entityOf(sign);
  pen.beginPath();
  pen.roundRect(left, top + (isSecondHand ? 22 : 16), Math.max(end - left - 1, 3), 5, 2.5);
  pen.fillStyle = entity
    ? `oklch(${colour("--tone")} ${colour(`--hue-${colourOf(entity)}`)})`
    : colour("--edge");
  pen.fill();
  pen.save();
  pen.beginPath();
  pen.rect(left, top, Math.max(right - left, 0), LANE);
  pen.clip();
  pen.fillStyle = colour(space.playing.includes(sign) ? "--ink" : "--muted");
  pen.fillText(sign.gloss, left, top + 9);
  pen.restore();
}

function paint(space, signers, pen, width, height) {
  const style = getComputedStyle(pen.canvas);
  const colour = (name) => style.getPropertyValue(name);
  const fill = (name, ...box) => Object.assign(pen, { fillStyle: colour(name) }).fillRect(...box);
  Object.assign(pen, { font: `500 11px ${style.fontFamily}`, textBaseline: "middle" });
  fill("--accent-soft", width / 2 - 6, 0, 12, height);
  fill("--accent", width / 2 - 0.5, 0, 1, height);
  for (const box of boxesOf(space, signers, width)) paintBox(pen, space, box, colour);
  fill("--surface", 0, 0, 24, height);
  pen.fillStyle = colour("--muted");
  signers.forEach((signer, lane) =>
    pen.fillText(space.transcript.initials(signer), 4, 3 + (lane + 0.5) * LANE),
  );
}

export function Timeline({ space, signers }) {
  const onClick = ({ offsetX: x, offsetY: y, target }) => {
    const box = boxesOf(space, signers, target.clientWidth).findLast(
      ({ left, right, end, top }) =>
        x >= left && x <= Math.max(right, end) && y >= top && y <= top + LANE,
    );
    if (box) space.state.goTo(box.sign);
  };
  return html`
    <${Canvas} class="timeline" aria-label="The glosses around the current time"
      style=${{ height: `${signers.length * LANE + 6}px` }} onClick=${onClick}
      paint=${(...all) => paint(space, signers, ...all)} />`;
}
