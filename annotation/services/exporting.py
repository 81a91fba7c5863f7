"""Exporting a project from one moment of the database, or from a snapshot."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from django.utils.translation import gettext

from annotation import database
from annotation.errors import InvalidInputError, quoted
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.writers import EXPORT_FORMATS, ExportFormat
from annotation.models import Project, Snapshot
from annotation.names import EVERYONE, GOLD, name_key
from annotation.records import ReadingRecord, ReviewRecord, counting_readings
from annotation.services import loading, snapshots

Records = Callable[[], Iterable[ReviewRecord]]


@dataclass(frozen=True)
class ExportResult:
    file_name: str
    notices: list[str]


def export_project(
    project: Project,
    output: IO[bytes],
    format_name: str,
    *,
    labels: str = EVERYONE,
    everything: bool = False,
    frozen: Snapshot | None = None,
) -> ExportResult:
    """`labels` is an annotator's name, "gold" or "all". The first two give only the reviews that have those labels."""
    export_format = EXPORT_FORMATS[format_name]
    if everything and export_format.one_reading_per_person:
        cause = gettext("%(format)s cannot tell drafts and skips from readings. Use JSON Lines.")
        raise InvalidInputError(cause % {"format": export_format.label})
    findings = Findings()
    with database.snapshot():
        readings = loading.saved_readings(project) if everything else project.readings.filter(counts=True)
        source: Records = (
            (lambda: snapshots.records(frozen)) if frozen else (lambda: loading.load_records(project, readings))
        )

        def records() -> Iterator[ReviewRecord]:
            return _chosen(source(), export_format, name_key(labels), everything, findings)

        if labels not in (EVERYONE, GOLD) and next(records(), None) is None:
            raise InvalidInputError(gettext("%(name)s has no readings in this project.") % {"name": quoted(labels)})
        # A whole live project's names come from a query, which spares a pass over its records.
        is_whole = frozen is None and labels == EVERYONE
        annotators: list[str] = []
        if export_format.one_reading_per_person:
            marking = readings.filter(opinions__isnull=False)
            annotators = loading.annotator_names(marking) if is_whole else _opinion_annotators(records())
        keys: list[str] = []
        if export_format.has_meta_columns:
            keys = (
                loading.meta_keys(project)
                if frozen is None
                else list(dict.fromkeys(k for r in source() for k in r.meta))
            )
        corpus = Corpus(records, opinion_annotators=annotators, meta_keys=keys, everything=everything)
        export_format.write(corpus, output, findings)
    ending = f"-{format_name}.zip" if export_format.is_zipped(corpus) else export_format.file_ending
    return ExportResult(snapshots.file_stem(project, frozen) + ending, findings.notices)


def _chosen(
    records: Iterable[ReviewRecord], export_format: ExportFormat, labels: str, everything: bool, findings: Findings
) -> Iterator[ReviewRecord]:
    for record in records:
        gold = record.gold if labels in (EVERYONE, GOLD) else None
        readings = (record.readings or []) if everything else counting_readings(record.readings or ())
        record.readings = [r for r in readings if labels == EVERYONE or name_key(r.annotator) == labels]
        record.gold = gold if export_format.has_gold_beside_readings else None
        if gold and not record.gold and labels == GOLD:
            record.readings = [ReadingRecord(annotator=GOLD, rating=gold.rating, opinions=gold.opinions)]
        elif gold and not record.gold:
            findings.notice("Gold is not an annotator, so it is left out. Export it by choosing the gold labels")
        if labels == EVERYONE or record.readings or record.gold:
            yield record


def _opinion_annotators(records: Iterable[ReviewRecord]) -> list[str]:
    names = {r.annotator for record in records for r in record.readings or () if r.opinions is not None}
    return sorted(names, key=name_key)
