"""Exporting a project from one moment of the database, or from a snapshot."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from django.utils.crypto import salted_hmac
from django.utils.translation import gettext

from annotation import database
from annotation.errors import InvalidInputError, quoted
from annotation.formats import losses, selection
from annotation.formats.contents import Contents
from annotation.formats.corpus import Corpus
from annotation.formats.packaging import Package
from annotation.formats.selection import Condition, Pseudonyms, Split
from annotation.formats.spool import Spool
from annotation.formats.writers import EXPORT_FORMATS
from annotation.models import Project, Snapshot, User
from annotation.names import EVERYONE, GOLD, name_key
from annotation.records import ReviewRecord
from annotation.services import accounts, audit, browsing, loading, snapshots


@dataclass(frozen=True)
class ExportOptions:
    format: str
    labels: str = EVERYONE  # Or an annotator's name, or "gold".
    everything: bool = False
    frozen: Snapshot | None = None
    meta: Sequence[Condition] = ()
    pseudonyms: bool = False
    split: Split | None = None


@dataclass(frozen=True)
class ExportResult:
    file_name: str
    contents: Contents
    notices: list[str]  # What the writer had to change.
    pseudonyms: dict[str, str]
    revealing: int  # How many of the reviews show the viewer a rating or reading that is not their own.


def export_project(
    project: Project, output: IO[bytes], options: ExportOptions, viewer: User | None = None
) -> ExportResult:
    """`viewer` gets the file, so what they submit on its reviews from now on is assisted."""
    with Spool(str) as revealed:
        result = _go_through(project, options, viewer, output, revealed)
        if viewer:
            for ids in database.batches(revealed.items()):
                browsing.record_exposure(viewer, project.reviews.filter(external_id__in=ids))
    _record(project, options, result)
    return result


def preview_export(project: Project, options: ExportOptions, viewer: User | None = None) -> ExportResult:
    """What the export would hold and leave out. It writes nothing, and shows no rating."""
    return _go_through(project, options, viewer, None, None)


def _record(project: Project, options: ExportOptions, result: ExportResult) -> None:
    details = {
        "format": options.format,
        "reviews": result.contents.reviews,
        "only_gold": name_key(options.labels) == GOLD,
        "everything": options.everything,
        "pseudonyms": options.pseudonyms,
        "snapshot": options.frozen and options.frozen.name,
        "filtered_by": [key for key, _ in options.meta],  # Not the values, which can be of one review.
    }
    chosen = {name: value for name, value in details.items() if value}
    audit.record(audit.Action.EXPORTED, project, accounts.find_user(options.labels), **chosen)


def _go_through(
    project: Project, options: ExportOptions, viewer: User | None, output: IO[bytes] | None, revealed: Spool | None
) -> ExportResult:
    export_format, labels = EXPORT_FORMATS[options.format], name_key(options.labels)
    if options.everything and not export_format.has_states:
        cause = gettext("%(format)s cannot tell drafts and skips from readings. Use JSON Lines.")
        raise InvalidInputError(cause % {"format": export_format.label})
    shows_writer = losses.WRITER_RATINGS not in export_format.lacks
    revealing = 0
    with database.snapshot():
        project = Project.objects.get(id=project.id)
        pseudonyms = _pseudonyms(project) if options.pseudonyms else None
        own_name = viewer and (pseudonyms.of(viewer.username) if pseudonyms else viewer.username)

        def chosen() -> Iterator[ReviewRecord]:
            records = selection.with_meta(_stored(project, options), options.meta)
            records = selection.with_labels(records, labels, everything=options.everything)
            return map(pseudonyms.disguised, records) if pseudonyms else records

        def watched(records: Iterable[ReviewRecord]) -> Iterator[ReviewRecord]:
            nonlocal revealing
            for record in records:
                has_others = record.gold or any(reading.annotator != own_name for reading in record.readings or ())
                if viewer and (has_others or (shows_writer and record.writer_rating is not None)):
                    revealing += 1
                    if revealed:
                        revealed.add(record.id)
                yield record

        if (options.meta or labels != EVERYONE) and next(chosen(), None) is None:
            raise InvalidInputError(_why_empty(project, options))
        keys = _meta_keys(project, options) if export_format.has_meta_columns and output else []
        package = Package(export_format, Corpus(chosen, keys, options.everything), labels == GOLD, options.split)
        if output:
            package.write(watched(package.records()), output)
        else:
            for _ in watched(package.records()):
                pass
    ending = f"-{options.format}.zip" if package.is_zipped else export_format.file_ending
    return ExportResult(
        snapshots.file_stem(project, options.frozen) + ending,
        package.contents,
        package.findings.notices,
        pseudonyms.key_to(package.contents.annotators) if pseudonyms else {},
        revealing,
    )


def _stored(project: Project, options: ExportOptions) -> Iterator[ReviewRecord]:
    if options.frozen:
        return snapshots.records(options.frozen)
    readings = loading.saved_readings(project) if options.everything else project.readings.filter(counts=True)
    if name_key(options.labels) != EVERYONE:
        readings = readings.filter(annotator__name_key=name_key(options.labels))
    return loading.load_records(project, readings)


def _meta_keys(project: Project, options: ExportOptions) -> list[str]:
    if options.frozen:
        return list(dict.fromkeys(key for record in snapshots.records(options.frozen) for key in record.meta))
    return loading.meta_keys(project)


def _pseudonyms(project: Project) -> Pseudonyms:
    # Another secret for each project, so that two published corpora cannot be joined on a person.
    secret = salted_hmac("pseudonyms", project.created_at.isoformat(), algorithm="sha256").digest()
    return Pseudonyms(secret, loading.annotator_names(project.readings.all()))


def _why_empty(project: Project, options: ExportOptions) -> str:
    if options.meta and next(selection.with_meta(_stored(project, options), options.meta), None) is None:
        wanted = ", ".join(quoted(f"{key}={value}") for key, value in options.meta)
        return gettext("No review has the metadata %(wanted)s.") % {"wanted": wanted}
    if options.meta:
        return gettext("%(name)s has no readings of the reviews with this metadata.") % {"name": quoted(options.labels)}
    return gettext("%(name)s has no readings in this project.") % {"name": quoted(options.labels)}
