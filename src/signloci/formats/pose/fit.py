"""Whether a track fits its transcript: frame rate, length and mirroring.

Files state no frame rate or a wrong one, and none says that its video was mirrored. But a gloss is
made in much the same place each time, and by the hand on whose tier it stands. Where there are
enough signs, that shows how the pose lines up. Otherwise only its length can be checked.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from signloci.document import Document, Hand, PoseTrack, Sign
from signloci.formats.pose import geometry, skeleton
from signloci.formats.pose.geometry import LEFT, RIGHT, Floats, Placement
from signloci.support.errors import SignlociError

RATES = (25.0, 50.0, 30.0, 30_000 / 1001, 60.0, 60_000 / 1001, 24.0, 24_000 / 1001, 100.0, 15.0)
"""The frame rates of video, the commonest first."""

_CUT_OFF: dict[float, float] = {
    23: 24_000 / 1001,
    29: 30_000 / 1001,
    59: 60_000 / 1001,
    119: 120_000 / 1001,
}
_CUT_OFF |= {49: 50.0, 99: 100.0}
"""Older .pose files keep only the whole number of a frame rate. No camera has these."""
_OF_A_CAMERA = (5, 240)  # browsers' WebM files say 1000, the unit of their clock

_ALIKE = 0.2
_APART_MS = 5000
"""Two uses of a gloss count only this far apart, since hands at rest also stay in one place."""
_SLACK_S = 5.0
_ASK_RATE = "If it is the same recording, give its frame rate with --pose-fps."


class Likeness(NamedTuple):
    """How alike two uses of one gloss look: 0.3 or more where pose lines up, and 0 where not."""

    correlation: float = 0.0
    error: float = np.inf  # standard error

    @property
    def is_clear(self) -> bool:
        return self.correlation > max(_ALIKE, 4 * self.error)

    @property
    def is_absent(self) -> bool:
        return self.correlation + 2 * self.error < _ALIKE


def settle(
    track: PoseTrack,
    document: Document,
    signer: str,
    *,
    fps: float | None,
    mirrored: bool,
    same_id: bool,
    same_name: bool,
) -> list[str]:
    """Set the track's frame rate and sides, or refuse it. Gives notes on what was decided."""
    signs = geometry.timed_signs(document, signer)
    placement, times, notes = Placement(track), geometry.times_of(signs), []
    end_s = (max(s.end_ms or s.start_ms or 0 for s in document.signs) + track.origin_ms) / 1000

    def likeness_at(rate: float) -> Likeness:
        return likeness(signs, placement.fingers(times, rate)[1])

    in_file = track.fps
    stated = fps or _CUT_OFF.get(in_file, in_file)
    tried = {rate: likeness_at(rate) for rate in ([fps] if fps else [stated, *RATES]) if rate}
    track.fps = _best_rate(tried, stated) or stated or _rate_by_length(track, end_s)
    if not (fps or tried[track.fps].is_clear or _OF_A_CAMERA[0] <= track.fps <= _OF_A_CAMERA[1]):
        likely = _nearest_rate(track, end_s, tolerance=0.15)
        raise SignlociError(
            f"its header says {in_file:.4g} frames a second, which cannot be right: its "
            f"{len(track.points):,} frames would last {len(track.points) / in_file:.1f} s.",
            f"Give the video's frame rate, for example --pose-fps {likely or 25:.4g}.",
        )
    if not fps and track.fps == stated != in_file:
        notes.append(f"read at {stated:.4g} frames a second, which its header cuts to {in_file:g}.")
    if track.fps != stated:
        instead = f", not {in_file:.4g}" if stated else ""
        notes.append(f"read at {track.fps:.4g} frames a second{instead}, to fit the transcript.")
    if not tried[track.fps].is_clear:
        if not fps:
            _check_rate(track, end_s, same_id)
        if not same_id:
            own_end_s = (times.max() + track.origin_ms) / 1000
            _check_length(track, own_end_s, np.inf if same_name or fps else end_s)
    if tried[track.fps].is_absent:
        cause = "the hands do not follow the signs: it may be of another signer or recording."
        if not (same_id or same_name):
            raise SignlociError(cause, "If it is the right one, name it after the transcript.")
        notes.append(cause)
    if mirrored or _looks_mirrored(signs, placement.fingers(times, track.fps)[1]):
        skeleton.swap_sides(track)
        if not mirrored:
            notes.append("read as a mirror image, since its hands are opposite to the tiers'.")
    return notes


