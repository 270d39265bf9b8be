"""OpenPose JSON: a folder with one file a frame, or the Public DGS Corpus's wrapper around them.

    [{"id": "1413703", "camera": "a1", "width": 1280, "height": 720,
      "frames": {"0": {"people": [{"pose_keypoints_2d": [x, y, confidence, ...], ...}]}, ...}},
     {"camera": "b1", ...}, {"camera": "c", ...}]

An hour of that is 2 GB, so it is cut between frames and decoded a piece at a time.
"""

import re
import struct
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Annotated

import msgspec
import numpy as np

from signloci.document import JOINTS
from signloci.formats.pose.skeleton import Sightings, too_large
from signloci.formats.pose.sources import View
from signloci.support import files, limits
from signloci.support.errors import SignlociError
from signloci.support.progress import Report

DGS_FPS = 50.0
"""The wrapper states no frame rate. This is the corpus's."""

_PIECE_BYTES = 2**19
_MOST_CAMERAS = 8
_FRAMES_KEY = re.compile(rb'"frames"\s*:\s*\{')
_OVERVIEW_CAMERA = re.compile(rb'"camera"\s*:\s*"[cC]\d?"[^{}]*$')
_FRAME_FILE = re.compile(r"(?!\.)(.*?)(\d+)(?:_keypoints)?\.json(?:\.gz)?", re.IGNORECASE)
_EXPECTED = (
    "Give a Public DGS Corpus OpenPose file, a .pose file or a folder of OpenPose frames. "
    "A video goes with --video."
)

# Both BODY_25 and COCO begin: nose, neck, right shoulder, elbow, wrist, left shoulder, elbow,
# wrist. Less the neck and followed by the two hands, that is the order of JOINTS.
_NO_BODY, _NO_HAND = [0.0] * 8 * 3, [0.0] * 21 * 3
_ROW = struct.Struct(f"{len(_NO_BODY) + 2 * len(_NO_HAND)}f")
_NECK = 1

_Pixels = Annotated[int, msgspec.Meta(ge=0, le=2**16)]


class _Person(msgspec.Struct, gc=False):
    pose_keypoints_2d: list[float]
    hand_right_keypoints_2d: list[float] = []
    hand_left_keypoints_2d: list[float] = []


class _Frame(msgspec.Struct, gc=False):
    people: list[_Person]


class _Camera(msgspec.Struct):
    frames: int  # stands in for the frames, which are read apart: their place in the file
    camera: str = ""
    id: str | int | None = ""
    width: _Pixels = 0
    height: _Pixels = 0


def _add(sightings: Sightings, frames: dict[int, _Frame]) -> None:
    numbers = [number for number, frame in frames.items() for _ in frame.people]
    rows = b"".join([_row(person) for frame in frames.values() for person in frame.people])
    keypoints = np.frombuffer(rows, np.float32).reshape(-1, len(JOINTS) + 1, 3)
    sightings.add(numbers, np.delete(keypoints, _NECK, axis=1), max(frames, default=-1) + 1)


def _row(person: _Person) -> bytes:
    try:
        return _ROW.pack(
            *(person.pose_keypoints_2d[: len(_NO_BODY)] or _NO_BODY),
            *(person.hand_right_keypoints_2d or _NO_HAND),
            *(person.hand_left_keypoints_2d or _NO_HAND),
        )
    except (struct.error, OverflowError):
        raise msgspec.DecodeError("a body or hand does not have OpenPose's keypoints") from None


def read_folder(folder: Path, report: Report) -> View:
    """Files named like `video_000000000012_keypoints.json`. They give no frame rate or size."""
    named = {
        path: match for path in folder.glob("*") if (match := _FRAME_FILE.fullmatch(path.name))
    }
    videos = {match[1] for match in named.values()}
    if len(videos) != 1:
        raise SignlociError(
            f"it holds the OpenPose frames of {len(videos) or 'no'} videos.",
            "Give a folder with one video's files, named like video_000000000000_keypoints.json.",
        )
    sightings, decoder = Sightings(), msgspec.json.Decoder(_Frame)
    for done, (path, match) in enumerate(named.items(), 1):
        text = files.read_bytes(path, limits.POSE_FRAME_BYTES).removeprefix(BOM_UTF8)
        report(f"Reading {folder.name}", done, len(named))
        try:
            _add(sightings, {int(match[2]): decoder.decode(text)})
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise _not_openpose(error, path) from None
    return View(sightings.track(fps=0.0))


