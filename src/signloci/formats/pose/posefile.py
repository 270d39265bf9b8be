""".pose files, in MediaPipe's or OpenPose's layout, read by the pose-format package."""

import struct
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import IO, Any

import numpy as np

from signloci.document import JOINTS, PoseTrack
from signloci.formats.pose import skeleton
from signloci.support import files, limits
from signloci.support.errors import SignlociError, require_extra

_BODIES = ("POSE_LANDMARKS", "pose_keypoints_2d")
_HANDS = {
    "RIGHT_HAND_LANDMARKS": "right",
    "LEFT_HAND_LANDMARKS": "left",
    "hand_right_keypoints_2d": "right",
    "hand_left_keypoints_2d": "left",
}
_BODY_JOINTS = {"NOSE": "nose", "Nose": "nose"} | {
    name: f"{side} {part}"
    for side in ("right", "left")
    for part in ("shoulder", "elbow", "wrist")
    for name in (f"{side}_{part}".upper(), side[0].upper() + part.title())  # LEFT_ELBOW, LElbow
}
_DAMAGED = (
    struct.error,
    ArithmeticError,
    EOFError,
    MemoryError,
    NotImplementedError,
    TypeError,
    ValueError,
)
"""What pose-format raises for a bad file."""

STRETCH = 4096
"""Frames held at once. Faces are nine tenths of a file, and are dropped from each stretch."""


def read(path: Path) -> PoseTrack:
    with files.reading(path) as stream:
        require_extra("pose", "pose_format")
        if path.stat().st_size > limits.POSE_BYTES:
            raise skeleton.too_large()
        return track_of(_stretches(stream))


def _stretches(stream: IO[bytes]) -> Iterator[Any]:
    from pose_format import Pose

    try:
        if stream.read(4) == bytes(4):  # version 0, which can only be read whole
            stream.seek(0)
            yield Pose.read(stream)
            return
        for start in count(0, STRETCH):
            stream.seek(0)
            # One frame more than is needed tells whether any are left.
            pose = Pose.read(stream, start_frame=start, end_frame=start + STRETCH + 1)
            yield Pose(pose.header, pose.body[:STRETCH])
            if len(pose.body.data) <= STRETCH:
                return
    except _DAMAGED:
        raise SignlociError(
            "not a .pose file, or cut off.", "Copy it, or estimate the pose, again."
        ) from None


def track_of(stretches: Iterable[Any]) -> PoseTrack:
    """The signer in consecutive `pose_format.Pose` objects."""
    sightings, fps, width, height = skeleton.Sightings(), 0.0, 0, 0
    for pose in stretches:
        keypoints = _keypoints(pose)
        frames, who = np.nonzero(keypoints[..., 2].any(axis=2))
        start = sightings.length
        sightings.add((start + frames).tolist(), keypoints[frames, who], start + len(keypoints))
        fps = float(pose.body.fps) if 0 < pose.body.fps < np.inf else 0.0
        width, height = pose.header.dimensions.width, pose.header.dimensions.height
    return sightings.track(fps, width, height)


def _keypoints(pose: Any) -> skeleton.Points:
    """(frames, people, JOINTS, 3) of x, y and confidence."""
    columns = _columns(pose.header.components)
    data, confidence = np.ma.getdata(pose.body.data), np.asarray(pose.body.confidence)
    if not any("hand" in joint for joint in columns) or data.shape[-1] < 2:
        raise SignlociError(
            "it has no hands in MediaPipe's or OpenPose's layout.",
            "Estimate the pose with MediaPipe Holistic, or with OpenPose and its --hand option.",
        )
    keypoints = np.zeros((*data.shape[:2], len(JOINTS), 3), np.float32)
    for joint, column in columns.items():
        keypoints[:, :, JOINTS.index(joint), :2] = data[:, :, column, :2]
        keypoints[:, :, JOINTS.index(joint), 2] = confidence[:, :, column]
    return keypoints


def _columns(components: list[Any]) -> dict[str, int]:
    """Where each of JOINTS is among the file's points. Bodies are often cut down to a few."""
    columns, start = {}, 0
    for component in components:
        for place, name in enumerate(component.points):
            if component.name in _BODIES and name in _BODY_JOINTS:
                columns[_BODY_JOINTS[name]] = start + place
            elif component.name in _HANDS and len(component.points) == 21:
                columns[f"{_HANDS[component.name]} hand {place}"] = start + place
        start += len(component.points)
    return columns
