"""Writes checked records to the database, joining them to what is there."""

import random
from dataclasses import dataclass, field
from typing import Any

from django.db import connection

from annotation.database import batches, insert_rows
from annotation.errors import InvalidInputError, quoted
from annotation.formats.findings import Findings
from annotation.formats.intake import Entry, join_answers
from annotation.models import Gold, Import, Project, Reading, Review, User
from annotation.names import GOLD
from annotation.records import Answer, ReadingRecord, counting_readings
from annotation.services import accounts, slots
from annotation.services.assignment import usual_slots
from annotation.services.codebook import Codebook
from annotation.services.gold import basis_of
from annotation.services.readings import keep_history


@dataclass
class ImportSummary:
    project: str
    reviews: int = 0
    readings: int = 0
    opinions: int = 0
    gold: int = 0
    known_reviews: int = 0
    known_readings: int = 0
    notices: list[str] = field(default_factory=list)


def find_stored(project: Project, entries: dict[str, Entry], findings: Findings) -> dict[str, Review]:
    """The reviews that the project has already. One with another text is a fault."""
    stored = {}
    known = [name for name in project.reviews.values_list("external_id", flat=True) if name in entries]
    for batch in batches(known):
        for review in project.reviews.filter(external_id__in=batch):
            entry = entries[review.external_id]
            if review.text == entry.record.text:
                stored[review.external_id] = review
            else:
                findings.fault(
                    entry.place, f"the project has the id {quoted(review.external_id)} with a different text"
                )
    return stored


def store(project: Project, log: Import, entries: dict[str, Entry], findings: Findings) -> ImportSummary:
    """Call it with the project locked. A clash with what is stored is left in `findings` as a fault."""
    summary = ImportSummary(project.slug)
    codebook = Codebook(project)
    people = _people(entries)
    stored = find_stored(project, entries, findings)
    findings.stop_if_faulty()
    _join_stored(project, stored, entries, codebook, summary, findings)

    new = [entry for review_id, entry in entries.items() if review_id not in stored]
    insert_rows(Review, (_review_row(project, log, entry) for entry in new))
    summary.reviews, summary.known_reviews = len(new), len(stored)
    review_ids = dict(log.reviews.values_list("external_id", "id")) | {
        name: review.id for name, review in stored.items()
    }

    readings, gold = [], []
    for review_id, entry in entries.items():
        counting = _counting(entry)
        for key, (_, answer) in entry.answers.items():
            row = {
                "review_id": review_ids[review_id],
                "rating": answer.rating,
                "opinions": codebook.pack(answer.opinions),
            }
            if key is None:
                gold.append(row)
            else:
                counts = review_id not in stored and any(reading is answer for reading in counting)
                readings.append(row | _reading_row(project, people[key[0]], answer, counts))
                summary.opinions += len(answer.opinions or ())
    insert_rows(Reading, readings)
    insert_rows(Gold, gold)
    summary.readings, summary.gold = len(readings), len(gold)
    _recount([review.id for name, review in stored.items() if entries[name].answers])
    for batch in batches([row["review_id"] for row in gold]):
        Gold.objects.filter(review__in=batch).update(basis=basis_of("review"))
    return summary


def _people(entries: dict[str, Entry]) -> dict[str, int]:
    names = {
        key[0]: answer.annotator
        for entry in reversed(entries.values())
        for key, (_, answer) in entry.answers.items()
        if key
    }
    people = dict(User.objects.values_list("name_key", "id"))
    return {key: people.get(key) or accounts.get_or_create_user(name).id for key, name in names.items()}


def _counting(entry: Entry) -> list[ReadingRecord]:
    return counting_readings([answer for key, (_, answer) in entry.answers.items() if key])


def _review_row(project: Project, log: Import, entry: Entry) -> dict[str, Any]:
    record = entry.record
    low, high = record.writer_scale if record.writer_scale and record.writer_rating is not None else (None, None)
    return {
        "project_id": project.id,
        "imported_by_id": log.id,
        "external_id": record.id,
        "language": record.language,
        "writer_rating": record.writer_rating,
        "writer_low": low,
        "writer_high": high,
        "slots_taken": len(_counting(entry)),
        "slots_wanted": usual_slots(project),
        "shuffle": random.getrandbits(31),
        "meta": record.meta,
        "sections": record.sections,
        "sentences": record.sentences,
        "sentence_ids": record.sentence_ids,
        "out_of_scope": record.out_of_scope,
        "text": record.text,
    }


