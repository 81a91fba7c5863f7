"""Saving a reading."""

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext

from annotation.errors import ConflictError, InvalidInputError
from annotation.models import Exposure, Guidelines, PastReading, Project, Reading, User
from annotation.prepared import insert, prepared, update
from annotation.services import slots
from annotation.services.answers import Change, check_labels, check_rating, placed_opinions
from annotation.services.codebook import Codebook
from annotation.services.locks import announce_change, lock_project

_RESTORED = ("rating", "opinions", "assisted", "guidelines_version")
_SAVED = (
    *("version", "state", "note", "reply", "seconds", "submitted_at", *_RESTORED),
    *("kind", "counts", "lease_until", "prefetched"),
)


class StaleReadingError(ConflictError):
    def __init__(self, message: str, reading: Reading) -> None:
        super().__init__(message)
        self.reading = reading


def find_own(project: Project, user: User, key: str) -> Reading:
    for reading in _with_key(project, user, key):
        return reading
    raise Http404(gettext("You were given no review with this key."))


@transaction.atomic
def save_reading(project: Project, user: User, key: str, change: Change) -> Reading:
    project = lock_project(project.id)
    reading = find_own(project, user, key)
    codebook = Codebook(project)
    stored = codebook.unpack(reading.opinions)
    opinions = placed_opinions(project, reading.review, change, stored, codebook)

    if not project.rates and change.rating is None:
        change.rating = reading.rating

    sent = (change.state, change.rating, opinions, change.note)
    if reading.version > 0 and sent == (reading.state, reading.rating, stored, reading.note):
        return reading
    if change.version != reading.version:
        raise StaleReadingError(gettext("This reading was changed elsewhere, perhaps in another tab."), reading)
    if reading.state == Reading.State.SUBMITTED and change.state != "submitted":
        raise StaleReadingError(gettext("This reading is submitted. It can only be submitted again."), reading)
    if reading.state == Reading.State.SUBMITTED and reading.kind == Reading.Kind.PRACTICE:
        raise InvalidInputError(gettext("A practice reading cannot change once its answer was shown."))
    check_rating(project, change, reading.rating)
    check_labels(project, opinions or [], stored or [], codebook, final=change.state == "submitted")

    keep_history(reading, user)
    is_revision = reading.counts
    if change.state == "draft":
        slots.hold(project, reading)
    elif change.state == "skipped":
        slots.release(project, Reading.objects.filter(id=reading.id))
        reading.lease_until = None
    else:
        _submit(project, reading, change.guidelines)
    if change.note != reading.note or change.state == "skipped":
        reading.reply = None
    reading.state, reading.rating, reading.note = change.state, change.rating, change.note
    reading.opinions = codebook.pack(opinions)
    reading.seconds = reading.seconds if change.seconds is None else change.seconds
    reading.prefetched = False
    reading.version += 1
    update(reading, _SAVED)
    if is_revision:
        _refill_later_round(reading)
    if change.state != "draft":
        announce_change(project)
    return reading


def keep_history(reading: Reading, replaced_by: User | None) -> None:
    """Call before a reading changes. Drafts are saved every few seconds, and leave no history."""
    if reading.state != Reading.State.DRAFT:
        kept = {name: getattr(reading, name) for name in ("version", "state", "note", *_RESTORED)}
        insert(PastReading(reading=reading, replaced_by=replaced_by, **kept))


@transaction.atomic
def restore(project: Project, lead: User, reading_id: int, version: int) -> None:
    """Make an earlier submitted version the present one. The one it replaces joins the history."""
    lock_project(project.id)
    submitted = PastReading.objects.filter(reading__project=project, state=Reading.State.SUBMITTED)
    past = submitted.filter(reading=reading_id, version=version).select_related("reading").first()
    if past is None:
        raise InvalidInputError(gettext("This reading has no such submitted version."))
    reading = past.reading
    keep_history(reading, lead)
    for name in _RESTORED:
        setattr(reading, name, getattr(past, name))
    reading.version += 1
    reading.save()
    _refill_later_round(reading)
    announce_change(project)


def _refill_later_round(reading: Reading) -> None:
    """A new round that starts from this answer, and is not begun, follows a change to it."""
    later = Reading.objects.filter(review=reading.review_id, annotator=reading.annotator_id, round__gt=reading.round)
    if reading.counts:
        prefilled = later.filter(kind=Reading.Kind.STUDY, version=0).exclude(rating=None, opinions=None)
        prefilled.update(rating=reading.rating, opinions=reading.opinions)


def _submit(project: Project, reading: Reading, guidelines_seen: int | None) -> None:
    if reading.state != Reading.State.SUBMITTED and reading.kind == Reading.Kind.STUDY:
        _count_or_keep_as_surplus(project, reading)
    reading.lease_until = None
    reading.submitted_at = timezone.now()
    reading.assisted |= bool(_exposures(reading.annotator_id, reading.review_id))
    [latest] = _latest_guidelines(project)
    reading.guidelines_version = min(guidelines_seen or latest, latest)


def _count_or_keep_as_surplus(project: Project, reading: Reading) -> None:
    if reading.lease_until is None:
        slots.release_expired(project)
    if reading.round > 1 or reading.lease_until is None:
        own = Reading.objects.filter(review=reading.review_id, annotator=reading.annotator_id, counts=True)
        if own.filter(round__gt=reading.round).exists():
            return  # A later round has overtaken it.
        if own.update(counts=False):
            reading.counts = True  # It takes over the slot of the person's earlier round.
            return
    reading.counts = slots.hold(project, reading) or slots.take_from_prefetch(project, reading)
    if not reading.counts:
        reading.kind = Reading.Kind.SURPLUS


@prepared
def _with_key(project: Project, user: User, key: str) -> QuerySet[Reading]:
    return Reading.shown.filter(key=key, annotator=user, project=project).select_related("review")


@prepared
def _exposures(user_id: int, review_id: int) -> QuerySet[Exposure, int]:
    return Exposure.objects.filter(user=user_id, review=review_id).values_list("id", flat=True)


@prepared
def _latest_guidelines(project: Project) -> QuerySet[Guidelines, int]:
    return Guidelines.objects.filter(project=project).order_by("-version").values_list("version", flat=True)[:1]
