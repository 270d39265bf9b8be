// One camera on the page: the video, the pose over it or alone, and the gloss being signed.

import { IconButton, Select } from "../ui/controls.js";
import { classes, html } from "../ui/html.js";
import { Canvas } from "./canvas.js";
import { drawPose } from "./pose.js";

function paintPose(camera, pen, width, height) {
  const { pose, player, video } = camera;
  const isOverVideo = camera.covers(player.time);
  const frame = (player.showsPose || !isOverVideo) && pose.at(player.time);
  const { body, track } = pose;
  if (!frame || !body) return;
  if (isOverVideo) {
    const { videoWidth, videoHeight } = video;
    const fit = getComputedStyle(video).objectFit === "cover" ? Math.max : Math.min;
    const scale = fit(width / videoWidth, height / videoHeight);
    pen.translate((width - scale * videoWidth) / 2, (height - scale * videoHeight) / 2);
    pen.scale(
      (scale * videoWidth) / (track.width || videoWidth),
      (scale * videoHeight) / (track.height || videoHeight),
    );
  } else {
    // The figure's arms reach 3.1 shoulder widths across, and it is 2.7 high.
    const scale = Math.min(width / 3.1, height / 2.7) / body.width;
    pen.translate(width / 2 - scale * body.x, 0.41 * height - scale * body.y);
    pen.scale(scale, scale);
  }
  drawPose(pen, frame, body.width, isOverVideo);
}

function Message({ camera, isOutside }) {
  const { recording, source, problem, player } = camera;
  const load = (label) => html`
    <button title=${recording.remote} onClick=${() => camera.load()}>
      <span class="clip">${label}</span>
    </button>`;
  if (problem)
    return html`<div class="message"><p role="status">${problem}</p>${load("Try again")}</div>`;
  if (recording && !recording.local && !source)
    return html`<div class="message">${load(`Load video from ${new URL(recording.remote).host}`)}</div>`;
  if (!isOutside) return null;
  const text = player.time + recording.origin < 0 ? "begins after" : "ends before";
  return html`<div class="message"><p>The video ${text} this time.</p></div>`;
}

export function Screen({ space, camera, isLarge, onEnlarge }) {
  const { name, signers, recording, recordings, pose, player } = camera;
  const glosses = space.playing.filter((sign) => signers.includes(sign.signer));
  const isOutside = camera.hasVideo && !camera.covers(player.time);
  const options = [["-1", "No video"], ...recordings.map((each, n) => [`${n}`, each.name])];
  const looks = {
    large: isLarge,
    chosen: signers.includes(player.sign?.signer),
    own: recording?.signer && signers.includes(recording.signer),
    outside: isOutside,
  };
  return html`
    <div class=${classes("camera", looks)}>
      <video ref=${camera.attach} muted playsinline preload="auto" disablepictureinpicture
        aria-hidden="true" tabindex="-1" onLoadedData=${() => camera.loaded()}
        onError=${() => camera.failed()} />
      ${
        pose &&
        html`<${Canvas} aria-label="${name} signing" paint=${(...all) => paintPose(camera, ...all)} />`
      }
      <div class="top">
        <span class="name">${name}</span>
        ${
          recordings.length > 1 &&
          html`<${Select} aria-label="Video for ${name}" options=${options}
          value=${`${recordings.indexOf(recording)}`} onChoose=${(n) => camera.show(recordings[n])} />`
        }
        <${IconButton} icon="enlarge" label="Enlarge ${name}" aria-pressed=${isLarge}
          onClick=${onEnlarge} />
      </div>
      <div class="foot">
        <p class="caption">${glosses.map((sign) => sign.gloss).join("  ·  ")}</p>
        <${Message} camera=${camera} isOutside=${isOutside} />
      </div>
    </div>`;
}
