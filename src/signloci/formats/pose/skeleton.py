"""From the people that an estimator found in each frame to one signer's track."""

import numpy as np
from numpy.typing import NDArray

from signloci.document import JOINTS, PoseTrack
from signloci.support import limits
from signloci.support.errors import SignlociError

Points = NDArray[np.float32]

SHOULDERS = [JOINTS.index("right shoulder"), JOINTS.index("left shoulder")]

_OTHER_SIDE = [
    JOINTS.index(
        name.replace("right", "left") if "right" in name else name.replace("left", "right")
    )
    for name in JOINTS
]
_RIVAL = 0.85
"""A second person this prominent, beside the first, could as well be the signer."""


class Sightings:
    """Everybody whom one camera saw, gathered a batch of frames at a time."""

    def __init__(self) -> None:
        self.length = 0
        self._frames: list[int] = []
        self._points = bytearray()

    def add(self, frames: list[int], keypoints: Points, length: int) -> None:
        """Each person's frame and (JOINTS, 3) of x, y and confidence; and the frames so far."""
        self.length = max(self.length, length)
        self._frames += frames
        if min(frames, default=0) < 0:
            raise SignlociError("a frame's number is negative.", "Number the frames from 0.")
        if max(self.length, len(self._frames) // 2) > limits.POSE_FRAMES:
            raise too_large()
        x, y, confidence = keypoints[..., 0], keypoints[..., 1], keypoints[..., 2]
        seen = (confidence > 0) & ((x != 0) | (y != 0)) & np.isfinite(x) & np.isfinite(y)
        points = keypoints[..., :2].copy()
        points[~seen] = np.nan  # averaging (0, 0) in would move the hand
        self._points += points.tobytes()

    def track(self, fps: float, width: int = 0, height: int = 0) -> PoseTrack:
        """The signer's track. This empties the sightings.

        Estimators list people in no fixed order. The signer is the one who is seen most, largest
        and nearest the middle; a frame that shows only somebody else stays empty.
        """
        people = np.frombuffer(self._points, np.float32).reshape(-1, len(JOINTS), 2)
        frames = np.array(self._frames, np.intp)
        self._frames, self._points = [], bytearray()
        if _are_fractions(people):
            people = people * _frame_size(width, height)
        shared = np.bincount(frames)[frames] > 1
        if shared.any():
            rows = _signer_rows(people, shared, width)
            rows = rows[np.unique(frames[rows], return_index=True)[1]]
            frames, people = frames[rows], people[rows]
        points = np.full((self.length, len(JOINTS), 2), np.nan, np.float32)
        points[frames] = people
        return PoseTrack(points, fps, width, height)


def _are_fractions(people: Points) -> bool:
    """Whether x and y run from 0 to 1 across the picture, as MediaPipe's own do.

    Pose that is normalised by the shoulders has small numbers too, but one shoulder left of 0.
    """
    some = people[:: max(len(people) // 1000, 1)]
    sides = [some[:, joint][~np.isnan(some[:, joint, 0])] for joint in SHOULDERS]
    groups = sides if all(map(len, sides)) else [some[~np.isnan(some[..., 0])]]
    if not len(groups[0]):
        return False
    middles = np.array([np.median(group, axis=0) for group in groups])
    return bool(((middles > 0) & (middles < 1)).all())


def _frame_size(width: int, height: int) -> Points:
    if min(width, height) <= 1:
        raise SignlociError(
            "its coordinates run from 0 to 1, and it does not give the video's width and height, "
            "so directions would be stretched.",
            "Estimate the pose again with coordinates in pixels, or give the video with --video.",
        )
    return np.array([width, height], np.float32)


def too_large() -> SignlociError:
    return SignlociError(
        f"past the limit of {limits.POSE_FRAMES:,} frames or "
        f"{limits.POSE_BYTES // limits.MEGABYTE:,} MB.",
        "Split the recording, and number its frames from 0.",
    )


def swap_sides(track: PoseTrack) -> None:
    """Undo a mirror, in which an estimator takes the signer's right hand for the left.

    The points stay where they are in the picture, so that they can be drawn over the video.
    """
    track.points = track.points[:, _OTHER_SIDE]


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
