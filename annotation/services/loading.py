"""A project as records, in constant memory. Exports, snapshots and reports all start here."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotation.formats.selection import meta_text
from annotation.models import Gold, Project, Reading, Review, User
from annotation.names import name_key
from annotation.records import Answer, ReadingRecord, ReviewRecord, Section, StudyFacts, plain_number
from annotation.scales import DEFAULT_SCALE
from annotation.services.codebook import Codebook

REVIEWS_AT_ONCE = 1000
MOST_META_VALUES = 50


def meta_keys(project: Project) -> list[str]:
    metas = project.reviews.order_by("id").values_list("meta", flat=True).iterator()
    return list(dict.fromkeys(key for meta in metas for key in meta))


def meta_values(project: Project) -> dict[str, list[str]]:
    """Each metadata key with its values, or with none if there are too many to choose from."""
    values: dict[str, set[str]] = {}
    for meta in project.reviews.order_by("id").values_list("meta", flat=True).iterator():
        for key, value in meta.items():
            if len(seen := values.setdefault(key, set())) <= MOST_META_VALUES:
                seen.add(meta_text(value))
    return {key: sorted(seen) if len(seen) <= MOST_META_VALUES else [] for key, seen in values.items()}


def annotator_names(readings: QuerySet[Reading]) -> list[str]:
    people = User.objects.filter(Exists(readings.filter(annotator=OuterRef("id"))))
    return sorted(people.values_list("username", flat=True), key=name_key)


def study_facts(project: Project) -> StudyFacts:
    same = ("slug", "name", "description", "rates", "marks_opinions", "scale", "cuts", "polarities", "wanted_margin")
    categories = list(project.categories.filter(merged_into=None).values_list("name", flat=True))
    made_blind = project.readings.filter(counts=True, assisted=False, imported=False).count()
    return StudyFacts(categories=categories, made_blind=made_blind, **{name: getattr(project, name) for name in same})


def saved_readings(project: Project) -> QuerySet[Reading]:
    """Every reading that has something in it, of any state or kind."""
    return project.readings.filter(version__gt=0)


def load_records(
    project: Project, readings: QuerySet[Reading], reviews: QuerySet[Review] | None = None
) -> Iterator[ReviewRecord]:
    """The project's reviews in import order, each with its gold and those of these readings that belong to it."""
    codebook = Codebook(project)
    reviews = (project.reviews.all() if reviews is None else reviews).order_by("id")
    last_id = 0
    while rows := list(reviews.filter(id__gt=last_id).values(*_REVIEW_COLUMNS)[:REVIEWS_AT_ONCE]):
        records = {row["id"]: _review_record(project, row) for row in rows}
        batch = {"review__gte": rows[0]["id"], "review__lte": (last_id := rows[-1]["id"])}
        for review_id, *values in readings.filter(**batch).order_by("review_id", "id").values_list(*_READING_COLUMNS):
            if (record := records.get(review_id)) and record.readings is not None:
                record.readings.append(_reading_record(codebook, values))
        for review_id, rating, opinions in Gold.objects.filter(**batch).values_list("review", "rating", "opinions"):
            if record := records.get(review_id):
                record.gold = Answer(rating=rating, opinions=codebook.unpack(opinions))
        yield from records.values()


_REVIEW_COLUMNS = (
    *("id", "external_id", "text", "language", "writer_rating", "writer_low", "writer_high"),
    *("meta", "sections", "sentences", "sentence_ids", "out_of_scope"),
)
_READING_COLUMNS = (
    *("review", "annotator__username", "rating", "opinions", "assisted", "seconds"),
    *("state", "kind", "round", "guidelines_version", "note", "submitted_at"),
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
    annotator, rating, opinions, assisted, seconds, state, kind, round_number, guidelines, note, submitted_at = values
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
        submitted_at=submitted_at,
    )
