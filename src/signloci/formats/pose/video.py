"""Pose estimated from video by MediaPipe Holistic, through pose-format, and kept in a cache."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from io import BufferedReader
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast
from zipfile import BadZipFile

import numpy as np

from signloci.document import PoseTrack
from signloci.formats.pose import posefile
from signloci.support import files
from signloci.support.errors import SignlociError, require_extra
from signloci.support.progress import Report

_CACHE_VERSION = 1
"""Raise it when a change here would give other points for the same video."""


def estimate(video: Path, report: Report) -> PoseTrack:
    """The signer in a video. Estimation is slow, so it is done once a video."""
    with files.reading(video) as stream:
        digest = hashlib.file_digest(cast(BufferedReader, stream), "sha256").hexdigest()
    cached = files.cache_folder() / "pose" / f"{digest}.v{_CACHE_VERSION}.npz"
    with (
        suppress(OSError, ValueError, KeyError, EOFError, BadZipFile),
        cached.open("rb") as stream,
        np.load(stream, allow_pickle=False) as kept,
    ):
        return PoseTrack(kept["points"], float(kept["fps"]), *kept["size"].tolist())
    track = posefile.track_of(_estimate(video, report))
    with suppress(OSError, SignlociError):  # a cache that cannot be written costs only time
        cached.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with files.replacing(cached) as stream:
            np.savez(stream, points=track.points, fps=track.fps, size=(track.width, track.height))
    return track


def _estimate(video: Path, report: Report) -> Iterator[Any]:
    """A `pose_format.Pose` for each stretch of the video."""
    require_extra("video", "pose_format", "mediapipe")
    try:
        from pose_format.utils.holistic import load_holistic
    except ImportError as error:
        raise SignlociError(
            f"MediaPipe is installed but does not load ({error.__context__ or error}).",
            "On Linux it needs the system packages libgl1 and libglib2.0-0.",
        ) from None
    from simple_video_utils.metadata import video_metadata  # type: ignore[import-untyped]

    name = str(video.resolve())  # absolute, so that the decoder takes no name for a URL
    try:
        about = video_metadata(name)
        frames = _frames(name, about.nb_frames or 1, partial(report, f"Estimating {video.name}"))
        for first in frames:
            stretch = chain([first], islice(frames, posefile.STRETCH - 1))
            yield load_holistic(stretch, fps=about.fps, width=about.width, height=about.height)
    except (EOFError, RuntimeError, ValueError):
        raise SignlociError(
            "not a video that can be played, or cut off.",
            "Copy it again, or convert it to MP4.",
            path=video,
        ) from None


def _frames(name: str, expected: int, report: Callable[[int, int], None]) -> Iterator[Any]:
    from simple_video_utils.frames import read_frames_exact  # type: ignore[import-untyped]

    done = 0
    for done, frame in enumerate(read_frames_exact(name), 1):
        yield frame
        report(done, max(done, expected))
    if done < 0.9 * expected:  # the decoder just stops where a file is cut off
        raise EOFError
