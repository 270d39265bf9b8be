// The map of signing space: where each signer has put each referent, at the player's time.
// It is drawn as the camera sees the signer, so that it matches the video above it.

import { h, put, signerName, svg } from "./dom.js";
import { badge } from "./glosses.js";
import { countUpTo } from "./transcript.js";

const REMEMBERED_POINTS = 30;
const SHOWN = 6;
const SAME_PLACE = 0.15; // shoulder widths: a newer referent takes over an older one's locus
const [WIDTH, HEIGHT, DROP] = [3.2, 2.1, 0.1]; // of the map, and how far its middle is below the neck
const LETTER_PLACES = [
  [1, -0.2],
  [-1, -0.2],
  [0.7, 0.5],
  [-0.7, 0.5],
  [0.6, -0.8],
  [-0.6, -0.8],
];
const FIGURE =
  "M-.62 1.5V.2q0-.26 .26-.28L-.12-.12v-.16a.25 .3 0 1 1 .24 0v.16l.24 .04q.26 .02 .26 .28V1.5z";

const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** Measured from the pose or, where the gloss only names a locus, a place that stands for it. */
function placeOf(point) {
  if (point.place) return point.place;
  return point.locus
    ? LETTER_PLACES[(point.locus.codePointAt(0) + 3) % LETTER_PLACES.length]
    : null;
}

/** The latest point to each referent, newest first. */
function lociOf(transcript, points) {
  const loci = [];
  for (const point of points.toReversed()) {
    const [chain, place] = [transcript.chainOf(point), placeOf(point)];
    const near = (locus) =>
      place &&
      locus.place &&
      Math.hypot(place[0] - locus.place[0], place[1] - locus.place[1]) < SAME_PLACE;
    const isStale = loci.some((locus) => locus.chain && (locus.chain === chain || near(locus)));
    if (!isStale && (chain || !loci.length))
      loci.push({ point, chain, place, isLatest: !loci.length });
  }
  return loci.slice(0, SHOWN);
}

function spot({ place: [x, y], chain, isLatest }) {
  const style = {
    left: `${50 - clamp(x / WIDTH, 0.46) * 100}%`,
    top: `${50 - clamp((y + DROP) / HEIGHT, 0.43) * 100}%`,
  };
  const shown = chain ?? { colour: "", number: "?" };
  return h(
    isLatest ? "span.spot.latest" : "span.spot",
    { style, "data-colour": shown.colour },
    badge(shown),
  );
}

export class LociMap {
  #drawn = "";

  constructor(space) {
    Object.assign(this, { space, transcript: space.transcript, element: h("div.maps") });
    const isThirdPerson = (point) => point.person !== 1 && point.person !== 2;
    this.points = this.transcript.active.map((signer) => {
      const own = this.transcript.points.filter(
        (point) => point.signer === signer && isThirdPerson(point),
      );
      const timed = own.every((point) => point.start != null);
      return { signer, timed, points: timed ? own.sort((a, b) => a.start - b.start) : own };
    });
  }

  /** `force` after an edit; otherwise only when another point has been made. */
  draw(force) {
    const { time, sign } = this.space.player;
    const made = this.points.map(({ points, timed }) =>
      timed
        ? countUpTo(points, time, (point) => point.start)
        : countUpTo(points, sign?.at ?? -1, (point) => point.at),
    );
    if (!force && this.#drawn === `${made}`) return;
    this.#drawn = `${made}`;
    const recent = ({ points }, n) =>
      points.slice(Math.max(0, made[n] - REMEMBERED_POINTS), made[n]);
    put(
      this.element,
      this.points.map((each, n) =>
        this.#map(each.signer, lociOf(this.transcript, recent(each, n))),
      ),
    );
  }

  #label({ point, chain, place, isLatest }) {
    const name = `${point.locus ? `${point.locus}: ` : ""}${chain?.title ?? "?"}`;
    const side =
      point.place &&
      (Math.abs(place[0]) < 0.2
        ? "in the middle"
        : `on the signer's ${place[0] > 0 ? "right" : "left"}`);
    const title = side ? `${name}, ${side}` : name;
    const attributes = {
      title,
      onclick: () => this.space.view.goTo(point),
      "data-colour": chain?.colour ?? "",
      "aria-current": isLatest,
    };
    return h("button.locus", attributes, chain && badge(chain), h("span.clip", {}, name));
  }

  #map(signer, loci) {
    const placed = loci.filter((locus) => locus.place);
    const viewBox = `${-WIDTH / 2} ${DROP - HEIGHT / 2} ${WIDTH} ${HEIGHT}`;
    const figure = svg("svg", { viewBox }, svg("path", { class: "figure", d: FIGURE }));
    let remark = placed.some((locus) => !locus.point.place) && "placed by letter";
    if (!placed.length)
      remark = loci.length || !this.transcript.hasLoci ? "no pose, so no places" : "no loci yet";
    return h(
      "figure.map",
      {},
      h("figcaption", {}, signerName(signer), remark && ` · ${remark}`),
      this.transcript.hasLoci &&
        h("div.plane", { "aria-hidden": true }, figure, placed.toReversed().map(spot)),
      h(
        "div.loci",
        {},
        loci.map((locus) => this.#label(locus)),
      ),
    );
  }
}
