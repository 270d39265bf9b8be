// The clock that videos, pose, timeline, map and glosses all follow.

import { Store } from "../ui/html.js";
import { makeCameras } from "./camera.js";

const SPEEDS = [1, 0.5, 0.25];
const MARGIN_MS = 200; // shown before and after a sign, so that its movement can be seen
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

export class Player extends Store {
  time = 0;
  playing = false;
  looping = false;
  speed = 1;
  showsPose = true;
  sign = null;
  #stretch = null; // {from, to, rest}: what is being played, and where to stop afterwards
  #frame = 0;

  constructor(transcript) {
    super();
    this.duration = transcript.lines.reduce(
      (most, line) => Math.max(most, line.end ?? 0, line.signs.at(-1)?.end ?? 0),
      0,
    );
    this.cameras = makeCameras(this, transcript);
  }

  get keys() {
    return [
      ["P", "Play or pause", () => this.toggle()],
      ["W", "Play the whole utterance", () => this.playUtterance()],
      ["L", "Loop", () => this.toggleLoop()],
      ["D", "Slow down", () => this.slower()],
      [", .", "One frame back or on", (key) => this.step(key === "," ? -1 : 1)],
    ];
  }

  get isRunningFree() {
    return this.playing && !this.#stretch;
  }

  seek(time) {
    this.time = Math.max(0, Math.min(time, this.duration + MARGIN_MS));
    this.#tell(true);
  }

  /** Play a sign and come to rest in the middle of it. */
  playSign(sign, play = !prefersStillness.matches) {
    this.sign = sign;
    if (sign.start == null) return this.#tell(false);
    const rest = (sign.start + sign.end) / 2;
    if (play || (this.looping && this.playing))
      return this.#play({ from: sign.start - MARGIN_MS, to: sign.end + MARGIN_MS, rest });
    this.pause();
    this.seek(rest);
  }

  playUtterance(sign = this.sign) {
    const line = sign?.line;
    this.sign = sign;
    if (line?.start != null)
      this.#play({
        from: line.start,
        to: line.end ?? line.start,
        rest: this.sign.start ?? line.start,
      });
  }

  toggle() {
    if (this.playing) this.pause();
    else if (this.looping && this.sign) this.playSign(this.sign, true);
    else this.#play(null);
  }

  toggleLoop() {
    this.looping = !this.looping;
    if (this.looping && !this.#stretch && this.sign) this.playSign(this.sign, true);
    this.changed();
  }

  slower() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    this.changed();
  }

  /** To the middle of the next (1) or the last (-1) frame of the first recording. */
  step(direction) {
    const camera = this.cameras.find((each) => each.covers(this.time)) ?? this.cameras[0];
    const { start, length } = camera?.frame() ?? { start: 0, length: 40 };
    this.pause();
    this.seek(start + (Math.floor((this.time - start) / length) + direction + 0.5) * length);
  }

  togglePose() {
    this.showsPose = !this.showsPose;
    this.changed();
  }

  close() {
    this.pause();
    for (const camera of this.cameras) camera.close();
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.#stretch = null;
    this.#tell(true);
  }

  #play(stretch) {
    cancelAnimationFrame(this.#frame);
    this.#stretch = stretch;
    this.playing = true;
    this.seek(stretch?.from ?? (this.time < this.duration ? this.time : 0));
    this.#tick(performance.now());
  }

  /** A video keeps the time where there is one, so that glosses never run ahead of it. */
  #tick(before) {
    this.#frame = requestAnimationFrame(() => {
      const now = performance.now();
      const leader = this.cameras.find((camera) => camera.covers(this.time));
      this.time = leader ? leader.time : this.time + (now - before) * this.speed;
      const stretch = this.#stretch;
      if (this.time < Math.min(stretch?.to ?? Infinity, this.duration + MARGIN_MS))
        this.#tell(false);
      else if (stretch && this.looping) this.seek(stretch.from);
      else {
        this.time = stretch?.rest ?? this.duration;
        return this.pause();
      }
      this.#tick(now);
    });
  }

  #tell(jumped) {
    for (const camera of this.cameras) camera.follow(jumped);
    this.changed();
  }
}
