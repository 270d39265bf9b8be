// The right of the page: the signers, the controls, the timeline, and the map or the chains.

import { Camera } from "./camera.js";
import { chainPanel } from "./chains.js";
import { clock, h, icon, iconButton, keepFocus, put } from "./dom.js";
import { LociMap } from "./loci.js";
import { Timeline } from "./timeline.js";

const isPlayable = (video) => video.local || URL.canParse(video.remote);

/**
 * A view for each signer with a video or pose. Videos that name no signer are dealt in order,
 * but if there is only one, it shows them all.
 */
function makeCameras(space, { videos, tracks }) {
  const { signers } = space.transcript;
  const recordings = videos
    .map((video, n) => ({ ...video, path: `/api/transcripts/${space.id}/videos/${n}` }))
    .filter(isPlayable)
    .sort((a, b) => b.local - a.local);
  const spare = recordings.filter((video) => !signers.includes(video.signer) || !video.signer);
  const { active } = space.transcript;
  if (recordings.length === 1 && spare.length === 1 && !tracks.length && active.length > 1)
    return [new Camera(space, active, undefined, recordings, spare[0])];
  return signers.flatMap((signer) => {
    const track = tracks.find((each) => each.signer === signer);
    const own = recordings.find((each) => signer && each.signer === signer);
    const video = own ?? (active.includes(signer) ? spare.shift() : undefined);
    return video || track ? [new Camera(space, [signer], track, recordings, video)] : [];
  });
}

function missingNote(videos, hasCameras) {
  const missing = videos.filter((video) => video.named && !isPlayable(video));
  const { name = "a video", playable = name } = missing[0] ?? {};
  const help = [
    `To see ${name} here, `,
    playable === name ? "" : `convert it to ${playable} and `,
    "start signloci with ",
    h("code", {}, "--media FOLDER"),
    ".",
  ];
  if (!hasCameras)
    return h(
      "div.no-video",
      {},
      icon("person"),
      h("strong", {}, "No video or pose"),
      h("p", {}, help),
    );
  return missing.length > 0 && !videos.some(isPlayable) && h("p.muted.small", {}, help);
}

export class Stage {
  #playing = "";
  #isEdited = false;
  #frame = 0;

  constructor(space, data) {
    const { player } = space;
    Object.assign(this, { space, player, timeline: new Timeline(space), map: new LociMap(space) });
    player.cameras = makeCameras(space, data);
    this.chains = chainPanel(space.transcript, (chain) => space.view.chooseChain(chain));
    const cameras = h(
      "div.cameras",
      {},
      player.cameras.map((camera) => camera.element),
    );
    const timed = this.timeline.signers.length > 0;
    const watch = h(
      "section.watch",
      { "aria-label": "Video" },
      cameras,
      missingNote(data.videos, player.cameras.length > 0),
    );
    watch.append(
      Object.assign(this.#controls(), { hidden: !timed }),
      Object.assign(this.timeline.element, { hidden: !timed }),
    );
    this.element = h(
      "aside.stage",
      { "aria-label": "Video and signing space" },
      watch,
      this.#panels(),
    );
    player.addEventListener("time", () => this.#drawSoon());
  }

  get keys() {
    const { player } = this;
    return [
      ["P", "Play or pause", () => player.toggle()],
      ["W", "Play the whole utterance", () => player.playUtterance()],
      ["L", "Loop", () => player.toggleLoop()],
      ["D", "Slow down", () => player.slower()],
      [", .", "One frame back or on", (event) => player.step(event.key === "," ? -1 : 1)],
    ];
  }

  #controls() {
    const { player } = this;
    const play = iconButton("play", "Play", () => player.toggle());
    const loop = iconButton("loop", "Loop", () => player.toggleLoop(), { "aria-pressed": false });
    const speed = h("button.quiet.speed", { title: "Slow down", onclick: () => player.slower() });
    const showMode = () => {
      const label = player.playing ? "Pause" : "Play";
      if (play.title !== label)
        Object.assign(put(play, icon(label.toLowerCase())), { title: label, ariaLabel: label });
      loop.setAttribute("aria-pressed", player.looping);
      Object.assign(speed, {
        textContent: `${player.speed}×`,
        ariaLabel: `Speed ${player.speed}×`,
      });
    };
    player.addEventListener("mode", showMode);
    showMode();
    const oninput = ({ target: { valueAsNumber } }) => {
      player.pause();
      player.seek(valueAsNumber);
    };
    this.slider = h("input", {
      type: "range",
      min: 0,
      max: player.duration,
      step: 100,
      value: 0,
      "aria-label": "Time",
      oninput,
    });
    this.clock = h("span.clock", {}, clock(0, 2));
    const steps = [
      iconButton("earlier", "One frame back", () => player.step(-1)),
      iconButton("later", "One frame on", () => player.step(1)),
    ];
    const utterance = h(
      "button.quiet",
      { title: "Play the whole utterance", onclick: () => player.playUtterance() },
      "Utterance",
    );
    return h(
      "div.controls",
      { onmousedown: keepFocus },
      steps[0],
      play,
      steps[1],
      loop,
      speed,
      utterance,
      this.#poseSwitch(),
      this.slider,
      this.clock,
    );
  }

  #poseSwitch() {
    const overlaid = this.player.cameras.filter((camera) => camera.pose && camera.recording);
    const onclick = () => {
      const shown = !overlaid[0].showsPose;
      for (const camera of overlaid) Object.assign(camera, { showsPose: shown }).draw();
      button.setAttribute("aria-pressed", shown);
    };
    const button = h(
      "button.quiet",
      { "aria-pressed": true, title: "Draw the pose over the video", onclick },
      "Pose",
    );
    return overlaid.length > 0 && button;
  }

  #panels() {
    const panels = { "Signing space": this.map.element, Chains: this.chains.element };
    const body = h("div.panel-body");
    const show = (name) => {
      for (const tab of tabs) tab.setAttribute("aria-pressed", tab.textContent === name);
      put(body, panels[name]);
      this.refresh();
    };
    const tabs = Object.keys(panels).map((name) =>
      h("button.tab", { onclick: () => show(name) }, name),
    );
    show(this.space.transcript.hasLoci ? "Signing space" : "Chains");
    return h(
      "section.panels",
      { "aria-label": "Signing space and chains" },
      h("div.tabs", { onmousedown: keepFocus }, tabs),
      body,
    );
  }

  refresh() {
    this.#isEdited = true;
    this.#drawSoon();
  }

  /** At most once a frame, however many things changed. */
  #drawSoon() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  #draw() {
    this.#frame = 0;
    for (const camera of this.player.cameras) camera.draw();
    this.timeline.draw();
    this.map.draw(this.#isEdited);
    if (this.#isEdited && this.chains.element.parentNode) this.chains.refresh();
    this.#isEdited = false;
    this.#follow();
  }

  #follow() {
    const { time } = this.player;
    const { transcript, view } = this.space;
    this.slider.value = time;
    this.slider.setAttribute("aria-valuetext", clock(time, 1));
    this.clock.textContent = clock(time, 2);
    const signs = transcript.signers.flatMap((signer) => transcript.during(signer, time, time));
    const places = `${signs.map((sign) => sign.at)}`;
    if (places !== this.#playing) view.playing(signs);
    this.#playing = places;
  }

  close() {
    this.player.pause();
    cancelAnimationFrame(this.#frame);
    for (const camera of this.player.cameras) camera.close();
  }
}