def read_wrapper(path: Path, report: Report) -> list[View]:
    """The cameras that face a signer: a1 and b1, and not the overview c."""
    with files.reading(path) as stream:
        try:
            cameras, sightings = _Wrapper(_pieces(stream, path, report)).read()
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise _not_openpose(error, path) from None
    views = [
        View(sightings[c.frames].track(DGS_FPS, c.width, c.height), c.camera, str(c.id or ""))
        for c in cameras
        if not re.fullmatch(r"[cC]\d?", c.camera)
    ]
    if not views:
        raise SignlociError("no camera in it faces a signer.", _EXPECTED, path=path)
    return views


def _not_openpose(error: Exception, path: Path) -> SignlociError:
    cause = re.sub(r" \(byte \d+\)", "", str(error))  # counted within a piece, so of no use
    return SignlociError(f"not OpenPose JSON, or damaged ({cause}).", _EXPECTED, path=path)


def _pieces(stream: IO[bytes], path: Path, report: Report) -> Iterator[bytes]:
    size, on_disk = path.stat().st_size, getattr(stream, "fileobj", stream)
    while piece := stream.read(_PIECE_BYTES):
        if max(size, stream.tell()) > limits.POSE_BYTES:
            raise too_large()
        report(f"Reading {path.name}", on_disk.tell(), size)
        yield piece


class _Wrapper:
    """Takes each `frames` object out of the text. What is left is small, and decoded whole."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces = iter(pieces)
        self._text = b""

    def read(self) -> tuple[list[_Camera], list[Sightings]]:
        decoder = msgspec.json.Decoder(dict[int, _Frame])
        outline, cameras = b"", list[Sightings]()
        while True:
            found = _FRAMES_KEY.search(self._text)
            if found:
                outline += self._text[: found.start()] + b'"frames":%d' % len(cameras)
                self._text = self._text[found.end() :]
                wanted = not _OVERVIEW_CAMERA.search(outline)
                cameras.append(Sightings())
                for batch in self._batches():
                    if wanted:
                        _add(cameras[-1], decoder.decode(b"{%b}" % batch))
                if len(cameras) > _MOST_CAMERAS:
                    raise msgspec.DecodeError(f"more than {_MOST_CAMERAS} cameras")
            elif not self._read_on():
                break
        outline = (outline + self._text).removeprefix(BOM_UTF8)
        decoded = msgspec.json.decode(outline, type=list[_Camera] | _Camera, strict=False)
        listed = decoded if isinstance(decoded, list) else [decoded]
        if [camera.frames for camera in listed] != list(range(len(cameras))):
            raise msgspec.DecodeError("each camera must have one object of frames")
        return listed, cameras

    def _batches(self) -> Iterator[bytes]:
        """Runs of whole frames, up to the brace that closes their object."""
        while True:
            end, closed = _whole_frames(self._text)
            yield self._text[:end].lstrip().removeprefix(b",")
            self._text = self._text[end + closed :]
            if closed:
                return
            if not self._read_on():
                raise msgspec.DecodeError("it is cut off")

    def _read_on(self) -> bool:
        if len(self._text) > limits.POSE_FRAME_BYTES:
            raise msgspec.DecodeError("no whole frame within a megabyte")
        piece = next(self._pieces, b"")
        self._text += piece
        return bool(piece)


def _whole_frames(text: bytes) -> tuple[int, bool]:
    """Where the last whole frame in `text` ends, and whether their object is closed there."""
    if b"\\" in text:
        text = re.sub(rb"\\.", b"__", text)
    codes = np.frombuffer(text, np.uint8)
    places = np.flatnonzero((codes >= ord("{")) | (codes == ord('"')))
    marks = codes[places]
    unquoted = np.cumsum(marks == ord('"')) % 2 == 0
    opens, closes = unquoted & (marks == ord("{")), unquoted & (marks == ord("}"))
    depth = np.cumsum(opens) - np.cumsum(closes)
    if (depth < 0).any():
        return int(places[np.argmax(depth < 0)]), True
    ends = places[closes & (depth == 0)]
    return (int(ends[-1]) + 1 if len(ends) else 0), False