def likeness(signs: Sequence[Sign], body: Floats) -> Likeness:
    """The rank correlation, between uses of a gloss, of the finger's place and direction."""
    raised = geometry.raised_sides(body)
    usual = LEFT if (raised == LEFT).sum() > (raised == RIGHT).sum() else RIGHT
    fingers = body[np.arange(len(body)), np.where(raised < 0, usual, raised)]
    features = np.hstack([fingers[:, 0], fingers[:, 0] - fingers[:, 1]]).round(3)
    seen = np.flatnonzero(~np.isnan(features).any(axis=1))
    pairs = _repeats([signs[place] for place in seen.tolist()])
    varied = [values for values in features[seen].T if len(pairs) >= 15 and np.ptp(values)]
    if not varied:
        return Likeness()
    ranks = np.array([np.searchsorted(np.sort(values), values) for values in varied]).T
    scores = (ranks - ranks.mean(axis=0)) / ranks.std(axis=0)
    products = scores[np.array(pairs)].prod(axis=1).mean(axis=1)
    return Likeness(float(products.mean()), float(products.std() / np.sqrt(len(pairs))))


def _repeats(signs: Sequence[Sign]) -> list[tuple[int, int]]:
    uses: dict[str, list[int]] = {}
    for place, sign in enumerate(signs):
        earlier = uses.setdefault(sign.reading.base or sign.gloss, [])
        if not earlier or (sign.start_ms or 0) - (signs[earlier[-1]].start_ms or 0) > _APART_MS:
            earlier.append(place)
    return [pair for places in uses.values() for pair in pairwise(places)]


def _best_rate(tried: dict[float, Likeness], stated: float) -> float | None:
    """The rate at which the hands clearly follow the signs, if it beats the stated one."""
    clear = {rate: found for rate, found in tried.items() if found.is_clear}
    if not clear:
        return None
    best = max(clear, key=lambda rate: clear[rate].correlation)
    good_enough = clear[best].correlation - 2 * clear[best].error
    if stated in tried and tried[stated].correlation >= good_enough:
        return stated
    return best


def _nearest_rate(track: PoseTrack, end_s: float, tolerance: float) -> float | None:
    """The usual frame rate at which the pose is as long as the transcript."""
    exact = len(track.points) / max(end_s, 0.001)
    # Length cannot tell 29.97 from 30, and a recording usually runs on after its last sign.
    rates = [rate for rate in RATES if rate.is_integer() and -0.01 <= exact / rate - 1 <= tolerance]
    return max(rates, default=None)


def _rate_by_length(track: PoseTrack, end_s: float) -> float:
    rate = _nearest_rate(track, end_s, tolerance=0.15)
    if rate is None:
        raise SignlociError(
            f"it states no frame rate, and at no usual one do its {len(track.points):,} frames "
            f"last as long as the transcript ({end_s:.1f} s).",
            _ASK_RATE,
        )
    return rate


def _check_rate(track: PoseTrack, end_s: float, same_id: bool) -> None:
    """Pose that is half as long as its transcript is cut off, or has half the frame rate."""
    excess_s = len(track.points) / track.fps - end_s
    other = _nearest_rate(track, end_s, tolerance=0.02)
    slack_s = _SLACK_S if same_id or excess_s > 0 else min(_SLACK_S, end_s / 3)
    if other and other != track.fps and (-excess_s if same_id else abs(excess_s)) > slack_s:
        raise SignlociError(
            f"at {track.fps:.4g} frames a second it lasts {end_s + excess_s:.0f} s, but at "
            f"{other:.4g} it would last as long as the transcript ({end_s:.0f} s).",
            "Say which frame rate is right, with --pose-fps.",
        )


def _check_length(track: PoseTrack, least_s: float, most_s: float) -> None:
    length_s = len(track.points) / track.fps
    is_short = length_s < 0.8 * least_s - _SLACK_S
    if is_short or length_s > 1.5 * most_s + 2 * _SLACK_S:
        raise SignlociError(
            f"it lasts {length_s:.1f} s but the signs end at {least_s if is_short else most_s:.1f} "
            "s, so it seems to be of another recording.",
            _ASK_RATE,
        )


def _looks_mirrored(signs: Sequence[Sign], body: Floats) -> bool:
    """Whether the hand that is raised is nearly always the other one than the tier says."""
    sides = {Hand.RIGHT: RIGHT, Hand.LEFT: LEFT}
    opposite = [
        sides[sign.hand] != raised
        for sign, raised in zip(signs, geometry.raised_sides(body).tolist(), strict=True)
        if sign.hand in sides and raised >= 0
    ]
    return sum(opposite) >= max(8, 0.8 * len(opposite))
