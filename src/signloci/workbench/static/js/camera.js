// A view of one signer or of all: the video, the pose over it or alone, and the gloss being signed.

import { h, iconButton, put, select, signerName } from "./dom.js";
import { Pose, drawPose } from "./pose.js";

const DRIFT_MS = 120;

/** Size a canvas to its box, clear it, and give a pen that draws in CSS pixels. */
export function penFor(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const pixels = [width, height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1])
    [canvas.width, canvas.height] = pixels;
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width, height);
  return { pen, width, height };
}

export class Camera {
  #videoFrameMs = null;
  #isLoaded = false; // until then it stands at its own zero, and must not keep the time
  showsPose = true;

  /** `recordings` are all that could be shown; `first` is the one to begin with, if any. */
  constructor(space, signers, track, recordings, first) {
    const name = signers.length > 1 ? `Signers ${signers.join(", ")}` : signerName(signers[0]);
    Object.assign(this, { signers, player: space.player, transcript: space.transcript });
    this.pose = track && new Pose(track, () => this.draw());
    this.video = h("video", {
      playsinline: true,
      preload: "auto",
      disablepictureinpicture: true,
      "aria-hidden": true,
    });
    this.video.muted = true;
    this.video.addEventListener("loadeddata", () => {
      this.#isLoaded = true;
      this.player.seek(this.player.time);
    });
    this.video.addEventListener("error", () =>
      this.#say(`This browser cannot play ${this.recording.name}.`),
    );
    this.#measureFrames();
    this.canvas = h("canvas", { role: "img", "aria-label": `${name} signing` });
    this.caption = h("p.caption");
    this.message = h("div.message");
    const options = [["", "No video"], ...recordings.map((each, n) => [`${n}`, each.name])];
    const onchange = (event) => this.#show(recordings[event.target.value]);
    const current = first ? `${recordings.indexOf(first)}` : "";
    const picker =
      recordings.length > 1 &&
      select(options, current, { "aria-label": `Video for ${name}`, onchange });
    const enlarge = iconButton(
      "enlarge",
      `Enlarge ${name}`,
      () => enlarge.setAttribute("aria-pressed", this.element.classList.toggle("large")),
      { "aria-pressed": false },
    );
    const top = h("div.top", {}, h("span.name", {}, name), picker, enlarge);
    this.element = h("div.camera", {}, this.video, this.canvas, top, this.message, this.caption);
    new ResizeObserver(() => this.draw()).observe(this.canvas);
    this.#show(first);
  }

  /** Nothing is asked of another server until the person clicks. */
  #show(recording) {
    this.recording = recording;
    this.close();
    const shown = recording?.signer;
    this.element.classList.toggle("own", Boolean(shown) && this.signers.includes(shown));
    this.#say(null);
    if (recording?.local) this.video.src = recording.path;
    else if (recording) {
      const onclick = () => {
        this.#say(null);
        this.video.src = recording.remote;
      };
      this.#say(
        h(
          "button",
          { onclick, title: recording.remote },
          h("span.clip", {}, `Load video from ${new URL(recording.remote).host}`),
        ),
      );
    }
    this.draw();
  }

  #say(content) {
    put(this.message, content).hidden = !content;
  }

  close() {
    this.video.removeAttribute("src");
    this.video.load();
    this.#isLoaded = false;
    this.#videoFrameMs = null;
  }

  /** Browsers do not tell a video's frame rate: take the least gap between two frames shown. */
  #measureFrames(before) {
    this.video.requestVideoFrameCallback?.((_, { mediaTime }) => {
      const gap = 1000 * Math.abs(mediaTime - before);
      if (gap > 4 && gap < 101) this.#videoFrameMs = Math.min(this.#videoFrameMs ?? gap, gap);
      this.#measureFrames(mediaTime);
    });
  }

  get hasVideo() {
    return this.#isLoaded && !this.video.error;
  }

  get origin() {
    return this.hasVideo ? this.recording.origin : (this.pose?.track.origin_ms ?? 0);
  }

  get frameMs() {
    return this.#videoFrameMs ?? 1000 / (this.pose?.track.fps ?? 25);
  }

  get time() {
    return 1000 * this.video.currentTime - this.origin;
  }

  covers(time) {
    const own = time + this.origin;
    return this.hasVideo && own >= 0 && own < 1000 * this.video.duration - 1;
  }

  follow(jumped) {
    const { video, player } = this;
    const runs = player.playing && this.covers(player.time);
    if (this.hasVideo) {
      const adrift = runs && !video.seeking && Math.abs(this.time - player.time) > DRIFT_MS;
      if (!runs) video.pause();
      if (jumped || adrift) video.currentTime = Math.max(0, player.time + this.origin) / 1000;
      if (video.playbackRate !== player.speed) video.playbackRate = player.speed;
      if (runs && video.paused) video.play().catch(() => {});
    }
  }

  draw() {
    const { time } = this.player;
    const glosses = this.signers
      .flatMap((signer) => this.transcript.during(signer, time, time))
      .map((sign) => sign.gloss)
      .join("  ·  ");
    if (glosses !== this.caption.textContent) this.caption.textContent = glosses;
    if (!this.pose) return;
    const { pen, width, height } = penFor(this.canvas);
    const frame = (this.showsPose || !this.hasVideo) && this.pose.at(time);
    const { body, track } = this.pose;
    if (!frame || !body) return;
    if (this.hasVideo) {
      const { videoWidth, videoHeight } = this.video;
      const fit = getComputedStyle(this.video).objectFit === "cover" ? Math.max : Math.min;
      const scale = fit(width / videoWidth, height / videoHeight);
      pen.translate((width - scale * videoWidth) / 2, (height - scale * videoHeight) / 2);
      pen.scale(
        (scale * videoWidth) / (track.width || videoWidth),
        (scale * videoHeight) / (track.height || videoHeight),
      );
    } else {
      const scale = Math.min(width / 3.1, height / 2.7) / body.width;
      pen.translate(width / 2 - scale * body.x, 0.41 * height - scale * body.y);
      pen.scale(scale, scale);
    }
    drawPose(pen, frame, body.width, this.hasVideo);
  }
}
