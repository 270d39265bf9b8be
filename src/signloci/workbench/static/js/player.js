// The clock that videos, pose, timeline, map and glosses all follow.

const SPEEDS = [1, 0.5, 0.25];
const MARGIN_MS = 200; // shown before and after a sign, so that its movement can be seen
const prefersStillness = matchMedia("(prefers-reduced-motion: reduce)");

/** Sends "time" when the time moves, and "mode" when playing, looping or the speed changes. */
export class Player extends EventTarget {
  time = 0;
  playing = false;
  looping = false;
  speed = 1;
  cameras = [];
  sign = null;
  #stretch = null; // {from, to, rest}: what is being played, and where to stop afterwards
  #frame = 0;

  constructor(transcript) {
    super();
    this.duration = transcript.lines.reduce(
      (most, line) => Math.max(most, line.end ?? 0, line.signs.at(-1)?.end ?? 0),
      0,
    );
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

  playUtterance() {
    const line = this.sign?.line;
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
    this.dispatchEvent(new Event("mode"));
  }

  slower() {
    this.speed = SPEEDS[(SPEEDS.indexOf(this.speed) + 1) % SPEEDS.length];
    this.dispatchEvent(new Event("mode"));
  }

  /** To the middle of the next (1) or the last (-1) frame of the first recording. */
  step(direction) {
    const { frameMs = 40, origin = 0 } =
      this.cameras.find((camera) => camera.hasVideo) ?? this.cameras[0] ?? {};
    this.pause();
    this.seek((Math.floor((this.time + origin) / frameMs) + direction + 0.5) * frameMs - origin);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.playing = false;
    this.#stretch = null;
    this.#tell(true);
    this.dispatchEvent(new Event("mode"));
  }

  #play(stretch) {
    cancelAnimationFrame(this.#frame);
    this.#stretch = stretch;
    this.playing = true;
    this.seek(stretch?.from ?? (this.time < this.duration ? this.time : 0));
    this.dispatchEvent(new Event("mode"));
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
    this.dispatchEvent(new Event("time"));
  }
}
