"""Drawings of a signer as the camera sees them: the neck at (0, 0), shoulders 100 units wide."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import isfinite

from signloci.document import JOINTS, XY, HandPose, PoseTrack, Sign
from signloci.report.markup import Content, Html, tag
from signloci.report.sheet import Sheet

SHOULDERS = 100
OUTLINE = tag(
    "path.outline",
    d="M-52 150V16q0-18 20-20l20-3v-12a27 33 0 1 1 24 0v12l20 3q20 2 20 20V150",
)
"""A signer in outline, for where no one frame is meant."""

_PARTS = ("shoulder", "elbow", "wrist", "hand 0")
_ARMS = [[JOINTS.index(f"{side} {part}") for part in _PARTS] for side in ("right", "left")]
_FINGERS = [
    [palm, *range(palm + first, palm + first + 4)]
    for *_, palm in _ARMS
    for first in range(1, 21, 4)
]
_RIGHT, _LEFT, _NOSE = _ARMS[0][0], _ARMS[1][0], JOINTS.index("nose")


def finger(pose: HandPose | None) -> tuple[XY, XY] | None:
    """The index finger's knuckle and tip. With no shoulders seen, the paper's frame is assumed."""
    if pose is None:
        return None
    if pose.body_tip and pose.body_knuckle:
        body = (pose.body_knuckle, pose.body_tip)
        knuckle, tip = ((-x * SHOULDERS, -y * SHOULDERS) for x, y in body)
    else:
        from signloci.formats.pose.geometry import PAPER_NECK, PAPER_SHOULDERS

        (left, top), scale = PAPER_NECK, SHOULDERS / PAPER_SHOULDERS
        knuckle, tip = (
            ((x - left) * scale, (y - top) * scale) for x, y in (pose.knuckle, pose.tip)
        )
    return (knuckle, tip) if all(map(isfinite, (*knuckle, *tip))) else None


def within(point: XY, width: float, top: float, bottom: float) -> XY:
    """A point outside a drawing is shown at its edge."""
    return min(max(point[0], -width), width), min(max(point[1], top), bottom)


def line(*points: XY) -> str:
    return "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in points)


def side_of(x: float) -> str:
    return "centre" if abs(x) < SHOULDERS / 5 else "signer’s right" if x < 0 else "signer’s left"


def pose_figure(sheet: Sheet, place: int) -> Html | None:
    """The body during a sign, and a ring where the fingertip was on average."""
    sign = sheet.signs[place]
    if not (found := finger(sign.pose)):
        return None
    knuckle, tip = (within(point, 135, -100, 135) for point in found)
    track = sheet.document.pose.get(sign.signer)
    joints = _frame(track, sign) if track else {}
    return tag(
        f"svg.pose.{sheet.colour(sign.chain)}",
        _skeleton(joints) if joints else (OUTLINE, tag("path.finger", d=line(knuckle, tip))),
        tag("circle.tip", cx=round(tip[0]), cy=round(tip[1]), r=11),
        viewBox="-150 -115 300 265",
        role="img",
        aria_label=f"Pose at {sheet.where(place)}; fingertip: {side_of(tip[0])}",
    )


def _frame(track: PoseTrack, sign: Sign) -> dict[int, XY]:
    """The joints in the frame of a sign that shows most of them, nearest to its middle."""
    import numpy as np

    if sign.start_ms is None:
        return {}
    times = (sign.start_ms, sign.end_ms or sign.start_ms)
    first, last = (int((ms + track.origin_ms) * track.fps / 1000) for ms in times)
    frames = track.points[max(first, 0) : max(last, first + 1, 0)]
    if not len(frames):
        return {}
    seen = np.isfinite(frames).all(axis=2)
    off_centre = np.abs(np.linspace(-0.4, 0.4, len(frames)))
    best = int(np.argmax(seen.sum(axis=1) - off_centre))
    right, left = frames[best, _RIGHT], frames[best, _LEFT]
    width = float(np.hypot(*(left - right)))
    if not width > 0:
        return {}
    unmirrored = (1 if left[0] >= right[0] else -1, 1)
    points = ((frames[best] - (right + left) / 2) * unmirrored * SHOULDERS / width).tolist()
    return {joint: (x, y) for joint, (x, y) in enumerate(points) if isfinite(x + y)}


def _skeleton(joints: dict[int, XY]) -> Iterator[Content]:
    def bones(limbs: Iterable[list[int]]) -> str:
        pairs = (pair for limb in limbs for pair in pairwise(limb))
        return "".join(line(joints[a], joints[b]) for a, b in pairs if a in joints and b in joints)

    x, y = joints.get(_NOSE, (0, -48))
    trunk = line((-42, 150), joints[_RIGHT], joints[_LEFT], (42, 150))
    yield tag("path.outline", d=trunk)
    yield tag("ellipse.outline", cx=round(x), cy=round(y - 4), rx=27, ry=33)
    yield tag("path.arms", d=bones(_ARMS))
    yield tag("path.hands", d=bones(_FINGERS))
