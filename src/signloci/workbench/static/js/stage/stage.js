// Beside the glosses: the signers, the controls, the timeline, and the map or the cast.

import { browserStore } from "../data/storage.js";
import { ChooseFiles } from "../home/adding.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html, useState, useStore } from "../ui/html.js";
import { clock } from "../ui/text.js";
import { Cast } from "../work/cast.js";
import { isPlayable } from "./camera.js";
import { Maps } from "./loci.js";
import { Screen } from "./screen.js";
import { Timeline } from "./timeline.js";

const PANELS = { "Signing space": Maps, Cast };

function MissingVideo({ space: { app, transcript, player } }) {
  const { videos } = transcript;
  const missing = videos.find((video) => video.named && !isPlayable(video));
  const { name = "a video", playable = name } = missing ?? {};
  const steps = playable === name ? "drop it" : `convert it to ${playable} and drop that`;
  const help = app.project.owner
    ? `To see ${name} here, ${steps} onto this page.`
    : "The person who runs the workbench can add the video.";
  if (player.cameras.length)
    return missing && !videos.some(isPlayable)
      ? html`<p class="muted small missing">${help}</p>`
      : null;
  return html`
    <div class="no-video">
      <${Icon} name="person" />
      <strong>No video or pose</strong>
      <p>${help}</p>
      ${app.project.owner && html`<${ChooseFiles} app=${app}>Choose video or pose<//>`}
    </div>`;
}

function Controls({ player }) {
  const { playing, looping, speed, time, showsPose } = player;
  const isOverlaid = player.cameras.some((camera) => camera.pose && camera.recording);
  const seek = ({ target: { valueAsNumber } }) => {
    player.pause();
    player.seek(valueAsNumber);
  };
  return html`
    <div class="controls">
      <${IconButton} icon="earlier" label="One frame back" onClick=${() => player.step(-1)} />
      <${IconButton} icon=${playing ? "pause" : "play"} label=${playing ? "Pause" : "Play"}
        onClick=${() => player.toggle()} />
      <${IconButton} icon="later" label="One frame on" onClick=${() => player.step(1)} />
      <${IconButton} icon="loop" label="Loop" aria-pressed=${looping}
        onClick=${() => player.toggleLoop()} />
      <button class="quiet speed" title="Slow down" aria-label="Speed ${speed}×"
        onClick=${() => player.slower()}>${speed}×</button>
      <button class="quiet" title="Play the whole utterance" onClick=${() => player.playUtterance()}>
        Utterance
      </button>
      ${
        isOverlaid &&
        html`<button class="quiet" title="Draw the pose over the video" aria-pressed=${showsPose}
        onClick=${() => player.togglePose()}>Pose</button>`
      }
      <input type="range" min="0" max=${player.duration} step="100" value=${time} aria-label="Time"
        aria-valuetext=${clock(time, 1)} onInput=${seek} />
      <span class="clock">${clock(time, 2)}</span>
    </div>`;
}

function Watch({ space }) {
  const { player, transcript } = space;
  const [large, setLarge] = useState(null);
  useStore(player);
  const timed = transcript.signers.filter((signer) => transcript.timed.get(signer).length);
  const screen = (camera) => html`
    <${Screen} space=${space} camera=${camera} isLarge=${camera === large}
      onEnlarge=${() => setLarge(camera === large ? null : camera)} />`;
  return html`
    <section class="watch" aria-label="Video">
      <div class="cameras">${player.cameras.map(screen)}</div>
      <${MissingVideo} space=${space} />
      ${
        timed.length > 0 &&
        html`<${Controls} player=${player} /><${Timeline} space=${space} signers=${timed} />`
      }
    </section>`;
}

function Panels({ space }) {
  const usual = space.transcript.hasLoci ? (browserStore.get("panel") ?? "Signing space") : "Cast";
  const [shown, setShown] = useState(usual);
  const show = (name) => {
    browserStore.set("panel", name);
    setShown(name);
  };
  const tab = (name) => html`
    <button class="tab" aria-pressed=${name === shown} onClick=${() => show(name)}>${name}</button>`;
  return html`
    <section class="panels" aria-label="Signing space and cast">
      <div class="tabs">${Object.keys(PANELS).map(tab)}</div>
      <div class="panel-body"><${PANELS[shown]} space=${space} /></div>
    </section>`;
}

export const Stage = ({ space }) => html`
  <aside class="stage" aria-label="Video and signing space">
    <${Watch} space=${space} /><${Panels} space=${space} />
  </aside>`;
