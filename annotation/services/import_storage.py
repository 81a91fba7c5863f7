"""Works out what checked records add to those in the database, and writes that."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from django.db import connection
from msgspec.structs import replace

from annotation.database import batches, insert_rows
from annotation.errors import InvalidInputError, quoted
from annotation.formats.entries import AnswerKey, Entry, join_answers
from annotation.formats.findings import Findings
from annotation.models import Amendment, Gold, Import, PastReading, Project, Reading, Review
from annotation.names import GOLD
from annotation.prepared import update
from annotation.records import Answer, ReadingRecord, ReviewRecord, counting_readings
from annotation.services import slots
from annotation.services.assignment import usual_slots
from annotation.services.codebook import Codebook
from annotation.services.gold import basis_of
from annotation.services.readings import keep_history


@dataclass(slots=True)
class Stored:
    review: Review
    answers: dict[AnswerKey | None, Any] = field(default_factory=dict)  # Readings, and Gold under None.


@dataclass(slots=True)
class Additions:
    is_new: bool
    answers: dict[AnswerKey | None, Any]  # The new ones, keyed as in Entry.
    known_readings: int = 0
    review_changes: dict[str, Any] = field(default_factory=dict)
    joined: list[tuple[Reading | Gold, Answer]] = field(default_factory=list)  # Stored answers that gain a task.
    replaced: list[Reading | Gold] = field(default_factory=list)  # Unused leases, and gold by consensus.

    def __bool__(self) -> bool:
        return bool(self.is_new or self.answers or self.review_changes or self.joined)


def find_stored(project: Project, review_ids: Sequence[str]) -> dict[str, Stored]:
    stored = {review.id: Stored(review) for review in project.reviews.filter(external_id__in=review_ids)}
    if not stored:
        return {}
    for reading in Reading.shown.filter(review__in=stored).prefetch_related("annotator"):
        stored[reading.review_id].answers[reading.annotator.name_key, reading.kind, reading.round] = reading
    for gold in Gold.objects.filter(review__in=stored):
        stored[gold.review_id].answers[None] = gold
    return {found.review.external_id: found for found in stored.values()}


def compare(
    project: Project | None, stored: Stored | None, entry: Entry, codebook: Codebook | None, findings: Findings
) -> Additions:
    """A clash with what is stored is left in `findings` as a fault."""
    if not (project and stored and codebook):
        return Additions(is_new=True, answers={key: answer for key, (_, answer) in entry.answers.items()})
    additions = Additions(is_new=False, answers={})
    with findings.at(entry.place):
        additions.review_changes = _review_changes(project, stored.review, entry, findings)
    for key, (place, answer) in entry.answers.items():
        row = stored.answers.get(key)
        # In a lease the person has saved nothing, and gold that a file gives stands above a consensus.
        if row is None or (row.version == 0 if key else not row.by_hand):
            additions.answers[key] = answer
            additions.replaced += [row] if row else []
            continue
        additions.known_readings += key is not None
        with findings.at(place):
            who = row.annotator.username if key else GOLD
            if key and answer.state != row.state:
                raise InvalidInputError(f"the project has a {row.state} reading of this review by {quoted(who)}")
            whole = Answer(rating=row.rating, opinions=codebook.unpack(row.opinions))
            if join_answers(whole, _with_merged_categories(answer, codebook), who):
                additions.joined.append((row, whole))
    return additions


def store(
    project: Project,
    log: Import,
    entries: Sequence[Entry],
    known: list[str],
    people: dict[str, int],
    codebook: Codebook,
) -> None:
    """One batch, with the project locked. The `known` reviews are compared again, as people may have worked on them."""
    findings = Findings()
    stored = find_stored(project, known)
    plans = {}
    for entry in entries:
        found = stored.get(entry.record.id)
        if found and list(map(tuple, found.review.sentences)) != entry.record.sentences:
            findings.fault(entry.place, "its sentences were mended during the import. Import again")
        plans[entry.record.id] = compare(project, found, entry, codebook, findings)
    findings.stop_if_faulty()

    new = [entry.record for entry in entries if entry.record.id not in stored]
    insert_rows(Review, (_review_row(project, log, record) for record in new))
    review_ids = dict(
        Review.objects.filter(imported_by=log).order_by("-id").values_list("external_id", "id")[: len(new)]
    )
    review_ids |= {name: found.review.id for name, found in stored.items()}
    amended = ((stored[name].review, _amend(stored[name].review, plans[name], codebook)) for name in stored)
    rows = [{"made_by_id": log.id, "review_id": review.id, "before": was} for review, was in amended if was]
    insert_rows(Amendment, rows)

    readings, gold = [], []
    for name, additions in plans.items():
        counting = counting_readings(answer for key, answer in additions.answers.items() if key and additions.is_new)
        for key, answer in additions.answers.items():
            row = {"review_id": review_ids[name], "imported_by_id": log.id, "rating": answer.rating}
            row["opinions"] = codebook.pack(answer.opinions)
            if key is None:
                gold.append(row)
            else:
                counts = any(reading is answer for reading in counting)
                readings.append(row | _reading_row(project, people[key[0]], answer, counts))
    insert_rows(Reading, readings)
    insert_rows(Gold, gold)
    recount([found.review.id for name, found in stored.items() if plans[name].answers])
    Gold.with_hidden.filter(review__in=[row["review_id"] for row in gold]).update(basis=basis_of("review"))


def revert(amendment: Amendment) -> None:
    """An answer that someone has changed since stays as it is now."""
    before = amendment.before
    if "review" in before:
        Review.objects.filter(id=amendment.review_id).update(**before["review"])
    for reading_id, version, rating, opinion_count in before.get("answers", ()):
        rows = Reading.objects.filter(id=reading_id) if reading_id else Gold.objects.filter(pk=amendment.review_id)
        for row in rows.filter(version=version + 1):
            opinions = None if opinion_count is None else (row.opinions or [])[:opinion_count]
            rows.update(version=version, rating=rating, opinions=opinions)
            PastReading.objects.filter(reading=reading_id, version=version).delete()
    if "consensus" in before:
        defaults = before["consensus"] | {"by_hand": False, "version": 0}
        Gold.with_hidden.get_or_create(review_id=amendment.review_id, defaults=defaults)


def was_changed_since(amendments: Sequence[Amendment]) -> bool:
    """Whether any of the answers that these amended has a later version."""
    answers = [(one.review_id, answer) for one in amendments for answer in one.before.get("answers", ())]
    for batch in batches(answers):
        readings = dict(Reading.objects.filter(id__in=[answer[0] for _, answer in batch]).values_list("id", "version"))
        gold = dict(Gold.objects.filter(pk__in=[review for review, _ in batch]).values_list("pk", "version"))
        if any((readings.get(pk) if pk else gold.get(review)) != version + 1 for review, (pk, version, *_) in batch):
            return True
    return False


def recount(review_ids: Sequence[int]) -> None:
    """Settle which readings of these reviews count, and the slots that they take."""
    for batch in batches(review_ids):
        submitted = Reading.objects.filter(review__in=batch, kind=Reading.Kind.STUDY, state=Reading.State.SUBMITTED)
        rows = list(submitted.order_by("round").values_list("id", "review", "annotator", "counts"))
        latest = set({(review, who): pk for pk, review, who, _ in rows}.values())
        for counts in (False, True):
            for ids in batches([pk for pk, *_, counted in rows if (pk in latest) == counts != counted]):
                Reading.objects.filter(id__in=ids).update(counts=counts)
        slots.recount(batch)


def _with_merged_categories(answer: Answer, codebook: Codebook) -> Answer:
    opinions = answer.opinions and [
        replace(o, category=codebook.current_name(o.category, None)) for o in answer.opinions
    ]
    return Answer(rating=answer.rating, opinions=opinions)


def _review_changes(project: Project, review: Review, entry: Entry, findings: Findings) -> dict[str, Any]:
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
    return changes


def _amend(review: Review, additions: Additions, codebook: Codebook) -> dict[str, Any]:
    """Change what is stored, and return what `revert` needs."""
    before: dict[str, Any] = {}
    if changes := additions.review_changes:
        before["review"] = {name: getattr(review, name) for name in changes}
        Review.objects.filter(id=review.id).update(**changes)
    for row, whole in additions.joined:
        # Opinions are only ever appended, so their number says what was there, even after sentences are mended.
        count = None if row.opinions is None else len(row.opinions)
        before.setdefault("answers", []).append([getattr(row, "id", None), row.version, row.rating, count])
        if isinstance(row, Reading):
            keep_history(row, None)
        row.version += 1
        row.rating = None if whole.rating is None else int(whole.rating)
        if whole.opinions is not None:
            row.opinions = [*(row.opinions or ()), *(codebook.pack(whole.opinions[count or 0 :]) or ())]
        update(row, ["version", "rating", "opinions"])
    for row in additions.replaced:
        if isinstance(row, Gold):
            before["consensus"] = {"rating": row.rating, "opinions": row.opinions, "basis": row.basis}
        row.delete()
    return before


def _review_row(project: Project, log: Import, record: ReviewRecord) -> dict[str, Any]:
    low, high = record.writer_scale if record.writer_scale and record.writer_rating is not None else (None, None)
    return {
        "project_id": project.id,
        "imported_by_id": log.id,
        "external_id": record.id,
        "language": record.language,
        "writer_rating": record.writer_rating,
        "writer_low": low,
        "writer_high": high,
        "slots_taken": len(counting_readings(record.readings or ())),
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
