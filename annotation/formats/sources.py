"""A file to be read, and what a reader gives back."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import chardet

from annotation.errors import BadFileError, Fault, quoted
from annotation.formats.findings import Findings
from annotation.records import ReviewRecord

MAX_FILE_BYTES = 500 * 2**20
DEFAULT_ANNOTATOR = "imported"
# Left to choose among all encodings, a detector takes short French files for Cyrillic or Baltic ones.
_DETECTED_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class Placed(NamedTuple):
    """A record, with the file and row that messages about it should name."""

    place: str
    record: ReviewRecord


Records = Iterator[Placed]


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    annotator: str | None = None  # For readings that name none.


@dataclass(frozen=True)
class Source:
    name: str
    content: bytes

    @classmethod
    def from_path(cls, path: Path) -> "Source":
        name = str(path).encode(errors="surrogateescape").decode(errors="replace")
        try:
            check_size(name, path.stat().st_size)
            return cls(name, path.read_bytes())
        except OSError as error:
            raise BadFileError(Fault(name, f"cannot be opened: {error.strerror}")) from error

    def fault(self, cause: str, line: int | None = None) -> BadFileError:
        return BadFileError(Fault(f"{self.name}, line {line}" if line else self.name, cause))

    def text(self, encoding: str | None, findings: Findings) -> str:
        content = self.content
        chosen = (
            encoding
            or chardet.detect(content, max_bytes=len(content), include_encodings=_DETECTED_ENCODINGS)["encoding"]
        )
        if chosen is None:
            raise self.fault("it is not text in UTF-8, UTF-16 or Windows-1252. If it is text, give its encoding")
        try:
            text = content.decode(chosen)
        except LookupError:
            raise self.fault(f"{quoted(chosen)} is not a known text encoding") from None
        except UnicodeError as error:
            line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise self.fault(
                f"these bytes are not {chosen}. Save the file as UTF-8, or give its encoding", line
            ) from None
        if not encoding and chosen == "Windows-1252" and not text.isascii():
            findings.notice("The file is not UTF-8, and was read as Windows-1252", self.name)
        return text.removeprefix("\ufeff")


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFileError(Fault(name, f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Split it"))
