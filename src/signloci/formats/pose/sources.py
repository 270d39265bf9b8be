"""Which pose belongs to which transcript, signer and video."""

import re
from os import PathLike, fspath
from pathlib import Path
from typing import NamedTuple

from signloci.document import Document, Media, PoseTrack
from signloci.support import files
from signloci.support.errors import SignlociError

_CORPUS_ID = re.compile(r"(?<!\d)\d{7}(?:-\d{8}-\d{8})?(?!\d)")
_CAMERA = re.compile(r"1?([ab])\d")  # a1 in a DGS pose file, 1a1 in the name of its video
_SIGNER_ENDINGS = ("_a", "_b", "_A", "_B", "_1a1", "_1b1", "_S1", "_S2")


class View(NamedTuple):
    """One camera's track, with what its file says about where it comes from."""

    track: PoseTrack
    camera: str = ""
    recording: str = ""


class Source(NamedTuple):
    path: Path
    signer: str | None = None  # as the user gave it

    @property
    def stem(self) -> str:
        """`story_A` for story_A.pose, story_A.mp4.pose, story_A_openpose.json.gz or a folder."""
        endings = r"(\.(mp4|mov|mpg|avi|webm|mkv))?([._]openpose)?(\.json|\.pose)?$"
        return re.sub(endings, "", files.plain_name(self.path).name.casefold(), count=1)


def find_beside(transcript: str | PathLike[str]) -> list[Path]:
    """The pose that lies beside a transcript and is named after it.

    For story.eaf that is story_openpose.json.gz, story_openpose.json, a folder story_openpose or
    story.pose, whichever comes first; or else one .pose file a signer, such as story_A.pose.
    """
    path = Path(transcript)
    name = files.plain_name(path)
    for ending in ("_openpose.json.gz", "_openpose.json", "_openpose", ".pose"):
        if files.exists(whole := path.parent / (name.stem + ending)):
            return [whole]
    found: list[Path] = []
    for ending in _SIGNER_ENDINGS:
        part = path.parent / f"{name.stem}{ending}.pose"
        is_ours = files.exists(part) and not files.exists(part.with_suffix(name.suffix))
        if is_ours and not any(part.samefile(other) for other in found):
            found.append(part)
    return found


def signers_of(document: Document) -> list[str]:
    return sorted({sign.signer for sign in document.signs})


def parse(given: str | PathLike[str], document: Document) -> Source:
    """`FILE` or `SIGNER=FILE`. A file that has `=` in its name is taken as a file."""
    text = fspath(given)
    name, equals, rest = text.partition("=")
    if not equals or files.exists(Path(text)):
        return Source(Path(text))
    path = Path(rest.strip()).expanduser()
    signer = _signer_called(name.strip(), document)
    if signer is None and name.strip() not in document.signers:
        raise SignlociError(
            f"{document.name} has no signer {name!r}.",
            f"Its signers are: {', '.join(map(repr, signers_of(document)))}",
            path=path,
        )
    return Source(path, name.strip() if signer is None else signer)


def assign(source: Source, views: list[View], document: Document) -> dict[str, View]:
    """The views of one source, by signer."""
    by_camera = {_signer_called(view.camera, document): view for view in views if view.camera}
    if source.signer is not None and (source.signer in by_camera or len(views) == 1):
        return {source.signer: by_camera.get(source.signer, views[0])}
    signers = signers_of(document)
    if source.signer is None and by_camera and {"A", "B"} & {name.upper() for name in signers}:
        return {signer: view for signer, view in by_camera.items() if signer is not None}
    if len(views) != 1:
        raise SignlociError(
            f"it has {len(views)} cameras that face a signer, for the signers {signers}.",
            "Cameras a1 and b1 go with signers A and B. Otherwise give one file a signer.",
        )
    video = _video_named(source, document)
    named = _signer_called(_last_word(source.stem), document)
    if named is None and video and video.signer in signers:
        named = video.signer
    if named is None and len(signers) != 1:
        raise SignlociError(
            f"it is not clear which signer of {document.name} this shows.",
            f"Say so, with one of {', '.join(signers)}: {signers[0]}={source.path}",
        )
    return {signers[0] if named is None else named: views[0]}


def is_named_after(source: Source, document: Document) -> bool:
    """Whether the file has the name of the transcript or of one of its videos."""
    return bool(_video_named(source, document)) or _begins(source.stem, document.name)


def has_same_id(source: Source, view: View, document: Document) -> bool:
    """Whether the pose states the id of this transcript's recording. Another id is refused."""
    if not view.recording:
        return False
    names = [document.name, *(Path(media.file_name).name for media in document.media)]
    ids = _CORPUS_ID.findall(" ".join(names))
    if view.recording in ids or any(_begins(name, view.recording) for name in names):
        return True
    if ids or not is_named_after(source, document):
        rename = "" if ids else f", or if this is it, name it {document.name}_openpose.json"
        raise SignlociError(
            f"this is the pose of recording {view.recording}, "
            f"but the transcript is of {ids[0] if ids else document.name}.",
            f"Give the pose of the same recording{rename}.",
        )
    return False


def origin_ms(source: Source, signer: str, document: Document) -> int:
    """The TIME_ORIGIN of the video that the pose was estimated from."""
    if video := _video_named(source, document):
        return video.origin_ms
    videos = [media for media in document.media if not media.is_sound]
    own = [
        media
        for media in videos
        if signer
        in (media.signer or None, _signer_called(_last_word(Path(media.file_name).stem), document))
    ]
    origins = {media.origin_ms for media in own or videos}
    if len(origins) > 1:
        raise SignlociError(
            f"the videos of {document.name} start at different times, "
            "and it is not clear which of them this shows.",
            f"Name it after its video: {', '.join(Path(media.file_name).stem for media in videos)}",
        )
    return origins.pop() if origins else 0


def _signer_called(name: str, document: Document) -> str | None:
    """The signer whom a name, a participant's code or a DGS camera stands for."""
    signers = signers_of(document)
    if name in signers:
        return name
    camera = _CAMERA.fullmatch(name.casefold())
    for signer in signers:
        participant = document.signers[signer].participant if signer in document.signers else ""
        if name and name.casefold() in (signer.casefold(), participant.casefold()):
            return signer
    return next((s for s in signers if camera and s.casefold() == camera[1]), None)


def _begins(name: str, start: str) -> bool:
    """`story_a` begins with `story`; `story2` and `1413451-11105600` are other recordings."""
    return bool(re.match(rf"{re.escape(start)}(?![^\W_]|-\d)", name, re.IGNORECASE))


def _last_word(stem: str) -> str:
    return re.split(r"[_\-. ]", stem)[-1]


def _video_named(source: Source, document: Document) -> Media | None:
    named = (
        media
        for media in document.media
        if Path(media.file_name).stem.casefold() == source.stem and not media.is_sound
    )
    return next(named, None)
