// A few seconds of timed glosses, a lane for each signer, moving under the playhead.

import { penFor } from "./camera.js";
import { h, keepFocus } from "./dom.js";

const WINDOW_MS = 2400;
const LANE = 28;

export class Timeline {
  #boxes = [];

  constructor(space) {
    Object.assign(this, { transcript: space.transcript, player: space.player });
    this.signers = [...this.transcript.timed]
      .filter(([, signs]) => signs.length)
      .map(([signer]) => signer);
    const onclick = ({ offsetX: x, offsetY: y }) => {
      const box = this.#boxes.findLast(
        (each) =>
          x >= each.left &&
          x <= Math.max(each.right, each.end) &&
          y >= each.top &&
          y <= each.bottom,
      );
      if (box) space.view.goTo(box.sign);
    };
    const style = { height: `${this.signers.length * LANE + 6}px` };
    this.element = h("canvas.timeline", {
      role: "img",
      "aria-label": "The glosses around the current time",
      style,
      onclick,
      onmousedown: keepFocus,
    });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  draw() {
    const { pen, width, height } = penFor(this.element);
    const style = getComputedStyle(this.element);
    const colour = (name) => style.getPropertyValue(name);
    const from = this.player.time - WINDOW_MS / 2;
    const x = (time) => ((time - from) * width) / WINDOW_MS;
    Object.assign(pen, { font: `500 11px ${style.fontFamily}`, textBaseline: "middle" });
    this.#boxes = this.signers.flatMap((signer, lane) =>
      this.transcript.during(signer, from - 500, from + WINDOW_MS).map((sign, n, signs) => {
        // A gloss may run on past its sign's end, as far as the next one's start.
        const right = signs[n + 1] ? x(signs[n + 1].start) - 3 : width;
        const isSecondHand = signs.slice(0, n).some((each) => each.end - 40 > sign.start);
        return {
          sign,
          isSecondHand,
          left: x(sign.start),
          end: x(sign.end),
          right,
          top: 3 + lane * LANE,
          bottom: 3 + (lane + 1) * LANE,
        };
      }),
    );
    pen.fillStyle = colour("--accent-soft");
    pen.fillRect(width / 2 - 6, 0, 12, height);
    pen.fillStyle = colour("--accent");
    pen.fillRect(width / 2 - 0.5, 0, 1, height);
    for (const box of this.#boxes) this.#drawBox(pen, box, colour);
    this.signers.forEach((signer, lane) => {
      pen.fillStyle = colour("--surface");
      pen.fillRect(0, 3 + lane * LANE, 24, LANE);
      pen.fillStyle = colour("--muted");
      pen.fillText(this.transcript.initials(signer), 4, 3 + (lane + 0.5) * LANE);
    });
  }

  #drawBox(pen, { sign, isSecondHand, left, end, right, top }, colour) {
    const chain = this.transcript.chainOf(sign);
    const isNow = sign.start <= this.player.time && this.player.time < sign.end;
    pen.beginPath();
    pen.roundRect(left, top + (isSecondHand ? 22 : 16), Math.max(end - left - 1, 3), 5, 2.5);
    pen.fillStyle = chain
      ? `oklch(${colour("--tone")} ${colour(`--hue-${chain.colour}`)})`
      : colour("--edge");
    pen.fill();
    pen.save();
    pen.beginPath();
    pen.rect(left, top, Math.max(right - left, 0), LANE);
    pen.clip();
    pen.fillStyle = colour(isNow ? "--ink" : "--muted");
    pen.fillText(sign.gloss, left, top + 9);
    pen.restore();
  }
}
