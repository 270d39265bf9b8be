// The map of signing space: where each signer has put each referent, at the player's time.
// It is drawn as the camera sees the signer, so that it matches the video above it.

import { countUpTo } from "../data/transcript.js";
import { classes, html, useMemo, useReading, useSize } from "../ui/html.js";
import { facts, signerName } from "../ui/text.js";
import { Badge, colourOf } from "../work/lines.js";

const REMEMBERED_POINTS = 30;
const SHOWN = 6;
const SAME_PLACE = 0.15; // shoulder widths: a newer referent takes over an older one's locus
const [WIDTH, HEIGHT, DROP] = [3.2, 2.1, 0.1]; // of the map, and how far its middle is below the neck
const [BADGE_WIDTH, BADGE_HEIGHT] = [28, 22]; // pixels that a badge of two digits needs
const LETTER_PLACES = [
  [1, -0.2],
  [-1, -0.2],
  [0.7, 0.5],
  [-0.7, 0.5],
  [0.6, -0.8],
  [-0.6, -0.8],
];
const FIGURE =
  "M-.62 3V.2q0-.26 .26-.28L-.12-.12v-.16a.25 .3 0 1 1 .24 0v.16l.24 .04q.26 .02 .26 .28V3z";

const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** Measured from the pose or, where the gloss only names a locus, a place that stands for it. */
function placeOf({ place, locus }) {
  return place ?? (locus ? LETTER_PLACES[(locus.codePointAt(0) + 3) % LETTER_PLACES.length] : null);
}

/** The latest point to each referent, newest first. */
function lociOf(view, points) {
  const loci = [];
  for (const point of points.toReversed()) {
    const [entity, place] = [view.entityOf(point), placeOf(point)];
    const isNear = ({ place: other }) =>
      place && other && Math.hypot(place[0] - other[0], place[1] - other[1]) < SAME_PLACE;
    const isStale = loci.some(
      (locus) => locus.entity && (locus.entity === entity || isNear(locus)),
    );
    if (!isStale && (entity || !loci.length))
      loci.push({ point, entity, place, isLatest: !loci.length });
  }
  return loci.slice(0, SHOWN);
}

/** Pixels from the map's middle. A badge that would cover a newer one moves to the nearest gap. */
function spread(loci, { width, height }) {
  const scale = Math.min(width / WIDTH, height / HEIGHT);
  const inside = ([x, y]) => [
    clamp(x, (width - BADGE_WIDTH) / 2),
    clamp(y, (height - BADGE_HEIGHT) / 2),
  ];
  const steps = [0, -0.5, 0.5, -1, 1, -2, 2];
  const shifts = steps
    .flatMap((x) => steps.map((y) => [x * BADGE_WIDTH, y * BADGE_HEIGHT]))
    .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
  const spots = [];
  const isFree = ([x, y]) =>
    spots.every(
      (spot) => Math.abs(spot[0] - x) >= BADGE_WIDTH || Math.abs(spot[1] - y) >= BADGE_HEIGHT,
    );
  for (const { place } of loci) {
    const [x, y] = inside([-place[0] * scale, -(place[1] + DROP) * scale]);
    spots.push(shifts.map(([dx, dy]) => inside([x + dx, y + dy])).find(isFree) ?? [x, y]);
  }
  return spots;
}

function Plane({ loci }) {
  const [box, size] = useSize();
  const spot = ([x, y], n) => html`
    <span class=${classes("spot", { latest: loci[n].isLatest })} data-colour=${colourOf(loci[n].entity)}
      style=${{ left: `calc(50% + ${x}px)`, top: `calc(50% + ${y}px)` }}>
      ${loci[n].entity ? html`<${Badge} entity=${loci[n].entity} />` : html`<span class="badge">?</span>`}
    </span>`;
  return html`
    <div class="plane" aria-hidden="true" ref=${box}>
      <svg viewBox="${-WIDTH / 2} ${DROP - HEIGHT / 2} ${WIDTH} ${HEIGHT}">
        <path class="figure" d=${FIGURE} />
      </svg>
      ${size.width > 0 && spread(loci, size).map(spot)}
    </div>`;
}

function Locus({ space, locus: { point, entity, place, isLatest } }) {
  const name = `${point.locus ? `${point.locus}: ` : ""}${entity?.title ?? "?"}`;
  const side = (x) =>
    Math.abs(x) < 0.2 ? "in the middle" : `on the signer's ${x > 0 ? "right" : "left"}`;
  return html`
    <button type="button" class="locus" title=${point.place ? `${name}, ${side(place[0])}` : name}
      data-colour=${colourOf(entity)} aria-current=${isLatest} onClick=${() => space.state.goTo(point)}>
      <${Badge} entity=${entity} /><span class="clip">${name}</span>
    </button>`;
}

function SignerMap({ space, signer }) {
  const { transcript, player, view } = space;
  const { points, isTimed } = useMemo(() => {
    const own = transcript.points.filter(
      (point) => point.signer === signer && point.person !== 1 && point.person !== 2,
    );
    const isTimed = own.every((point) => point.start != null);
    return { isTimed, points: isTimed ? own.sort((a, b) => a.start - b.start) : own };
  }, []);
  const made = useReading(player, () =>
    isTimed
      ? countUpTo(points, player.time, (point) => point.start)
      : countUpTo(points, player.sign?.at ?? -1, (point) => point.at),
  );
  const loci = lociOf(view, points.slice(Math.max(0, made - REMEMBERED_POINTS), made));
  const placed = loci.filter((locus) => locus.place);
  let remark = placed.some((locus) => !locus.point.place) && "placed by letter";
  if (!placed.length) remark = loci.length || !transcript.hasLoci ? "no pose" : "no loci yet";
  return html`
    <figure class="map">
      <figcaption class="clip">${facts(signerName(signer), remark)}</figcaption>
      ${transcript.hasLoci && html`<${Plane} loci=${placed} />`}
      <div class="loci">${loci.map((locus) => html`<${Locus} space=${space} locus=${locus} />`)}</div>
    </figure>`;
}

export const Maps = ({ space }) => html`
  <div class="maps">
    ${space.transcript.active.map((signer) => html`<${SignerMap} space=${space} signer=${signer} />`)}
  </div>`;
