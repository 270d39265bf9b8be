"""From the people that an estimator found in each frame to one signer's track."""

import numpy as np
from numpy.typing import NDArray

from signloci.document import JOINTS, PoseTrack
from signloci.errors import SignlociError

Points = NDArray[np.float32]

SHOULDERS = [JOINTS.index("right shoulder"), JOINTS.index("left shoulder")]
POSE_FRAMES = 2_500_000

_OTHER_SIDE = [
    JOINTS.index(
        name.replace("right", "left") if "right" in name else name.replace("left", "right")
    )
    for name in JOINTS
]
_RIVAL = 0.85
"""A second person this prominent, beside the first, could as well be the signer."""


def seen_only(keypoints: Points) -> Points:
    """(..., 3) of x, y and confidence to (..., 2). (0, 0) or no confidence means not seen."""
    x, y, confidence = keypoints[..., 0], keypoints[..., 1], keypoints[..., 2]
    seen = (confidence > 0) & ((x != 0) | (y != 0)) & np.isfinite(x) & np.isfinite(y)
    points = keypoints[..., :2].copy()
    points[~seen] = np.nan
    return points


def swap_sides(track: PoseTrack) -> None:
    """Undo a mirror, in which an estimator takes the signer's right hand for the left.

    The points stay where they are in the picture, so that they can be drawn over the video.
    """
    track.points = track.points[:, _OTHER_SIDE]


def check_frames(first: int, length: int) -> None:
    if first < 0 or length > POSE_FRAMES:
        raise SignlociError(
            f"frames must be numbered from 0 to the limit of {POSE_FRAMES:,}.",
            "Number them from the start of the video, and split a longer recording.",
        )


def signer_points(frames: NDArray[np.int64], people: Points, length: int, width: int) -> Points:
    """`length` frames of the signer, from every person found and the frame that each is in.

    Estimators list people in no fixed order. The signer is the one who is seen most, largest and
    nearest the middle; a frame that shows only somebody else stays empty.
    """
    points = np.full((length, len(JOINTS), 2), np.nan, np.float32)
    shared = np.bincount(frames)[frames] > 1
    if shared.any():
        rows = _signer_rows(people, shared, width)
        rows = rows[np.unique(frames[rows], return_index=True)[1]]
        frames, people = frames[rows], people[rows]
    points[frames] = people
    return points


def _signer_rows(people: Points, shared: NDArray[np.bool_], width: int) -> NDArray[np.intp]:
    """The people who may be the signer, the likeliest first."""
    seen = ~np.isnan(people[..., 0])
    right, left = people[:, SHOULDERS[0], 0], people[:, SHOULDERS[1], 0]
    any_joint = np.nansum(people[..., 0], axis=1) / np.maximum(seen.sum(axis=1), 1)
    place = np.where(np.isnan(right + left), any_joint, (right + left) / 2)
    size = np.nan_to_num(np.abs(right - left))
    reach = float(np.median(size[size > 0])) / 2 if size.any() else 1.0
    weight = np.maximum(size, reach / 2) * seen.mean(axis=1)
    if width:
        weight *= np.clip(1 - np.abs(place / width - 0.5), 0.1, 1)

    home, support = _busiest(place, weight, reach)
    distance = np.abs(place - home)
    rows = np.lexsort((-weight, distance // reach))
    others = shared & (distance > reach)
    if not others.any():
        return rows
    elsewhere, rival = _busiest(place[others], weight[others], reach)
    if rival > _RIVAL * support:
        raise SignlociError(
            "it shows two people alike in size, and either could be the signer.",
            "Crop the video to one signer, and estimate the pose again.",
        )
    return rows[(distance <= np.abs(place - elsewhere))[rows]]


def _busiest(place: Points, weight: Points, reach: float) -> tuple[float, float]:
    """The place with the most weight within reach of it, and that weight."""
    order = np.argsort(place)
    place, total = place[order], np.append(0, np.cumsum(weight[order], dtype=np.float64))
    first = np.searchsorted(place, place - reach)
    stop = np.searchsorted(place, place + reach, side="right")
    best = np.argmax(total[stop] - total[first])
    middle = np.median(place[first[best] : stop[best]])
    return float(middle), float(total[stop[best]] - total[first[best]])
