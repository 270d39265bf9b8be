// A signer's pose: fetched a part at a time, and drawn as a figure or over the video.

import { get } from "../data/api.js";

const PART_FRAMES = 250;
const JOINTS = 49;
const KEPT_PARTS = 12;
const NOSE = 0;
const ARMS = [
  { arm: [1, 2, 3], hand: 7 },
  { arm: [4, 5, 6], hand: 28 },
]; // right, then left
const FINGERS = [1, 5, 9, 13, 17].map((first) => [0, first, first + 1, first + 2, first + 3]);
const INDEX_TIP = 8;

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];

export class Pose {
  #parts = new Map();
  body = null; // {x, y, width} of the shoulders, by which the figure is framed

  constructor(track, onload) {
    Object.assign(this, { track, onload });
  }

  /** The joints at a time, each [x, y] or null. Null if that frame is missing or on its way. */
  at(time) {
    const frame = Math.floor(((time + this.track.origin_ms) * this.track.fps) / 1000);
    if (frame < 0 || frame >= this.track.frames) return null;
    this.#part(Math.min(frame + 50, this.track.frames - 1));
    const points = this.#part(frame);
    return points && joints(points, frame % PART_FRAMES);
  }

  #part(frame) {
    const number = Math.floor(frame / PART_FRAMES);
    if (!this.#parts.has(number)) this.#fetch(number);
    return this.#parts.get(number);
  }

  async #fetch(number) {
    this.#parts.set(number, null);
    if (this.#parts.size > KEPT_PARTS) this.#parts.delete(this.#parts.keys().next().value);
    try {
      const points = new Float32Array(
        await (await get(`/tracks/${this.track.id}/${number}`)).arrayBuffer(),
      );
      this.#parts.set(number, points);
      this.body ??= shoulders(points);
      this.onload();
    } catch {
      setTimeout(() => this.#parts.delete(number), 2000);
    }
  }
}

function joints(points, frame) {
  return Array.from({ length: JOINTS }, (_, joint) => {
    const at = 2 * (frame * JOINTS + joint);
    return Number.isNaN(points[at]) ? null : [points[at], points[at + 1]];
  });
}

function shoulders(points) {
  const frames = Array.from({ length: points.length / (2 * JOINTS) }, (_, frame) =>
    joints(points, frame),
  );
  const seen = frames.map((frame) => [frame[1], frame[4]]).filter(([a, b]) => a && b);
  const middle = (axis) => median(seen.map(([a, b]) => (a[axis] + b[axis]) / 2));
  const width = median(seen.map(([a, b]) => Math.hypot(a[0] - b[0], a[1] - b[1])));
  return width ? { x: middle(0), y: middle(1), width } : null;
}

function stroke(pen, points, width, colour) {
  pen.beginPath();
  points.forEach((point, n) => point && pen[n && points[n - 1] ? "lineTo" : "moveTo"](...point));
  Object.assign(pen, {
    lineWidth: width,
    strokeStyle: colour,
    lineCap: "round",
    lineJoin: "round",
  });
  pen.stroke();
}

function dot(pen, point, radius, colour, tall = 1) {
  if (!point) return;
  pen.beginPath();
  pen.ellipse(...point, radius, radius * tall, 0, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function drawTorso(pen, frame, size) {
  const [right, left, nose] = [frame[1], frame[4], frame[NOSE]];
  if (!right || !left) return;
  const waist = (a, b) => [0.88 * a[0] + 0.12 * b[0], a[1] + 1.9 * size];
  const neck = [(right[0] + left[0]) / 2, (right[1] + left[1]) / 2];
  stroke(pen, [right, left, waist(left, right), waist(right, left), right], 0.2 * size, "#39425a");
  pen.fillStyle = "#39425a";
  pen.fill();
  stroke(pen, [neck, nose], 0.22 * size, "#39425a");
  dot(pen, nose && [nose[0], nose[1] - 0.04 * size], 0.25 * size, "#56618a", 1.22);
}

/** In the pose's own pixels, where `size` is the width of the shoulders. */
export function drawPose(pen, frame, size, overVideo) {
  if (overVideo) stroke(pen, [frame[1], frame[4]], 0.025 * size, "#ffffffb0");
  else drawTorso(pen, frame, size);
  for (const { arm } of ARMS) {
    stroke(
      pen,
      arm.map((joint) => frame[joint]),
      (overVideo ? 0.025 : 0.19) * size,
      overVideo ? "#ffffffb0" : "#6673a3",
    );
  }
  ARMS.forEach(({ hand }, side) => {
    const colour = side ? "#8fe0ff" : "#ffd666";
    for (const finger of FINGERS)
      stroke(
        pen,
        finger.map((joint) => frame[hand + joint]),
        (overVideo ? 0.02 : 0.04) * size,
        colour,
      );
    dot(pen, frame[hand + INDEX_TIP], 0.035 * size, "#ffffff");
  });
}
