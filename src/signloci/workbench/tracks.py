"""Pose in a project: a track for each signer, in parts that the page loads as it needs them."""

from collections.abc import Mapping

from msgspec import Struct

from signloci.document import JOINTS, PoseTrack
from signloci.workbench.database import Database
from signloci.workbench.refusals import NotFound

PART_FRAMES = 250


class Track(Struct):
    id: int
    signer: str
    fps: float
    width: int
    height: int
    origin_ms: int
    frames: int


class Tracks:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, transcript: int) -> list[Track]:
        rows = self._database.rows(
            "SELECT id, signer, fps, width, height, origin_ms, frames FROM tracks"
            " WHERE transcript = ?",
            transcript,
        )
        return [Track(*row) for row in rows]

    def part(self, track: int, part: int) -> bytes:
        query = "SELECT points FROM track_parts WHERE track = ? AND part = ?"
        for (points,) in self._database.rows(query, track, part):
            return bytes(points)
        raise NotFound("This project has no pose for that time.")

    def load(self, transcript: int) -> dict[str, PoseTrack]:
        """By signer."""
        found = {}
        for track in self.of(transcript):
            import numpy as np

            query = "SELECT points FROM track_parts WHERE track = ? ORDER BY part"
            data = bytearray().join(part for (part,) in self._database.rows(query, track.id))
            points = np.frombuffer(data, "<f4").reshape(-1, len(JOINTS), 2)
            size = track.width, track.height
            found[track.signer] = PoseTrack(points, track.fps, *size, track.origin_ms)
        return found

    def store(self, transcript: int, pose: Mapping[str, PoseTrack]) -> None:
        """In place of any that these signers had."""
        with self._database.transaction() as sql:
            for signer, track in pose.items():
                sql.execute(
                    "DELETE FROM tracks WHERE transcript = ? AND signer = ?", (transcript, signer)
                )
                [(key,)] = self._database.rows(
                    "INSERT INTO tracks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                    *(transcript, signer, float(track.fps), int(track.width), int(track.height)),
                    *(int(track.origin_ms), len(track.points)),
                )
                for part, first in enumerate(range(0, len(track.points), PART_FRAMES)):
                    points = track.points[first : first + PART_FRAMES].astype("<f4").tobytes()
                    sql.execute("INSERT INTO track_parts VALUES (?, ?, ?)", (key, part, points))
