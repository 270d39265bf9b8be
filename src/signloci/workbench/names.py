"""Names for files, whatever a transcript or a browser said."""

import re

_NOT_IN_FILE_NAMES = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.')
_LONGEST = 180  # bytes, which leaves room within the 255 that file systems allow


def safe_name(name: str) -> str:
    """One file's name on any system."""
    return _NOT_IN_FILE_NAMES.sub("_", name) or "_"


def file_name(name: str, extension: str) -> str:
    return f"{safe_name(name).encode()[:_LONGEST].decode(errors='ignore')}.{extension}"
