// A few seconds of timed glosses, a lane for each signer, moving under the playhead.

import { penFor } from "./camera.js";
import { h } from "./dom.js";

const WINDOW_MS = 3600;
const LANE = 26;

export class Timeline {
  #boxes = [];

  constructor(space) {
    Object.assign(this, { transcript: space.transcript, player: space.player });
    this.signers = [...this.transcript.timed].filter(([, signs]) => signs.length).map(([signer]) => signer);
    const onclick = ({ offsetX: x, offsetY: y }) => {
      const box = this.#boxes.findLast((each) => x >= each.left && x <= each.right && y >= each.top && y <= each.bottom);
      if (box) space.view.goTo(box.sign);
    };
    const style = { height: `${this.signers.length * LANE + 6}px` };
    this.element = h("canvas.timeline", { role: "img", "aria-label": "The glosses around the current time", style, onclick });
    new ResizeObserver(() => this.draw()).observe(this.element);
  }

  draw() {
    const { pen, width, height } = penFor(this.element);
    const style = getComputedStyle(this.element);
    const colour = (name) => style.getPropertyValue(name);
    const from = this.player.time - WINDOW_MS / 2;
    const x = (time) => ((time - from) * width) / WINDOW_MS;
    Object.assign(pen, { font: `500 11px ${style.fontFamily}`, textBaseline: "middle" });
    this.#boxes = this.signers.flatMap((signer, lane) => {
      const signs = this.transcript.during(signer, from, from + WINDOW_MS);
      return signs.map((sign) => {
        // The two hands share the lane where their signs overlap.
        const other = signs.find((each) => each !== sign && each.start < sign.end - 40 && sign.start < each.end - 40);
        const tall = other ? (LANE - 4) / 2 : LANE - 4;
        const top = 5 + lane * LANE + (other && other.at < sign.at ? tall : 0);
        return { sign, left: x(sign.start), right: Math.max(x(sign.end) - 1, x(sign.start) + 3), top, bottom: top + tall };
      });
    });
    for (const box of this.#boxes) this.#drawBox(pen, box, colour);
    pen.fillStyle = colour("--accent");
    pen.fillRect(width / 2 - 1, 0, 2, height);
    this.signers.forEach((signer, lane) => {
      pen.fillStyle = colour("--surface");
      pen.fillRect(0, 3 + lane * LANE, pen.measureText(signer).width + 12, LANE);
      pen.fillStyle = colour("--muted");
      pen.fillText(signer, 4, 3 + (lane + 0.5) * LANE);
    });
  }

  #drawBox(pen, { sign, left, right, top, bottom }, colour) {
    const chain = this.transcript.chainOf(sign);
    pen.save();
    pen.beginPath();
    pen.roundRect(left, top, right - left, bottom - top, 4);
    pen.fillStyle = chain ? `oklch(${colour("--tint")} ${colour(`--hue-${chain.colour}`)})` : colour("--sunken");
    pen.fill();
    pen.strokeStyle = colour(sign === this.player.sign ? "--ink" : "--line");
    pen.stroke();
    pen.clip();
    pen.fillStyle = colour("--ink");
    pen.fillText(sign.gloss, left + 4, (top + bottom) / 2 + 0.5);
    pen.restore();
  }
}
