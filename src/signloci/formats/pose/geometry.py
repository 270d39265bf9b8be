"""Where each sign is made: from a signer's PoseTrack to the `pose` of their signs."""

from collections.abc import Sequence
from math import isnan

import numpy as np
from numpy.typing import NDArray

from signloci.document import JOINTS, Document, Hand, HandPose, PoseTrack, Sign
from signloci.formats.pose.skeleton import SHOULDERS

Floats = NDArray[np.float64]

PAPER_FRAME = (640, 360)
"""The frame in which Yin et al. set their 50 and 100 px. docs/pose.md gives the evidence."""
PAPER_NECK = (315, 140)
PAPER_SHOULDERS = 120
"""Where a signer sits in that frame, and how wide."""

RIGHT, LEFT = 0, 1
_FINGERS = [JOINTS.index(f"{side} hand {n}") for side in ("right", "left") for n in (8, 5)]
_LIKE_THE_STUDIO = 1.5
"""Shoulders within this factor of PAPER_SHOULDERS count as framed like the DGS corpus."""
_CLEARLY_HIGHER = 0.3
_RESTING = -1.0
"""Heights in shoulder widths: a gap between two hands, and the level of the lap."""


class Placement:
    """A track's index fingers and shoulders, averaged over any stretches of time."""

    def __init__(self, track: PoseTrack) -> None:
        self._track = track
        right, left = (track.points[:, joint] for joint in SHOULDERS)
        neck = (right + left) / 2
        seen = ~np.isnan(neck[:, 0]) & (right != left).any(axis=1)
        self._neck, self._width, self._rightwards = np.full(2, np.nan), np.nan, -1.0
        if seen.any():  # medians, since shoulders look narrower whenever the signer turns
            across = (right - left)[seen]
            self._neck = np.median(neck[seen], axis=0)
            self._width = float(np.median(np.hypot(*across.T)))
            self._rightwards = 1.0 if np.median(across[:, 0]) > 0 else -1.0
        points = np.concatenate([track.points[:, _FINGERS], neck[:, None]], axis=1)
        self._counts = _running(~np.isnan(points[..., :1]))
        self._sums = _running(np.nan_to_num(points))

    def fingers(self, times: Floats, fps: float) -> tuple[Floats, Floats]:
        """In the paper's pixels and in body units, for (n, 2) starts and ends in milliseconds.

        Each is (n, right or left, tip or knuckle, x or y), and NaN where never seen.
        """
        # Frame i is shown from i / fps. A sign shorter than a frame gets the frame that it is in.
        frames = (times + self._track.origin_ms) * fps / 1000
        first = np.floor(frames[:, 0] + 1e-6)
        stop = np.maximum(np.ceil(frames[:, 1] - 1e-6), first + 1)
        first, stop = np.clip([first, stop], 0, len(self._track.points)).astype(np.intp)
        with np.errstate(invalid="ignore", divide="ignore"):
            counts = self._counts[stop] - self._counts[first]
            means = (self._sums[stop] - self._sums[first]) / counts
        pixels = means[:, :4].reshape(-1, 2, 2, 2)
        neck = np.where(np.isnan(means[:, 4]), self._neck, means[:, 4])
        body = (pixels - neck[:, None, None]) / self._width * (self._rightwards, -1)
        return self._in_paper_frame(pixels), body

    def _in_paper_frame(self, pixels: Floats) -> Floats:
        """By the frame's height, or by the shoulders where the signer is framed otherwise."""
        width, height = self._track.width, self._track.height
        scale = PAPER_FRAME[1] / height if width and height else np.nan
        framing = self._width * scale / PAPER_SHOULDERS
        facing = np.array([-self._rightwards, 1])
        if isnan(self._width) or 1 / _LIKE_THE_STUDIO <= framing <= _LIKE_THE_STUDIO:
            here, there = np.array([width / 2, 0]), np.array([PAPER_FRAME[0] / 2, 0])
        else:
            here, there, scale = self._neck, np.array(PAPER_NECK), PAPER_SHOULDERS / self._width
        return np.asarray((pixels - here) * facing * scale + there)


def _running(values: NDArray[np.float32] | NDArray[np.bool_]) -> Floats:
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, dtype=np.float64, out=totals[1:])
    return totals


def timed_signs(document: Document, signer: str) -> list[Sign]:
    return [sign for sign in document.signs if sign.signer == signer and sign.start_ms is not None]


def times_of(signs: Sequence[Sign]) -> Floats:
    spans = [(sign.start_ms, sign.end_ms or sign.start_ms) for sign in signs]
    return np.array(spans, np.float64).reshape(-1, 2)


def raised_sides(body: Floats) -> NDArray[np.int_]:
    """For each sign, RIGHT or LEFT where that hand alone is raised, and otherwise -1."""
    heights = np.nan_to_num(body[:, :, 1, 1], nan=_RESTING)
    lead = heights[:, RIGHT] - heights[:, LEFT]
    higher = np.where(lead > 0, RIGHT, LEFT)
    is_seen = ~np.isnan(body[np.arange(len(body)), higher, 1, 1])
    return np.where(is_seen & (np.abs(lead) > _CLEARLY_HIGHER), higher, -1)


def locate(document: Document) -> None:
    """Set `pose` on the signs of each signer in `document.pose`."""
    for signer, track in document.pose.items():
        signs = timed_signs(document, signer)
        pixels, body = Placement(track).fingers(times_of(signs), track.fps)
        raised = raised_sides(body).tolist()
        stated = document.signers[signer].dominant if signer in document.signers else Hand.UNKNOWN
        dominant = _dominant_side(stated, signs, raised)
        for sign, up, *by_side in zip(signs, raised, pixels.tolist(), body.tolist(), strict=True):
            sides = _sides(sign.hand, dominant, up)
            poses = (_hand_pose(by_side[0][side], by_side[1][side]) for side in sides)
            sign.pose = next((pose for pose in poses if pose), None)


def _dominant_side(stated: Hand, signs: Sequence[Sign], raised: Sequence[int]) -> int:
    """Where the transcript does not say, it is the hand that is more often raised alone."""
    if stated in (Hand.RIGHT, Hand.LEFT):
        return RIGHT if stated is Hand.RIGHT else LEFT
    votes = [up for sign, up in zip(signs, raised, strict=True) if sign.hand != Hand.NON_DOMINANT]
    return LEFT if votes.count(LEFT) > votes.count(RIGHT) else RIGHT


def _sides(hand: Hand, dominant: int, raised: int) -> tuple[int, ...]:
    """The hands that may stand for a sign, in order of preference."""
    match hand:
        case Hand.RIGHT:
            return (RIGHT,)
        case Hand.LEFT:
            return (LEFT,)
        case Hand.DOMINANT:
            return (dominant,)
        case Hand.NON_DOMINANT:
            return (1 - dominant,)
        case Hand.BOTH:
            return (dominant, 1 - dominant)
    return (dominant if raised < 0 else raised,)


def _hand_pose(pixels: list[list[float]], body: list[list[float]]) -> HandPose | None:
    (tip_x, tip_y), (knuckle_x, knuckle_y) = pixels
    if isnan(tip_x) or isnan(knuckle_x):
        return None
    on_body = [] if isnan(body[0][0]) else [(round(x, 4), round(y, 4)) for x, y in body]
    tip, knuckle = (round(tip_x, 2), round(tip_y, 2)), (round(knuckle_x, 2), round(knuckle_y, 2))
    return HandPose(tip, knuckle, *on_body)
