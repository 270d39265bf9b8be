"""A project's video and pose: finding them, and taking those that are dropped onto the page."""

import filecmp
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.util import find_spec
from itertools import chain, count
from pathlib import Path
from typing import Any

from signloci.document import Document, Media
from signloci.formats import pose, recordings
from signloci.formats.pose.sources import Source, is_named_after
from signloci.formats.recordings import Library
from signloci.support.errors import SignlociError
from signloci.support.files import safe_name
from signloci.workbench.intake import Intake
from signloci.workbench.reading import for_the_page
from signloci.workbench.refusals import NotFound
from signloci.workbench.store import Project

_POSE = re.compile(r".*(\.pose|(openpose|keypoints).*\.json)(\.gz)?", re.IGNORECASE)


def kind_of(name: str) -> str:
    """`video`, `pose`, or empty for what may be a transcript."""
    extension = Path(name).suffix.lower()
    if extension in recordings.VIDEOS and extension not in recordings.TYPES:
        raise SignlociError(
            "browsers do not play this kind of video.",
            "Convert it to MP4, and add that.",
            path=name,
        )
    return "video" if extension in recordings.TYPES else "pose" if _POSE.fullmatch(name) else ""


class Recordings:
    """`folders` are the only ones, beside the project's own, whose videos are served."""

    def __init__(self, project: Project, intake: Intake, folders: Iterable[Path]) -> None:
        self._project, self._intake = project, intake
        self._named_folders = list(folders)
        self._named = Library(self._named_folders)
        self._scan()

    def _scan(self) -> None:
        uploads = self._project.uploads
        self._uploaded = Library([uploads] if uploads.is_dir() else [])

    @property
    def folders(self) -> list[Path]:
        uploads = self._project.uploads
        return [*self._named_folders, *([uploads] if uploads.is_dir() else [])]

    def _find(self, media: Media, transcript: Document) -> Path | None:
        return self._named.find(media, transcript.path) or self._uploaded.find(media, "")

    def videos(self, transcript: int) -> list[dict[str, Any]]:
        heading = self._project.heading(transcript)
        found = ((item, self._find(item, heading)) for item in recordings.videos_of(heading))
        return [
            {
                "name": item.file_name,
                "playable": recordings.playable_name(item),
                "signer": item.signer,
                "origin": item.origin_ms,
                "local": path is not None,
                "remote": recordings.remote_url(item),
                "named": item in heading.media,
                "fps": path and _frame_rate(path),
            }
            for item, path in found
        ]

    def video(self, transcript: int, number: int) -> Path:
        heading = self._project.heading(transcript)
        for named in recordings.videos_of(heading)[number : number + 1]:
            if path := self._find(named, heading):
                return path
        raise NotFound("This video has not been added, and is in no folder named with --media.")

    def hints(self, transcript: int) -> list[str]:
        """What to tell the user if a transcript names videos and none can be shown."""
        heading = self._project.heading(transcript)
        named = [each for each in heading.media if not each.is_sound]
        if not named or any(recordings.remote_url(e) or self._find(e, heading) for e in named):
            return []
        name, playable = named[0].file_name, recordings.playable_name(named[0])
        convert = f"convert it to {playable} and " if playable != name else ""
        return [f"To see {name}, {convert}drop it onto the page, or name its folder with --media."]

    def keep(self, received: Path, name: str) -> str:
        """Give a finished upload its name, or the next free one. It replaces no other file."""
        wanted = Path(safe_name(name))
        others = (f"{wanted.stem} ({number}){wanted.suffix}" for number in count(2))
        with self._intake.busy:
            for path in map(self._project.uploads.joinpath, chain([wanted.name], others)):
                if not path.exists() or filecmp.cmp(path, received, shallow=False):
                    received.replace(path)
                    break
            self._scan()
        return path.name

    def attach(self, name: str, transcript: int | None, signer: str | None) -> dict[str, Any]:
        """To the transcript that was chosen or, with none, to those whose names it fits."""
        path, kind = self._project.uploads / safe_name(name), kind_of(name)
        if not kind or not path.is_file():
            raise NotFound("No such video or pose has been added.")
        step = self._attach_video if kind == "video" else self._attach_pose
        transcripts, notes = step(path, transcript, signer)
        return {"kind": kind, "name": path.name, "transcripts": transcripts, "notes": notes}

    def _attach_video(
        self, path: Path, chosen: int | None, signer: str | None
    ) -> tuple[list[int], list[str]]:
        project = self._project
        keys = [each.id for each in project.transcripts()] if chosen is None else [chosen]
        showing = [
            key
            for key, heading in zip(keys, map(project.heading, keys), strict=True)
            if any(
                self._uploaded.find(item, "") == path.resolve()
                for item in recordings.videos_of(heading)
            )
        ]
        if chosen is not None and (signer or not showing):
            project.choose_video(chosen, path.name, signer or "")
            return [chosen], []
        return showing, []

    def _attach_pose(
        self, path: Path, chosen: int | None, signer: str | None
    ) -> tuple[list[int], list[str]]:
        project = self._project
        fitting = (
            e.id
            for e in project.transcripts()
            if is_named_after(Source(path), project.heading(e.id))
        )
        keys = list(fitting) if chosen is None else [chosen]
        if len(keys) != 1:
            return [], []
        source = path if signer is None else f"{signer}={path}"
        try:
            document = self._intake.renew(keys[0], lambda each: pose.attach(each, [source]))
        except SignlociError as error:
            problem = f"{path.name}: {error.cause}".replace(str(path), path.name)
            if chosen is None:
                return [], [problem]
            raise SignlociError(problem) from None
        path.unlink()  # the project now holds it
        return keys, [for_the_page(note) for note in document.notes if path.name in note]


@lru_cache(maxsize=256)
def _frame_rate(video: Path) -> float | None:
    """By which the page steps one frame. Without the `frames` extra, the page measures it."""
    if not find_spec("av"):
        return None
    import av

    try:
        with av.open(str(video), options={"protocol_whitelist": "file"}) as container:
            rates = (stream.average_rate for stream in container.streams.video)
            return next((float(rate) for rate in rates if rate), None)
    except av.FFmpegError:
        return None
