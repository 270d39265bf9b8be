""".pose files, in MediaPipe's or OpenPose's layout, read by the pose-format package."""

import struct
from pathlib import Path
from typing import Any

import numpy as np

from signloci import files, limits
from signloci.document import JOINTS, PoseTrack
from signloci.errors import SignlociError, require_extra
from signloci.formats.pose import skeleton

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


def read(path: Path) -> PoseTrack:
    require_extra("pose", "pose_format")
    from pose_format import Pose

    data = files.read_bytes(path, limits.POSE_BYTES)
    try:
        pose = Pose.read(data)
    except (struct.error, ArithmeticError, NotImplementedError, TypeError, ValueError):
        raise SignlociError(
            "not a .pose file, or cut off.", "Copy it, or estimate the pose, again.", path=path
        ) from None
    return track_of(pose)


def track_of(pose: Any) -> PoseTrack:
    """The signer in a `pose_format.Pose`."""
    columns = _columns(pose.header.components)
    data, confidence = np.ma.getdata(pose.body.data), np.asarray(pose.body.confidence)
    if not any("hand" in joint for joint in columns) or data.shape[-1] < 2:
        raise SignlociError(
            "it has no hands in MediaPipe's or OpenPose's layout.",
            "Estimate the pose with MediaPipe Holistic, or with OpenPose and its --hand option.",
        )
    skeleton.check_frames(0, len(data))
    keypoints = np.zeros((*data.shape[:2], len(JOINTS), 3), np.float32)
    for joint, column in columns.items():
        keypoints[:, :, JOINTS.index(joint), :2] = data[:, :, column, :2]
        keypoints[:, :, JOINTS.index(joint), 2] = confidence[:, :, column]
    people = skeleton.seen_only(keypoints)
    frames, who = np.nonzero(~np.isnan(people[..., 0]).all(axis=2))
    size, fps = pose.header.dimensions, float(pose.body.fps)
    points = skeleton.signer_points(frames, people[frames, who], len(data), size.width)
    return PoseTrack(points, fps if 0 < fps < np.inf else 0.0, size.width, size.height)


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
