"""Writes a project's archive, from one moment of the database and in constant memory."""

import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO, Any

import msgspec
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotation import database
from annotation.archive import tables
from annotation.archive.tables import Manifest, Person, Table
from annotation.models import Project, User
from annotation.services import audit, browsing, loading
from annotation.services.gold import basis_of


@dataclass(frozen=True)
class Archived:
    file_name: str
    rows: dict[str, int]


def write_archive(project: Project, output: IO[bytes], viewer: User | None = None) -> Archived:
    """`viewer` gets the file, so what they submit from now on is assisted."""
    if viewer:
        others = loading.saved_readings(project).filter(review=OuterRef("id")).exclude(annotator=viewer)
        answered = project.reviews.filter(Q(writer_rating__isnull=False) | Q(gold__isnull=False) | Exists(others))
        browsing.record_exposure(viewer, answered)
    people: set[int] = set()
    with database.snapshot(), zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        counts = {t.file_name: _write(archive, t.file_name, _rows(project, t, people)) for t in tables.TABLES}
        everyone = User.objects.order_by("id").values(*Person.__struct_fields__)
        counts[tables.PEOPLE] = _write(archive, tables.PEOPLE, (row for row in everyone if row["id"] in people))
        _write(archive, tables.MANIFEST, [Manifest(tables.VERSION, counts)])
    audit.record(audit.Action.EXPORTED, project, format="archive")
    return Archived(f"{project.slug}-archive.zip", counts)


def _stored(project: Project, table: Table) -> QuerySet[Any]:
    rows = table.model._default_manager.order_by("pk")
    if not table.owner:
        return rows.filter(pk=project.id)
    owner = next(
        other for other in tables.TABLES if other.model is table.model._meta.get_field(table.owner).related_model
    )
    return rows.filter(**{f"{table.owner}__in": _stored(project, owner).order_by()})


def _rows(project: Project, table: Table, people: set[int]) -> Iterator[dict[str, Any]]:
    rows: QuerySet[Any, dict[str, Any]] = _stored(project, table).values(*(field.attname for field in table.fields))
    if table is tables.GOLD:
        # A basis is made of row ids, which change. How far the readings have moved from it does not.
        rows = rows.annotate(drift=F("basis") - Coalesce(basis_of("review"), 0))
    user_columns = [field.attname for field in table.fields if field.related_model is User]
    for row in rows.iterator(chunk_size=1 if table is tables.SNAPSHOTS else 1000):
        people.update(row[column] for column in user_columns)
        if "drift" in row:
            row["basis"] = row.pop("drift")
        yield row


def _write(archive: zipfile.ZipFile, name: str, rows: Iterable[object]) -> int:
    count = 0
    with archive.open(name, "w", force_zip64=True) as member:
        for row in rows:
            member.write(msgspec.json.encode(row) + b"\n")
            count += 1
    return count
