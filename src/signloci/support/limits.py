"""Limits on input, set well above what corpora hold. docs/limits.md explains each."""

from os import PathLike

from signloci.support.errors import SignlociError

MEGABYTE = 2**20

FILE_BYTES = 256 * MEGABYTE
"""A transcript, table or text file, both on disk and unpacked."""

POSE_BYTES = 16_384 * MEGABYTE
"""An unpacked pose file. An hour of OpenPose from three cameras is about 2,000 MB."""

POSE_FRAMES = 2_500_000
"""Frames of one signer's pose: 14 hours at 50 a second."""

POSE_FRAME_BYTES = MEGABYTE
"""One frame of OpenPose JSON."""

MODEL_BYTES = 4_096 * MEGABYTE
"""An unpacked model file."""

UPLOAD_BYTES = 64 * MEGABYTE
"""A transcript dropped onto the workbench page."""

FILE_LINES = 5_000_000
"""Lines of a text format, empty ones too."""

LINE_CHARACTERS = 100_000
"""One line of a text format."""

GLOSS_CHARACTERS = 1_000
"""One gloss."""

DOCUMENT_SIGNS = 1_000_000
"""Signs in one document."""

EDIT_BYTES = 16 * MEGABYTE
"""One edit sent by the workbench page."""

PROJECT_LAYERS = 200
"""Annotators in one workbench project."""

CONVENTION_BYTES = MEGABYTE
"""A convention file."""

TAGS = 300
"""Different tags that one tagger learns."""

TABLE_ROWS = 2_000_000
"""Rows of a table or sheet, empty ones too."""

TABLE_COLUMNS = 2_000
"""Columns of a table or sheet that have something in them."""

TABLE_CELLS = 50_000_000
"""Cells of a table or sheet, empty ones too."""


def check_signs(count: int, path: str | PathLike[str] | None = None) -> None:
    if count > DOCUMENT_SIGNS:
        raise SignlociError(
            f"a document has more than the limit of {DOCUMENT_SIGNS:,} signs.",
            "Split it into smaller files.",
            path=path,
        )
