"""Exporting a project, from one moment of the database and in constant memory."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Any

from django.db.models import QuerySet
from django.utils.translation import gettext

from annotation.database import snapshot
from annotation.errors import InvalidInputError, quoted
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.writers import EXPORT_FORMATS
from annotation.models import Gold, Project, Reading, Review, User
from annotation.records import EVERYONE, GOLD, Answer, ReadingRecord, ReviewRecord, Section, plain_number
from annotation.scales import DEFAULT_SCALE
from annotation.services import accounts
from annotation.services.codebook import Codebook

REVIEWS_AT_ONCE = 1000


@dataclass(frozen=True)
class ExportResult:
    file_name: str
    notices: list[str]


def export_project(
    project: Project, output: IO[bytes], format_name: str, *, labels: str = EVERYONE, everything: bool = False
) -> ExportResult:
    """`labels` is an annotator's name, "gold" or "all". The first two give only the reviews that have those labels."""
    export_format = EXPORT_FORMATS[format_name]
    if everything and export_format.one_reading_per_person:
        raise InvalidInputError(
            gettext("%(format)s cannot tell drafts and skips from readings. Use JSON Lines.")
            % {"format": export_format.label}
        )
    findings = Findings()
    with snapshot():
        readings = _chosen_readings(project, labels, everything)
        gold = Gold.objects.filter(review__project=project)
        if labels == EVERYONE and not export_format.has_gold_beside_readings and gold.exists():
            findings.notice("Gold is not an annotator, so it is left out. Export it by choosing the gold labels")
        if labels != GOLD and not (labels == EVERYONE and export_format.has_gold_beside_readings):
            gold = gold.none()

        def records() -> Iterator[ReviewRecord]:
            for record in load_records(project, readings, gold):
                if record.gold and not export_format.has_gold_beside_readings:
                    record.readings = [
                        ReadingRecord(annotator=GOLD, rating=record.gold.rating, opinions=record.gold.opinions)
                    ]
                if labels == EVERYONE or record.readings or record.gold:
                    yield record

        corpus = Corpus(
            records,
            opinion_annotators=_opinion_annotators(readings, labels) if export_format.one_reading_per_person else (),
            meta_keys=meta_keys(project) if export_format.has_meta_columns else (),
            everything=everything,
        )
        export_format.write(corpus, output, findings)
    ending = f"-{format_name}.zip" if export_format.is_zipped(corpus) else export_format.file_ending
    return ExportResult(project.slug + ending, findings.notices)


def meta_keys(project: Project) -> list[str]:
    metas = project.reviews.order_by("id").values_list("meta", flat=True).iterator()
    return list(dict.fromkeys(key for meta in metas for key in meta))


def annotator_names(readings: QuerySet[Reading]) -> list[str]:
    return list(User.objects.filter(id__in=readings.values("annotator")).values_list("username", flat=True))


def load_records(
    project: Project, readings: QuerySet[Reading], gold: QuerySet[Gold], reviews: QuerySet[Review] | None = None
) -> Iterator[ReviewRecord]:
    """The project's reviews in import order, each with those of these readings that belong to it."""
    codebook = Codebook(project)
    reviews = (project.reviews.all() if reviews is None else reviews).order_by("id")
    last_id = 0
    while rows := list(reviews.filter(id__gt=last_id).values(*_REVIEW_COLUMNS)[:REVIEWS_AT_ONCE]):
        records = {row["id"]: _review_record(project, row) for row in rows}
        batch = {"review__gte": rows[0]["id"], "review__lte": (last_id := rows[-1]["id"])}
        for review_id, *values in readings.filter(**batch).order_by("review_id", "id").values_list(*_READING_COLUMNS):
            if (record := records.get(review_id)) and record.readings is not None:
                record.readings.append(_reading_record(codebook, values))
        for review_id, rating, opinions in gold.filter(**batch).values_list("review", "rating", "opinions"):
            if record := records.get(review_id):
                record.gold = Answer(rating=rating, opinions=codebook.unpack(opinions))
        yield from records.values()


_REVIEW_COLUMNS = (
    *("id", "external_id", "text", "language", "writer_rating", "writer_low", "writer_high"),
    *("meta", "sections", "sentences", "sentence_ids", "out_of_scope"),
)
_READING_COLUMNS = (
    *("review", "annotator__username", "rating", "opinions", "assisted", "seconds"),
    *("state", "kind", "round", "guidelines_version", "note"),
)


def _review_record(project: Project, row: Any) -> ReviewRecord:
    rated = row["writer_rating"] is not None
    return ReviewRecord(
        id=row["external_id"],
        text=row["text"],
        language=row["language"] or project.language,
        writer_rating=plain_number(row["writer_rating"]) if rated else None,
        writer_scale=(plain_number(row["writer_low"]), plain_number(row["writer_high"])) if rated else None,
        scale=(project.scale_low, project.scale_high) if project.rates or project.scale != DEFAULT_SCALE else None,
        meta=row["meta"],
        sections=[Section(section["name"], tuple(section["span"])) for section in row["sections"]],
        sentences=list(map(tuple, row["sentences"])),
        sentence_ids=row["sentence_ids"],
        out_of_scope=row["out_of_scope"],
        readings=[],
    )


def _reading_record(codebook: Codebook, values: list[Any]) -> ReadingRecord:
    annotator, rating, opinions, assisted, seconds, state, kind, round_number, guidelines, note = values
    return ReadingRecord(
        annotator=annotator,
        rating=rating,
        opinions=codebook.unpack(opinions),
        assisted=assisted,
        seconds=seconds,
        state=state,
        kind=kind,
        round=round_number,
        guidelines=guidelines,
        note=note,
    )


def _chosen_readings(project: Project, labels: str, everything: bool) -> QuerySet[Reading]:
    readings = project.readings.filter(version__gt=0) if everything else project.readings.filter(counts=True)
    if labels == EVERYONE:
        return readings
    if labels == GOLD:
        return readings.none()
    user = accounts.find_user(labels)
    if user is None or not readings.filter(annotator=user).exists():
        raise InvalidInputError(gettext("%(labels)s has no readings in this project.") % {"labels": quoted(labels)})
    return readings.filter(annotator=user)


def _opinion_annotators(readings: QuerySet[Reading], labels: str) -> list[str]:
    return [GOLD] if labels == GOLD else annotator_names(readings.filter(opinions__isnull=False))
