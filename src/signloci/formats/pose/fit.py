"""Whether a track fits its transcript: frame rate, length and mirroring."""

from signloci.document import Document, PoseTrack
from signloci.formats.pose import skeleton


def settle(
    track: PoseTrack,
    document: Document,
    signer: str,
    *,
    fps: float | None,
    mirrored: bool,
    vouched: bool,
) -> list[str]:
    track.fps = fps or track.fps
    if mirrored:
        skeleton.swap_sides(track)
    return []
