"""A file to be read, and what a reader gives back."""

import codecs
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import filterfalse, islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from annotation.errors import BadFileError, Fault, quoted
from annotation.formats.choices import ReadOptions as ReadOptions
from annotation.formats.limits import MAX_FILE_BYTES
from annotation.records import ReviewRecord

_SAMPLE_BYTES = 200_000
_SMALL_BYTES = 50_000
_ACCEPTED = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
# These resemble each other too much to be chosen unasked. Detecting them shows that a file is not Windows-1252.
LEGACY_ENCODINGS = {
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp949": "Korean",
    "koi8-r": "Russian",
    "mac-roman": "Western European, Mac",
    "cp850": "Western European, DOS",
}


class Placed(NamedTuple):
    """A record, with the file and row that messages about it should name."""

    place: str
    record: ReviewRecord


Records = Iterator[Placed]


@dataclass
class Source:
    name: str  # For messages. Inside a zip it begins with the zip's name.
    content: bytes | Callable[[], IO[bytes]]
    size: int = 0
    packed: bool = False  # Found in a zip or a folder, not named by the person.
    sheet: str | None = None
    # For a brat text, its .ann file and its folder's annotation.conf.
    annotations: "Source | None" = None
    settings: "Source | None" = None
    # Its path without extension, from the folder that all the files of the import share.
    short_name: str = ""
    alone: bool = True
    encoding: str | None = field(default=None, init=False)  # What it was last read as.
    _stream: IO[bytes] | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        if isinstance(self.content, bytes):
            self.size = len(self.content)
        check_size(self.name, self.size)

    @classmethod
    def from_path(cls, path: Path) -> "Source":
        name = str(path).encode(errors="surrogateescape").decode(errors="replace")
        try:
            if path.is_file():
                return cls(name, lambda: path.open("rb"), path.stat().st_size)
            with path.open("rb") as pipe:  # It can be read only once.
                return cls(name, pipe.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise BadFileError(Fault(name, f"cannot be opened: {error.strerror}")) from error

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @property
    def title(self) -> str:
        return self.name if self.sheet is None else f"{self.name}, sheet {quoted(self.sheet)}"

    @property
    def bytes_read(self) -> int:
        return self._stream.tell() if self._stream and not self._stream.closed else 0

    def fault(self, cause: str, line: int | None = None) -> BadFileError:
        return BadFileError(Fault(f"{self.title}, line {line}" if line else self.title, cause))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            content = self.content
            if callable(content) and self.size <= _SMALL_BYTES:
                content = _whole(content)
            with content() if callable(content) else io.BytesIO(content) as stream:
                self._stream = stream
                yield stream
        except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError) as error:
            raise self.fault(f"it cannot be unpacked: {error}") from None
        except OSError as error:
            raise self.fault(f"cannot be opened: {error.strerror or error}") from None

    def head(self) -> bytes:
        with self.open() as stream:
            return stream.read(512)

    @contextmanager
    def open_text(self, encoding: str | None) -> Iterator[IO[str]]:
        """Line ends stay as they are."""
        self.encoding = chosen = encoding or self.encoding or self._detected_encoding()
        try:
            codec = "utf-8-sig" if codecs.lookup(chosen).name == "utf-8" else chosen
            io.TextIOWrapper(io.BytesIO(), codec)
        except (LookupError, ValueError):
            raise self.fault(f"{quoted(chosen)} is not a known text encoding") from None
        try:
            with self.open() as stream:
                yield io.TextIOWrapper(stream, codec, newline="")
        except UnicodeError:
            cause = f"these bytes are not {chosen}. Save the file as UTF-8, or give its encoding"
            raise self.fault(cause, self._first_undecodable_line(codec)) from None

    def text(self, encoding: str | None, characters: int = -1) -> str:
        with self.open_text(encoding) as text:
            return text.read(characters).removeprefix("\ufeff")

    def lines(self, encoding: str | None) -> Iterator[str]:
        with self.open_text(encoding) as text:
            if first := text.readline():
                yield first.removeprefix("\ufeff")
            yield from text

    def _detected_encoding(self) -> str:
        with self.open() as stream:
            sample = stream.read(_SAMPLE_BYTES)
            if b"\0" not in sample:  # Otherwise it is UTF-16, or no text at all.
                # Only the lines that are not ASCII tell, and a few of them would be lost among the others.
                stream.seek(0)
                lines = filterfalse(bytes.isascii, iter(partial(stream.readline, 1000), b""))
                sample = b"".join(islice(lines, _SAMPLE_BYTES // 1000))
        if not sample:
            return "utf-8"
        import chardet  # Imported late, to keep start-up quick.

        considered = [*_ACCEPTED, *LEGACY_ENCODINGS]
        guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=considered, compat_names=False)
        name = guesses[0]["encoding"]
        if name is None:
            raise self.fault("it is not text in UTF-8, UTF-16 or Windows-1252. If it is text, give its encoding")
        if name.startswith("utf"):
            return name
        # UTF-8 with a few stray bytes must be refused at them, not have all its accents garbled.
        as_utf8 = sample.decode(errors="replace")
        if 2 * as_utf8.count("\ufffd") <= sum(not character.isascii() for character in as_utf8):
            return "utf-8"
        # On a few words, Windows-1252 can come a close second when it is right. When it is wrong, it is far behind.
        likely = (guess["encoding"] for guess in guesses if 2 * guess["confidence"] >= guesses[0]["confidence"])
        if sample.decode("cp1252", "replace") not in (sample.decode(other or name, "replace") for other in likely):
            raise self.fault(
                f"it is not UTF-8, and looks more like {name} than Windows-1252. "
                f"Give its encoding (--encoding {name} on the command line), or save it as UTF-8"
            )
        return "cp1252"

    def _first_undecodable_line(self, codec: str) -> int | None:
        try:
            with self.open() as stream:
                lines = io.TextIOWrapper(stream, codec, errors="replace")
                return next((number for number, line in enumerate(lines, 1) if "\ufffd" in line), None)
        except UnicodeError:  # UTF-16 without its byte-order mark.
            return None


@lru_cache(maxsize=2)
def _whole(opener: Callable[[], IO[bytes]]) -> bytes:
    """A file is opened several times in a row, which for the thousands in a zip is most of the work."""
    with opener() as stream:
        return stream.read()


def check_size(name: str, size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise BadFileError(Fault(name, f"it is larger than the limit of {MAX_FILE_BYTES // 2**20} MB. Split it"))
