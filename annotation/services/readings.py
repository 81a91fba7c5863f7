"""Saving a reading."""

from typing import Annotated

from django.db import transaction
from django.db.models import Max
from django.http import Http404
from django.utils import timezone
from msgspec import Meta, Struct

from annotation.errors import ConflictError, InvalidInputError, quoted
from annotation.models import Exposure, PastReading, Project, Reading, User
from annotation.opinions import place_opinions
from annotation.records import Opinion, Seconds, State
from annotation.services import queue
from annotation.services.codebook import Codebook
from annotation.services.locks import announce_change, lock_project


class Change(Struct, kw_only=True):
    """What an annotator sends."""

    version: int
    state: State
    rating: int | None = None
    opinions: list[Opinion] | None = None
    seconds: Seconds | None = None
    note: Annotated[str, Meta(max_length=2000)] = ""


class StaleReadingError(ConflictError):
    def __init__(self, message: str, reading: Reading) -> None:
        super().__init__(message)
        self.reading = reading


def find_own(project: Project, user: User, key: str) -> Reading:
    try:
        return Reading.objects.select_related("review").get(key=key, annotator=user, project=project)
    except Reading.DoesNotExist:
        raise Http404("You were given no review with this key.") from None


@transaction.atomic
def save_reading(project: Project, user: User, key: str, change: Change) -> Reading:
    project = lock_project(project.id)
    reading = find_own(project, user, key)
    codebook = Codebook(project)
    stored = codebook.unpack(reading.opinions)
    opinions = _placed_opinions(project, reading, change)

    sent = (change.state, change.rating, opinions, change.note)
    if reading.version > 0 and sent == (reading.state, reading.rating, stored, reading.note):
        return reading
    if change.version != reading.version:
        raise StaleReadingError("This reading was changed elsewhere, perhaps in another tab.", reading)
    if reading.state == Reading.State.SUBMITTED and change.state != Reading.State.SUBMITTED:
        raise StaleReadingError("This reading is submitted. It can only be submitted again.", reading)
    _check_rating(project, change)
    _check_labels(project, opinions or [], stored or [], codebook, final=change.state == Reading.State.SUBMITTED)

    keep_history(reading)
    if change.state == Reading.State.DRAFT:
        queue.hold_slot(project, reading)
    elif change.state == Reading.State.SKIPPED:
        queue.release(Reading.objects.filter(id=reading.id))
        reading.lease_until = None
    else:
        _submit(project, reading)
    reading.state, reading.rating, reading.note = change.state, change.rating, change.note
    reading.opinions = codebook.pack(opinions)
    reading.seconds = reading.seconds if change.seconds is None else change.seconds
    reading.version += 1
    reading.save()
    if change.state != Reading.State.DRAFT:
        announce_change(project)
    return reading


def keep_history(reading: Reading) -> None:
    """Call before a reading changes. Drafts are saved every few seconds, and leave no history."""
    if reading.state != Reading.State.DRAFT:
        kept = ("version", "state", "rating", "opinions", "assisted", "guidelines_version", "note")
        PastReading.objects.create(reading=reading, **{name: getattr(reading, name) for name in kept})


def _submit(project: Project, reading: Reading) -> None:
    if reading.state != Reading.State.SUBMITTED and reading.kind == Reading.Kind.STUDY:
        if reading.lease_until is None:
            queue.release_expired(project)
        reading.counts = queue.hold_slot(project, reading)
        if not reading.counts:
            reading.kind = Reading.Kind.SURPLUS
    reading.lease_until = None
    reading.submitted_at = timezone.now()
    reading.assisted |= Exposure.objects.filter(user=reading.annotator_id, review=reading.review_id).exists()
    reading.guidelines_version = project.guidelines.aggregate(latest=Max("version"))["latest"]


def _placed_opinions(project: Project, reading: Reading, change: Change) -> list[Opinion] | None:
    if not project.marks_opinions:
        if change.opinions:
            raise InvalidInputError("this project does not mark opinions", "opinions")
        return None
    if change.opinions is None:
        if change.state == Reading.State.SUBMITTED:
            raise InvalidInputError("a submitted reading needs its opinions, or [] if there are none", "opinions")
        return None
    return place_opinions(change.opinions, reading.review.text, reading.review.sentences)


def _check_rating(project: Project, change: Change) -> None:
    if change.rating is None:
        if project.rates and change.state == Reading.State.SUBMITTED:
            raise InvalidInputError("a submitted reading needs a rating", "rating")
    elif project.rates:
        project.scale.whole_rating(change.rating)
    else:
        raise InvalidInputError("this project does not rate reviews", "rating")


def _check_labels(
    project: Project, opinions: list[Opinion], stored: list[Opinion], codebook: Codebook, *, final: bool
) -> None:
    # A label that was retired after this reading used it stays allowed here.
    allowed = {
        "category": {None, *codebook.in_use, *(opinion.category for opinion in stored)},
        "polarity": {None, *project.polarities, *(opinion.polarity for opinion in stored)},
    }
    required = [part for part in ("target", "category", "polarity") if final and getattr(project, f"requires_{part}")]
    for index, opinion in enumerate(opinions):
        for part, names in allowed.items():
            if (name := getattr(opinion, part)) not in names:
                raise InvalidInputError(f"{quoted(name)} is not a {part} of this project", f"opinions[{index}].{part}")
        for part in required:
            if getattr(opinion, part) is None:
                raise InvalidInputError(f"this project requires a {part}", f"opinions[{index}].{part}")
        if (opinion.unplaced_target or opinion.unplaced_terms) and opinion not in stored:
            raise InvalidInputError("targets and terms must be given as offsets", f"opinions[{index}]")