def _reading_row(project: Project, annotator_id: int, reading: ReadingRecord, counts: bool) -> dict[str, Any]:
    return {
        "project_id": project.id,
        "annotator_id": annotator_id,
        "kind": reading.kind,
        "round": reading.round,
        "state": reading.state,
        "counts": counts,
        "version": 1,
        "imported": True,
        "assisted": reading.assisted,
        "seconds": reading.seconds,
        "guidelines_version": reading.guidelines,
        "note": reading.note,
        "submitted_at": connection.ops.adapt_datetimefield_value(
            reading.submitted_at if reading.state == "submitted" else None
        ),
    }


def _join_stored(
    project: Project,
    stored: dict[str, Review],
    entries: dict[str, Entry],
    codebook: Codebook,
    summary: ImportSummary,
    findings: Findings,
) -> None:
    """Add what is new to stored reviews and answers, and take those answers out of the entries."""
    by_id = {review.id: entries[name] for name, review in stored.items()}
    for name, review in stored.items():
        with findings.at(entries[name].place):
            _join_review(project, review, entries[name], findings)
    for batch in batches([review_id for review_id, entry in by_id.items() if entry.answers]):
        # Gold that a file gives stands above a consensus.
        Gold.objects.filter(review__in=[pk for pk in batch if None in by_id[pk].answers], by_hand=False).delete()
        for gold in Gold.objects.filter(review__in=batch):
            if placed := by_id[gold.review_id].answers.pop(None, None):
                with findings.at(placed[0]):
                    _join_answer(gold, placed[1], codebook, GOLD)
        for reading in Reading.objects.filter(review__in=batch).select_related("annotator"):
            key = (reading.annotator.name_key, reading.kind, reading.round)
            answers = by_id[reading.review_id].answers
            if key in answers and reading.version == 0:
                reading.delete()  # Only a lease: the person has saved nothing.
            elif key in answers:
                place, answer = answers.pop(key)
                summary.known_readings += 1
                with findings.at(place):
                    if answer.state != reading.state:
                        who = quoted(reading.annotator.username)
                        raise InvalidInputError(f"the project has a {reading.state} reading of this review by {who}")
                    _join_answer(reading, answer, codebook, reading.annotator.username)


def _join_review(project: Project, review: Review, entry: Entry, findings: Findings) -> None:
    record = entry.record
    changes: dict[str, Any] = {}
    if record.writer_rating is not None and record.writer_scale:
        if review.writer_rating not in (None, record.writer_rating):
            cause = f"the project has {review.writer_rating:g} for the review {quoted(record.id)}, of the same text"
            raise InvalidInputError(cause, "writer_rating")
        low, high = record.writer_scale
        if review.writer_high != high:
            changes = {"writer_rating": record.writer_rating, "writer_low": low, "writer_high": high}
            if review.writer_high:
                findings.notice(
                    f"A writer's rating that was out of {review.writer_high:g} is now out of {high:g}", entry.place
                )
    if record.language and record.language != (review.language or project.language):
        changes["language"] = record.language
        findings.notice(f"A review's language is now {record.language}; its sentences stay as they were", entry.place)
    if record.meta.keys() - review.meta.keys():
        changes["meta"] = record.meta | review.meta
    if any(review.meta.get(key, value) != value for key, value in record.meta.items()):
        findings.notice("Metadata differs from what the project has, which was kept", entry.place)
    if changes:
        Review.objects.filter(id=review.id).update(**changes)


def _join_answer(stored: Reading | Gold, imported: Answer, codebook: Codebook, who: str) -> None:
    answer = Answer(rating=stored.rating, opinions=codebook.unpack(stored.opinions))
    imported.opinions = codebook.unpack(codebook.pack(imported.opinions))  # With merged categories as one.
    if join_answers(answer, imported, who):
        if isinstance(stored, Reading):
            keep_history(stored, None)
            stored.version += 1
        stored.rating = None if answer.rating is None else int(answer.rating)
        stored.opinions = codebook.pack(answer.opinions)
        stored.save()


def _recount(review_ids: list[int]) -> None:
    for batch in batches(review_ids):
        submitted = Reading.objects.filter(review__in=batch, kind=Reading.Kind.STUDY, state=Reading.State.SUBMITTED)
        latest = {
            (review, who): pk
            for pk, review, who in submitted.order_by("round").values_list("id", "review", "annotator")
        }
        submitted.update(counts=False)
        for ids in batches(list(latest.values())):
            Reading.objects.filter(id__in=ids).update(counts=True)
        slots.recount(batch)
