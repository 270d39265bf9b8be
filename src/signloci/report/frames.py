"""Still pictures from a transcript's videos, as in Table 2 of Yin et al. 2021."""

from base64 import b64encode
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from signloci.document import Document, Media, Sign
from signloci.formats.recordings import Library, videos_of
from signloci.support.errors import require_extra

if TYPE_CHECKING:
    from av import VideoFrame
    from av.container import InputContainer

WIDTH = 360
"""In pixels. A handshape can be made out, and a picture takes about 10 kB."""


class Frames:
    def __init__(self, document: Document, library: Library) -> None:
        require_extra("frames", "av")
        beside = Path(document.path).absolute().as_posix()
        found = ((media, library.find(media, beside)) for media in videos_of(document))
        self._videos = {media: path for media, path in found if path}
        self._opened: dict[Media, InputContainer] = {}
        self._closing = ExitStack()
        self._pictures: dict[Sign, str | None] = {}

    def close(self) -> None:
        self._closing.close()

    def of(self, sign: Sign) -> str | None:
        """The frame in the middle of a sign as a data URL, if the sign can be seen in a video."""
        if sign not in self._pictures:
            picture = self._picture(sign)
            source = f"data:image/jpeg;base64,{b64encode(picture).decode()}" if picture else None
            self._pictures[sign] = source
        return self._pictures[sign]

    def notes(self) -> list[str]:
        """What the reader should know of the frames that were asked for so far."""
        if not self._videos:
            return ["Video frames were asked for, but no video of this transcript was found."]
        missing = sum(picture is None for picture in self._pictures.values())
        notes = []
        if missing < len(self._pictures):
            notes.append("This page shows people’s faces. Share it only as they have agreed.")
        if missing:
            notes.append(f"Signs that no readable video shows have no frame: {missing}.")
        return notes

    def _picture(self, sign: Sign) -> bytes | None:
        import av

        own = [media for media in self._videos if media.signer == sign.signer]
        media = next(iter(own or [media for media in self._videos if not media.signer]), None)
        if media is None or sign.start_ms is None:
            return None
        middle = (sign.start_ms + (sign.end_ms or sign.start_ms)) / 2 + media.origin_ms
        try:
            if media not in self._opened:
                # A playlist that is named like a video must not make the decoder fetch anything.
                video = av.open(str(self._videos[media]), options={"protocol_whitelist": "file"})
                self._opened[media] = self._closing.enter_context(video)
            frame = _frame_at(self._opened[media], middle / 1000)
            return _jpeg(frame) if frame else None
        except av.FFmpegError:
            return None


def _frame_at(video: "InputContainer", seconds: float) -> "VideoFrame | None":
    """The frame that shows at this time. Past the video's end there is none."""
    for stream in video.streams.video[:1]:
        tick = stream.time_base or Fraction(1, 1000)
        wanted = seconds + float((stream.start_time or 0) * tick)
        lasts = 1 / float(stream.average_rate or 25)
        video.seek(int(wanted / tick), stream=stream)
        for frame in video.decode(stream):
            if frame.time is not None and frame.time + lasts > wanted:
                return frame
    return None


def _jpeg(frame: "VideoFrame") -> bytes:
    import av

    width = min(frame.width, WIDTH) // 2 * 2
    height = max(frame.height * width // frame.width // 2 * 2, 2)
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height, encoder.pix_fmt = width, height, "yuvj420p"
    encoder.time_base = Fraction(1, 25)
    packets = encoder.encode(frame.reformat(width, height, "yuvj420p")) + encoder.encode(None)
    return b"".join(map(bytes, packets))
