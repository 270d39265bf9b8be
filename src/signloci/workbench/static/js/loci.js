// The map of signing space: where each signer has put each referent, at the player's time.
// It is drawn as the camera sees the signer, so that it matches the video above it.

import { h, put, signerName, svg } from "./dom.js";
import { badge } from "./glosses.js";
import { countUpTo } from "./transcript.js";

const REMEMBERED_POINTS = 30;
const SHOWN = 6;
const SAME_PLACE = 0.15; // shoulder widths: a newer referent takes over an older one's locus
const ROW = 15; // a label's height, in hundredths of the map's
const LETTER_PLACES = [[1, -0.2], [-1, -0.2], [0.7, 0.5], [-0.7, 0.5], [0.6, -0.8], [-0.6, -0.8]];
const FIGURE = "M-.62 1.5V.2q0-.26 .26-.28L-.12-.12v-.16a.25 .3 0 1 1 .24 0v.16l.24 .04q.26 .02 .26 .28V1.5z";

const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** Measured from the pose or, where the gloss only names a locus, a place that stands for it. */
function placeOf(point) {
  if (point.place) return point.place;
  return point.locus ? LETTER_PLACES[(point.locus.codePointAt(0) + 3) % LETTER_PLACES.length] : null;
}

/** The latest point to each referent, newest first. */
function lociOf(transcript, points) {
  const loci = [];
  for (const point of points.toReversed()) {
    const [chain, place] = [transcript.chainOf(point), placeOf(point)];
    const near = (locus) => place && locus.place && Math.hypot(place[0] - locus.place[0], place[1] - locus.place[1]) < SAME_PLACE;
    const isStale = loci.some((locus) => locus.chain && (locus.chain === chain || near(locus)));
    if (!isStale && (chain || !loci.length)) loci.push({ point, chain, place, isLatest: !loci.length });
  }
  return loci.slice(0, SHOWN);
}

/** Put each label at the nearer edge, level with its locus if its neighbours leave room. */
function arrange(loci) {
  for (const locus of loci) Object.assign(locus, { x: clamp(-locus.place[0], 1.6), y: clamp(-locus.place[1], 1.15) });
  for (const side of [-1, 1]) {
    const column = loci.filter((locus) => (locus.x < 0 ? -1 : 1) === side).sort((a, b) => a.y - b.y);
    let least = 8;
    column.forEach((locus, n) => {
      const most = 93 - ROW * (column.length - 1 - n);
      Object.assign(locus, { side, row: Math.min(most, Math.max(least, 50 + locus.y / 0.026 - ROW)) });
      least = locus.row + ROW;
    });
  }
}

export class LociMap {
  #drawn = "";

  constructor(space) {
    Object.assign(this, { space, transcript: space.transcript, element: h("div.maps") });
    const isThirdPerson = (point) => point.person !== 1 && point.person !== 2;
    this.points = this.transcript.signers.map((signer) => {
      const own = this.transcript.points.filter((point) => point.signer === signer && isThirdPerson(point));
      const timed = own.every((point) => point.start != null);
      return { signer, timed, points: timed ? own.sort((a, b) => a.start - b.start) : own };
    });
  }

  /** `force` after an edit; otherwise only when another point has been made. */
  draw(force) {
    const { time, sign } = this.space.player;
    const made = this.points.map(({ points, timed }) =>
      timed ? countUpTo(points, time, (point) => point.start) : countUpTo(points, sign?.at ?? -1, (point) => point.at),
    );
    if (!force && this.#drawn === `${made}`) return;
    this.#drawn = `${made}`;
    const recent = ({ points }, n) => points.slice(Math.max(0, made[n] - REMEMBERED_POINTS), made[n]);
    put(this.element, this.points.map((each, n) => this.#map(each.signer, lociOf(this.transcript, recent(each, n)))));
  }

  #label({ point, chain, isLatest }, attributes) {
    const title = `${point.locus ? `${point.locus}: ` : ""}${chain?.title ?? "?"}`;
    const onclick = () => this.space.view.goTo(point);
    const own = { title, onclick, "data-colour": chain?.colour ?? "", "aria-current": isLatest, ...attributes };
    return h("button.locus", own, chain && badge(chain), h("span.clip", {}, title));
  }

  #map(signer, loci) {
    const placed = loci.filter((locus) => locus.place);
    arrange(placed);
    const mark = ({ x, y, side, row, chain, isLatest }) =>
      svg(
        "g",
        { "data-colour": chain?.colour ?? "" },
        svg("path", { class: "leader", d: `M${x} ${y}L${side * 1.4} ${(row - 50) * 0.026}` }),
        isLatest && svg("circle", { class: "halo", cx: x, cy: y, r: 0.19 }),
        svg("circle", { class: "spot", cx: x, cy: y, r: 0.085 }),
      );
    const drawing = svg("svg", { viewBox: "-1.8 -1.3 3.6 2.6", "aria-hidden": true }, svg("path", { class: "figure", d: FIGURE }), placed.map(mark));
    const labels = placed.map((locus) => this.#label(locus, { style: { top: `${locus.row}%`, [locus.side < 0 ? "left" : "right"]: "4px" } }));
    const unplaced = loci.filter((locus) => !locus.place && locus.chain).map((locus) => this.#label(locus));
    const schematic = placed.some((locus) => !locus.point.place) && " · placed by letter";
    return h(
      "figure.map",
      {},
      h("figcaption", {}, signerName(signer), schematic, !loci.length && " · no loci yet", !placed.length && loci.length > 0 && " · no pose, so no places"),
      (placed.length > 0 || !unplaced.length) && h("div.plane", {}, drawing, labels),
      unplaced.length > 0 && h("div.unplaced", {}, unplaced),
    );
  }
}
