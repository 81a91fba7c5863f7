"""Names of people and reviews as names of files."""

import re

_LONGEST_STEM = 50  # In characters, each of which can take four of a file system's 255 bytes.
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


class FileNames:
    """Gives stems that are safe on any system, and that differ in more than case."""

    def __init__(self) -> None:
        self._repeats: dict[str, int] = {}

    def stem(self, name: str) -> str:
        stem = re.sub(r"^[^\w@+-]+|[^\w@+.-]+|\.+$", "_", name[:_LONGEST_STEM])
        if _WINDOWS_DEVICE.match(stem):
            stem = f"_{stem}"
        repeat = self._repeats[stem.casefold()] = self._repeats.get(stem.casefold(), 0) + 1
        return stem if repeat == 1 else f"{stem}~{repeat}"
