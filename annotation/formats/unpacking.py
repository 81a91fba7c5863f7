"""Opens zips and workbooks, so that each source is one table or one text."""

import io
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path, PurePosixPath
from typing import IO

from annotation.formats import sheets
from annotation.formats.context import Context
from annotation.formats.limits import MAX_UNPACKED_BYTES, MAX_ZIP_DEPTH, MAX_ZIP_MEMBERS
from annotation.formats.readers import FORMAT_OF_EXTENSION
from annotation.formats.sources import Source

_ZIP, _OLD_EXCEL = (b"PK\x03\x04", b"PK\x05\x06"), b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_BRAT_SETTINGS = "annotation.conf"
_NOT_DATA = {"readme", "license", "licence", "copying", "changelog"}


def sources_at(paths: Iterable[Path]) -> list[Source]:
    """A folder stands for the files in it, as a zip does."""
    sources = []
    for path in paths:
        if not path.is_dir():
            sources.append(Source.from_path(path))
            continue
        for file in sorted(path.rglob("*")):
            if file.is_file() and not _is_litter(file.relative_to(path).parts):
                sources.append(replace(Source.from_path(file), packed=True))
    return sources


@contextmanager
def unpacked(sources: Iterable[Source], context: Context) -> Iterator[list[Source]]:
    with ExitStack() as open_files:
        unpacker = _Unpacker(open_files, context)
        files = _pair_annotations([file for source in sources for file in unpacker.files_in(source, depth=0)])
        folders = [file.path.parent.parts for file in files]
        shared = len(list(takewhile(lambda names: len(set(names)) == 1, zip(*folders, strict=False))))
        yield [
            replace(file, short_name="/".join([*folder[shared:], file.path.stem]), alone=len(files) == 1)
            for file, folder in zip(files, folders, strict=True)
        ]


def owners(files: list[Source]) -> list[str]:
    """Each file's annotator, where each is one person's: its name, or else its sheet's or its folder's."""
    for names in zip(*((file.path.stem, file.sheet or "", file.path.parent.name) for file in files), strict=True):
        if all(names) and len(set(names)) == len(names):
            return list(names)
    return [" ".join(filter(None, [file.short_name, file.sheet])) for file in files]


class _Unpacker:
    def __init__(self, open_files: ExitStack, context: Context) -> None:
        self._open_files = open_files
        self._context = context
        self._totals: Counter[str] = Counter()

    def files_in(self, source: Source, depth: int) -> Iterator[Source]:
        path = source.path
        if path.name == _BRAT_SETTINGS:
            yield source
            return
        if source.packed and (path.suffix.lower() not in FORMAT_OF_EXTENSION or path.stem.lower() in _NOT_DATA):
            self._context.findings.notice("A file that holds no reviews, by its name, was passed over", source.name)
            return
        head = b"" if source.packed and path.suffix.lower() in (".txt", ".ann") else source.head()
        archive = self._open_zip(source) if head.startswith(_ZIP) else None
        if head.startswith(_OLD_EXCEL) or (archive and _WORKBOOK_PARTS.intersection(archive.namelist())):
            if archive:
                _check_sheets(source, archive)
            yield from (replace(source, sheet=name) for name in sheets.choose_sheets(source, self._context))
        elif archive:
            if "[Content_Types].xml" in archive.namelist():
                raise source.fault(
                    "this is an Office document, but no spreadsheet. Save its reviews as a table or text"
                )
            if "readerly.json" in archive.namelist():
                raise source.fault("this is a project archive. Open it on the home page, or with import_archive")
            if depth >= MAX_ZIP_DEPTH:
                raise source.fault(f"zips are opened only {MAX_ZIP_DEPTH} deep. Unpack it first")
            for member in self._members(source, archive):
                yield from self.files_in(member, depth + 1)
        else:
            yield source

    def _open_zip(self, source: Source) -> zipfile.ZipFile:
        stream = self._open_files.enter_context(source.open())
        try:
            # A member of a zip cannot seek without unpacking itself again.
            archive = zipfile.ZipFile(io.BytesIO(stream.read()) if isinstance(stream, zipfile.ZipExtFile) else stream)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise source.fault("it begins like a zip or a spreadsheet, but is damaged or cut short") from None
        # zipfile never gives more of a member than the size stated here.
        self._totals.update(bytes=sum(info.file_size for info in archive.infolist()), members=len(archive.infolist()))
        if self._totals["bytes"] > MAX_UNPACKED_BYTES:
            raise source.fault(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20:,} MB. Split it")
        if self._totals["members"] > MAX_ZIP_MEMBERS:
            raise source.fault(f"it holds more than the limit of {MAX_ZIP_MEMBERS:,} files. Split it")
        return archive

    def _members(self, source: Source, archive: zipfile.ZipFile) -> Iterator[Source]:
        for info in archive.infolist():
            name = _member_name(info)
            if not name.endswith("/") and not _is_litter(PurePosixPath(name).parts):
                if info.flag_bits & 0x1:
                    raise source.fault("it is protected by a password. Unpack it first")
                if info.compress_type == zipfile.ZIP_LZMA:
                    _try_unpacking(source, archive, info)
                yield Source(f"{source.name}/{name}", partial(_open_member, archive, info), info.file_size, packed=True)


def _check_sheets(source: Source, workbook: zipfile.ZipFile) -> None:
    for info in workbook.infolist():
        if info.filename.startswith("xl/worksheets/") and info.filename.endswith(".xml"):
            with _open_member(workbook, info) as sheet_xml:
                sheets.refuse_far_cells(source, sheet_xml)


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(info)
    except (ValueError, OverflowError, RuntimeError):  # It is placed outside the file, or its header is garbled.
        raise zipfile.BadZipFile("the zip is damaged, or packed in a way that Readerly does not read") from None


def _try_unpacking(source: Source, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> None:
    try:
        with archive.open(info) as member:
            while member.read(2**16):
                pass
    except Exception as error:  # LZMAError cannot be named: some builds of Python lack its module.
        raise source.fault(f"it cannot be unpacked: {error}") from None


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename.replace("\\", "/")
    if info.flag_bits & 0x800:
        return name
    try:  # macOS writes UTF-8 without saying so.
        return name.encode("cp437").decode()
    except UnicodeError:
        return name


def _is_litter(parts: tuple[str, ...]) -> bool:
    """What operating systems, editors and version control leave in a folder."""
    return any(part.startswith((".", "~$")) or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts)


def _pair_annotations(files: list[Source]) -> list[Source]:
    """Give each brat text its .ann file and its folder's settings."""
    annotations = {file.name[:-4]: file for file in files if file.name.lower().endswith(".ann")}
    settings = {file.path.parent: file for file in files if file.path.name == _BRAT_SETTINGS}
    files = [
        replace(file, annotations=annotations.pop(file.name[:-4]), settings=settings.get(file.path.parent))
        if file.name.lower().endswith(".txt") and file.name[:-4] in annotations
        else file
        for file in files
    ]
    for orphan in annotations.values():
        raise orphan.fault("a brat .ann file needs the .txt file of the same name beside it")
    return [file for file in files if not file.name.lower().endswith((".ann", _BRAT_SETTINGS))]
