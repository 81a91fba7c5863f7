"""A project as records, in constant memory. Exports, snapshots and reports all start here."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from msgspec.json import Decoder

from annotation.database import batches, raw_rows
from annotation.formats.selection import meta_text
from annotation.models import Gold, Project, Reading, Review, User
from annotation.models.fields import ExactTextField
from annotation.names import name_key
from annotation.records import Answer, ReadingRecord, ReviewRecord, Section, Span, StudyFacts, plain_number
from annotation.scales import DEFAULT_SCALE
from annotation.services.codebook import Codebook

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
    scale = (project.scale_low, project.scale_high) if project.rates or project.scale != DEFAULT_SCALE else None
    reviews = (project.reviews.all() if reviews is None else reviews).order_by("id")
    for ids in batches(reviews.values_list("id", flat=True).iterator()):
        # Both ends are given, so that no plan sorts all the later reviews for each batch.
        rows = raw_rows(reviews.filter(id__range=(ids[0], ids[-1])), "id", *_REVIEW_COLUMNS)
        records = {row[0]: _review_record(project, scale, row[1:]) for row in rows}
        batch = {"review__gte": ids[0], "review__lte": ids[-1]}
        for row in raw_rows(readings.filter(**batch).order_by("review_id", "id"), "review", *_READING_COLUMNS):
            if (record := records.get(row[0])) and record.readings is not None:
                record.readings.append(_reading_record(codebook, row[1:]))
        for review_id, rating, opinions in Gold.objects.filter(**batch).values_list("review", "rating", "opinions"):
            if record := records.get(review_id):
                record.gold = Answer(rating=rating, opinions=codebook.unpack(opinions))
        yield from records.values()


_REVIEW_COLUMNS = (
    *("external_id", "text", "language", "writer_rating", "writer_low", "writer_high"),
    *("meta", "sections", "sentences", "sentence_ids", "out_of_scope"),
)
_READING_COLUMNS = (
    *("annotator__username", "rating", "opinions", "assisted", "seconds"),
    *("state", "kind", "round", "guidelines_version", "note", "submitted_at"),
)
_text = ExactTextField().from_db_value
_json = Decoder().decode
_spans = Decoder(list[Span]).decode
_sections = Decoder(list[Section]).decode


def _review_record(project: Project, scale: tuple[int, int] | None, row: Sequence[Any]) -> ReviewRecord:
    review_id, text, language, rating, low, high, meta, sections, sentences, sentence_ids, out_of_scope = row
    return ReviewRecord(
        id=review_id,
        text=_text(text) or "",
        language=language or project.language,
        writer_rating=None if rating is None else plain_number(rating),
        writer_scale=None if rating is None else (plain_number(low), plain_number(high)),
        scale=scale,
        meta=_json(meta),
        sections=_sections(sections),
        sentences=_spans(sentences),
        sentence_ids=sentence_ids and _json(sentence_ids),
        out_of_scope=_json(out_of_scope),
        readings=[],
    )


def _reading_record(codebook: Codebook, row: Sequence[Any]) -> ReadingRecord:
    annotator, rating, opinions, assisted, seconds, state, kind, round_number, guidelines, note, submitted_at = row
    return ReadingRecord(
        annotator=annotator,
        rating=rating,
        opinions=opinions and codebook.unpack(_json(opinions)),
        assisted=assisted,
        seconds=seconds,
        state=state,
        kind=kind,
        round=round_number,
        guidelines=guidelines,
        note=(note and _text(note)) or "",
        submitted_at=submitted_at and submitted_at.replace(tzinfo=UTC),  # SQLite gives it without its zone.
    )
