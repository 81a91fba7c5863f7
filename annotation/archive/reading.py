"""Reads an archive and checks all of it. Anyone can have written the file."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any

import msgspec

from annotation.archive import tables
from annotation.archive.tables import Manifest, Person, Table
from annotation.errors import BadFileError, Fault, InvalidInputError
from annotation.formats.intake import check_review
from annotation.formats.limits import MAX_UNPACKED_BYTES
from annotation.models import Snapshot, User
from annotation.models.readings import StoredAnswer
from annotation.names import clean_name, clean_username, refuse_repeats
from annotation.opinions import place_opinions
from annotation.records import ReviewRecord
from annotation.scales import Scale
from annotation.services import snapshots

# What zipfile and gzip raise on a file that is cut short, damaged, encrypted or packed in some other way.
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Archive:
    name: str
    people: list[Person]
    rows: dict[Table, list[Any]]


def read_archive(name: str, file: IO[bytes]) -> Archive:
    with _faults_at(name), zipfile.ZipFile(file) as packed:
        manifest = _manifest(packed)
        archive = Archive(
            name,
            _rows(name, packed, tables.PEOPLE, Person, manifest),
            {table: _rows(name, packed, table.file_name, table.row_type, manifest) for table in tables.TABLES},
        )
        if len(archive.rows[tables.PROJECT]) != 1 or not archive.rows[tables.GUIDELINES]:
            raise InvalidInputError("it must hold one project, with its guidelines")
        refuse_repeats((clean_username(person.username) for person in archive.people), "people")
    _check_references(archive)
    _check_categories(archive)
    _check_reviews_and_answers(archive)
    _check_snapshots(archive)
    return archive


@contextmanager
def _faults_at(place: str) -> Iterator[None]:
    try:
        yield
    except (InvalidInputError, msgspec.DecodeError) as error:
        advice = ". It may come from a newer Readerly" if "unknown field" in str(error) else ""
        raise BadFileError(Fault(place, str(error).replace("`$.", "`") + advice)) from None
    except _UNREADABLE as error:
        raise BadFileError(Fault(place, f"it is damaged, or is no project archive ({error})")) from None


def _manifest(packed: zipfile.ZipFile) -> Manifest:
    if tables.MANIFEST not in packed.namelist():
        raise InvalidInputError("this zip is no project archive. Bring exports in under Import, or with import_data")
    if sum(member.file_size for member in packed.infolist()) > MAX_UNPACKED_BYTES:
        raise InvalidInputError(f"unpacked, it is over the limit of {MAX_UNPACKED_BYTES // 2**20:,} MB")
    if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in packed.infolist()):
        raise InvalidInputError("it was packed again in a way that Readerly does not read")
    manifest = msgspec.json.decode(packed.read(tables.MANIFEST), type=Manifest)
    known = {tables.PEOPLE, *(table.file_name for table in tables.TABLES)}
    if manifest.archive > tables.VERSION or manifest.rows.keys() - known:
        raise InvalidInputError("it comes from a newer Readerly. Upgrade this installation first")
    return manifest


def _rows(name: str, packed: zipfile.ZipFile, file_name: str, kind: type, manifest: Manifest) -> list[Any]:
    rows: list[Any] = []
    if file_name in packed.namelist():
        decoder: msgspec.json.Decoder[Any] = msgspec.json.Decoder(kind)
        with io.BufferedReader(packed.open(file_name)) as lines:  # type: ignore[type-var]
            for number, line in enumerate(lines, 1):
                with _faults_at(f"{name}: {file_name}, line {number}"):
                    rows.append(decoder.decode(line))
    if len(rows) != manifest.rows.get(file_name, 0):
        raise InvalidInputError(
            f"{file_name} has {len(rows):,} rows, not the {manifest.rows.get(file_name, 0):,} written"
        )
    return rows


def _placed(archive: Archive, table: Table) -> Iterator[tuple[str, Any]]:
    for number, row in enumerate(archive.rows[table], 1):
        yield f"{archive.name}: {table.file_name}, line {number}", row


def _check_references(archive: Archive) -> None:
    """So that no row can be tied to another project of this installation."""
    ids: dict[Any, set[int]] = {User: {person.id for person in archive.people}}
    for table, rows in archive.rows.items():
        ids[table.model] = {getattr(row, table.model._meta.pk.attname) for row in rows}
        if len(ids[table.model]) < len(rows):
            raise BadFileError(Fault(f"{archive.name}: {table.file_name}", "two rows have the same id"))
        for field in (field for field in table.fields if field.is_relation):
            for place, row in _placed(archive, table):
                if (target := getattr(row, field.attname)) is not None and target not in ids[field.related_model]:
                    raise BadFileError(Fault(place, f"its {field.name} is not in the archive"))


def _check_categories(archive: Archive) -> None:
    merges = {row.id: row.merged_into_id for row in archive.rows[tables.CATEGORIES]}
    for place, row in _placed(archive, tables.CATEGORIES):
        shown, passed = row.id, set()
        while shown is not None and shown not in passed:
            passed.add(shown)
            shown = merges[shown]
        if shown is not None:
            raise BadFileError(Fault(place, "its merges go round in a circle"))


def _check_reviews_and_answers(archive: Archive) -> None:
    [project] = archive.rows[tables.PROJECT]
    scale = Scale(project.scale_low, project.scale_high)
    categories = {None: None} | {row.id: row.name for row in archive.rows[tables.CATEGORIES]}
    reviews = {}
    for place, row in _placed(archive, tables.REVIEWS):
        same = ("text", "language", "meta", "sections", "sentences", "sentence_ids", "out_of_scope")
        reviews[row.id] = record = ReviewRecord(id=row.external_id, **{name: getattr(row, name) for name in same})
        with _faults_at(place):
            check_review(record)
    splits = {row.id: len(row.earlier_splits) for row in archive.rows[tables.REVIEWS]}
    review_of = {row.id: row.review_id for row in archive.rows[tables.READINGS]}
    for table in (table for table in tables.TABLES if issubclass(table.model, StoredAnswer)):
        for place, row in _placed(archive, table):
            review = reviews[review_of[row.reading_id] if table.owner == "reading" else row.review_id]
            with _faults_at(place):
                if row.rating is not None:
                    scale.whole_rating(row.rating)
                if any(opinion.category not in categories for opinion in row.opinions or ()):
                    raise InvalidInputError("an opinion's category is not in the archive")
                opinions = [opinion.named(categories[opinion.category]) for opinion in row.opinions or ()]
                # An offer's sentences are those of its own time, and it is not shown after a mending.
                if table is not tables.OFFERS or row.split == splits[review_of[row.reading_id]]:
                    place_opinions(opinions, review.text, review.sentences or ())


def _check_snapshots(archive: Archive) -> None:
    room = MAX_UNPACKED_BYTES
    for place, row in _placed(archive, tables.SNAPSHOTS):
        with _faults_at(place):
            clean_name(row.name, "name")
            with gzip.open(io.BytesIO(row.gzipped_jsonl)) as content:
                while chunk := content.read(2**20):
                    if (room := room - len(chunk)) < 0:
                        raise InvalidInputError(f"unpacked, snapshots are over {MAX_UNPACKED_BYTES // 2**20:,} MB")
            frozen = Snapshot(name=row.name, digest=row.digest, gzipped_jsonl=row.gzipped_jsonl)
            snapshots.check_digest(frozen)
            for record in snapshots.records(frozen):
                check_review(record)
                for answer in filter(None, [*(record.readings or ()), record.gold]):
                    place_opinions(answer.opinions or (), record.text, record.sentences or ())
