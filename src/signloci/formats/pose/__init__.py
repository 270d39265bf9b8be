"""Pose: each signer's movements, and where each of their signs is made.

sources    which file shows which signer of which recording
openpose   the DGS wrapper and folders of frames      posefile   .pose      video   estimation
skeleton   one signer among the people in a frame
fit        frame rate, length and mirroring, checked against the transcript
geometry   from a track to the pose of each sign

numpy is imported only once there is pose to read.
"""

from collections.abc import Callable, Iterable
from math import isfinite
from os import PathLike

from signloci.document import Document, PoseTrack
from signloci.formats.pose import sources as matching
from signloci.formats.pose.sources import Source, View, find_beside
from signloci.support import files
from signloci.support.errors import SignlociError
from signloci.support.progress import Report, silent

__all__ = ["attach", "find_beside"]


def attach(
    document: Document,
    sources: Iterable[str | PathLike[str]] = (),
    *,
    videos: Iterable[str | PathLike[str]] = (),
    fps: float | None = None,
    mirrored: bool = False,
    report: Report | None = None,
) -> None:
    """Fill `document.pose` and each sign's `pose`, and note which signers are left without.

    A source or video is a path or `SIGNER=path`. `fps` overrides the frame rate, and `mirrored`
    says that the video is a mirror image; both are otherwise checked against the transcript.
    The document must have been linearised, and is left as it was if a source is refused.
    """
    if fps is not None and not (isfinite(fps) and fps > 0):
        raise SignlociError(f"{fps} is not a frame rate.", "Give one such as --pose-fps 25.")
    readers: list[tuple[Source, Callable[[Source, Report], list[View]]]] = [
        *((matching.parse(given, document), _read) for given in sources),
        *((matching.parse(given, document), _estimate) for given in videos),
    ]
    tracks, notes = dict[str, PoseTrack](), list[str]()
    timed = {sign.signer for sign in document.signs if sign.start_ms is not None} if readers else ()
    if readers and not timed:
        notes.append("The signs have no times, so the pose is not used.")
    for source, read in readers if timed else ():
        try:
            views = read(source, report or silent)
            for signer, view in _by_signer(source, views, document).items():
                if signer in tracks:
                    raise SignlociError(
                        f"a second source of pose for signer {signer!r}.",
                        "Give one a signer, as SIGNER=FILE.",
                    )
                if signer in timed:
                    tracks[signer] = view.track
                    notes += _fit(source, view, signer, document, fps, mirrored)
        except SignlociError as error:
            error.path = error.path or source.path
            raise
    if tracks:
        from signloci.formats.pose.geometry import locate

        document.pose.update(tracks)
        locate(document)
    document.notes += [
        note for note in notes + _gaps(document, bool(readers)) if note not in document.notes
    ]


def _read(source: Source, report: Report) -> list[View]:
    from signloci.formats.pose import openpose, posefile

    if files.is_folder(source.path):
        return [openpose.read_folder(source.path, report)]
    if files.plain_name(source.path).suffix.lower() == ".pose":
        return [View(posefile.read(source.path))]
    return openpose.read_wrapper(source.path, report)


def _estimate(source: Source, report: Report) -> list[View]:
    from signloci.formats.pose import video

    return [View(video.estimate(source.path, report))]


def _by_signer(source: Source, views: list[View], document: Document) -> dict[str, View]:
    for view in views:  # another recording is the likelier fault, so it is reported first
        matching.has_same_id(source, view, document)
    return matching.assign(source, views, document)


def _fit(
    source: Source, view: View, signer: str, document: Document, fps: float | None, mirrored: bool
) -> list[str]:
    from signloci.formats.pose import fit

    view.track.origin_ms = matching.origin_ms(source, signer, document)
    notes = fit.settle(
        view.track,
        document,
        signer,
        fps=fps,
        mirrored=mirrored,
        same_id=matching.has_same_id(source, view, document),
        same_name=matching.is_named_after(source, document),
    )
    return [f"{source.path.name}: {note}" for note in notes]


def _gaps(document: Document, was_given: bool) -> list[str]:
    """What the user should know about signs that have no pose."""
    placed: dict[str, list[bool]] = {}
    for sign in document.signs:
        placed.setdefault(sign.signer, []).append(sign.pose is not None)
    if placed and not (was_given or document.pose) and not any(map(any, placed.values())):
        return ["No pose, so the spatial relations are absent. Give it with --pose or --video."]
    notes = []
    for signer, found in sorted(placed.items()):
        who = f"signer {signer}" if signer else "the signer"
        if not any(found):
            why = ": no hand was seen during a sign" if signer in document.pose else ""
            notes.append(f"No pose for {who}{why}, so their spatial relations are absent.")
        elif found.count(False) > len(found) / 10:
            notes.append(f"No pose for {found.count(False)} of the {len(found)} signs of {who}.")
    return notes
