// A view of one signer or of all: which recording it shows, and keeping that at the player's time.

import { signerName } from "../ui/text.js";
import { Pose } from "./pose.js";

const DRIFT_MS = 120;
const RETRY_MS = 2000;
const USUAL_FPS = 25;

export const isPlayable = (video) => video.local || URL.canParse(video.remote);

/**
 * A view for each signer with a video or pose. Videos that name no signer are dealt in order,
 * but if there is only one, it shows them all.
 */
export function makeCameras(player, { id, videos, tracks, signers, active }) {
  const recordings = videos
    .map((video, n) => ({ origin: 0, ...video, path: `/api/transcripts/${id}/videos/${n}` }))
    .filter(isPlayable)
    .sort((a, b) => Boolean(b.local) - Boolean(a.local));
  const spare = recordings.filter((video) => !video.signer || !signers.includes(video.signer));
  if (recordings.length === 1 && spare.length === 1 && !tracks.length && active.length > 1)
    return [new Camera(player, active, undefined, recordings, spare[0])];
  return signers.flatMap((signer) => {
    const track = tracks.find((each) => (each.signer ?? "") === signer);
    const own = recordings.find((each) => signer && each.signer === signer);
    const video = own ?? (active.includes(signer) ? spare.shift() : undefined);
    return video || track ? [new Camera(player, [signer], track, recordings, video)] : [];
  });
}

/** {start, length} in the video's own milliseconds of the frame that it shows, if the browser says. */
function shownFrame(video) {
  try {
    const frame = new VideoFrame(video);
    const { timestamp, duration } = frame;
    frame.close();
    return duration ? { start: timestamp / 1000, length: duration / 1000 } : null;
  } catch {
    return null;
  }
}

class Camera {
  #isLoaded = false; // until then it stands at its own zero, and must not keep the time
  #frame = null; // the last that the browser told of
  #failures = 0; // in a row, with the server there
  #retry;
  video = null; // the element, once it is on the page
  source = null; // nothing is asked of another server until the person clicks
  problem = "";

  /** `recordings` are all that could be shown; `first` is the one to begin with, if any. */
  constructor(player, signers, track, recordings, first) {
    Object.assign(this, { player, signers, recordings });
    this.name = signers.length > 1 ? `Signers ${signers.join(", ")}` : signerName(signers[0]);
    this.pose = track && new Pose({ origin_ms: 0, ...track }, () => player.changed());
    this.show(first);
  }

  show(recording) {
    this.close();
    this.recording = recording;
    this.#failures = 0;
    this.#frame = null;
    this.#setSource(recording?.local ? recording.path : null);
  }

  load() {
    this.#setSource(this.recording.local ? this.recording.path : this.recording.remote);
  }

  #setSource(source) {
    Object.assign(this, { source, problem: "" });
    this.#isLoaded = false;
    if (source) this.video?.setAttribute("src", source);
    this.player.changed();
  }

  attach = (video) => {
    this.video = video;
    if (video && this.source) video.src = this.source;
  };

  close() {
    clearTimeout(this.#retry);
    this.source = null;
    this.video?.removeAttribute("src");
    this.video?.load();
  }

  loaded() {
    this.#isLoaded = true;
    this.#failures = 0;
    this.#frame = shownFrame(this.video);
    this.problem = "";
    this.player.seek(this.player.time);
  }

  /** A browser gives the same error for a lost server, a missing file and a strange format. */
  async failed() {
    const { source, recording, video } = this;
    if (!source) return;
    const unplayable = `This browser cannot play ${recording.name}. Convert it to MP4 (H.264).`;
    if (!recording.local) {
      const missing = `${new URL(source).host} did not send ${recording.name}. It may have moved.`;
      return this.#say(/DEMUXER|DECODE/.test(video.error?.message) ? unplayable : missing);
    }
    const reply = await fetch(source, { method: "HEAD" }).catch(() => null);
    if (source !== this.source) return;
    if (reply?.status === 404) return this.#say(`${recording.name} is no longer in its folder.`);
    if (reply?.ok && ++this.#failures > 1) return this.#say(unplayable);
    if (!reply?.ok) this.#say("The workbench cannot be reached. The video comes back with it.");
    this.#retry = setTimeout(
      () => this.video?.setAttribute("src", source),
      reply?.ok ? 0 : RETRY_MS,
    );
    this.#isLoaded = false;
  }

  #say(problem) {
    this.problem = problem;
    this.player.changed();
  }

  get hasVideo() {
    return Boolean(this.video) && this.#isLoaded && !this.video.error;
  }

  get time() {
    return 1000 * this.video.currentTime - this.recording.origin;
  }

  covers(time) {
    if (!this.hasVideo) return false;
    const own = time + this.recording.origin;
    return own >= 0 && own < 1000 * this.video.duration - 1;
  }

  /** Where a frame begins, in the transcript's time, and how long each lasts. */
  frame() {
    if (!this.hasVideo) {
      const { fps = USUAL_FPS, origin_ms: origin = 0 } = this.pose?.track ?? {};
      return { start: -origin, length: 1000 / fps };
    }
    if (!this.video.seeking) this.#frame = shownFrame(this.video) ?? this.#frame;
    const { fps, origin } = this.recording;
    const length = fps ? 1000 / fps : this.#frame?.length;
    return {
      start: (this.#frame?.start ?? 0) - origin,
      length: length ?? 1000 / (this.pose?.track.fps ?? USUAL_FPS),
    };
  }

  follow(jumped) {
    if (!this.hasVideo) return;
    const { video, player } = this;
    const runs = player.playing && this.covers(player.time);
    const adrift = runs && !video.seeking && Math.abs(this.time - player.time) > DRIFT_MS;
    if (!runs) video.pause();
    if (jumped || adrift)
      video.currentTime = Math.max(0, player.time + this.recording.origin) / 1000;
    if (video.playbackRate !== player.speed) video.playbackRate = player.speed;
    if (runs && video.paused) video.play().catch(() => {});
  }
}
