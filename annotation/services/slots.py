"""A review has a slot for each reader that it wants. A slot is held by a counting reading or by a lease.

Everything here is called with the project locked.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.models import Project, Reading, Review, User
from annotation.models.reviews import HAS_FREE_SLOT
from annotation.prepared import prepared, prepared_update
from annotation.services.locks import announce_change

PREFETCH_LEASE_MINUTES = 5
HOLDS_SLOT = Q(counts=True) | Q(lease_until__isnull=False)


def hold(project: Project, reading: Reading, *, ahead: bool = False) -> bool:
    """Renew the reading's lease, or take a free slot for it. The caller saves the reading."""
    if reading.kind != Reading.Kind.STUDY:
        return False
    if reading.lease_until is None and not _has_earlier_round(reading) and not _take_slot(reading.review_id):
        return False
    minutes = min(PREFETCH_LEASE_MINUTES, project.lease_minutes) if ahead else project.lease_minutes
    reading.lease_until = timezone.now() + timedelta(minutes=minutes)
    return True


def take_from_prefetch(project: Project, reading: Reading) -> bool:
    """Take a slot that someone holds for a review which they have not been shown yet."""
    spare = yielding(project).filter(review=reading.review_id).exclude(annotator=reading.annotator_id).first()
    if spare is None:
        return False
    Reading.objects.filter(id=spare.id).update(lease_until=None)
    recount([reading.review_id])
    return hold(project, reading)


def yielding(project: Project) -> QuerySet[Reading]:
    """The leases that give way to anyone who would otherwise have no work."""
    return Reading.objects.filter(project=project, lease_until__isnull=False, prefetched=True, round=1)


def open_reviews(project: Project, user: User) -> QuerySet[Review]:
    """Reviews with a free slot that this person has not been given."""
    return Review.shown.filter(HAS_FREE_SLOT, ~given_to(user, "id"), project=project)


def count_open_reviews(project: Project, user: User) -> int:
    """By subtraction, since a person has been given few of a large study's reviews."""
    free = project.reviews.filter(HAS_FREE_SLOT)
    given = Reading.objects.filter(project=project, annotator=user).values("review")
    return free.count() - Review.shown.filter(HAS_FREE_SLOT, id__in=given).count()


def given_to(user: User, review_field: str, unless: Q | None = None) -> Exists:
    """Whether the person has a reading of the review, of any kind or state."""
    own = Reading.objects.filter(review=OuterRef(review_field), annotator=user)
    return Exists(own.exclude(unless) if unless else own)


def release_expired(project: Project) -> None:
    if expired := _leases_ended_by(project, timezone.now()):
        release(project, Reading.objects.filter(id__in=expired))


def release(project: Project, readings: QuerySet[Reading]) -> None:
    """End these readings' leases. Their drafts stay, for a person who comes back."""
    leased = readings.filter(lease_until__isnull=False)
    if review_ids := list(leased.values_list("review", flat=True)):
        leased.update(lease_until=None)
        recount(review_ids)
        seat_surplus(project, Reading.objects.filter(review__in=review_ids))


def seat_surplus(project: Project, readings: QuerySet[Reading]) -> None:
    """Work that came too late for a slot takes one that is free after all. Its annotator cannot be asked again."""
    has_read = Reading.objects.filter(
        review=OuterRef("review"), annotator=OuterRef("annotator"), kind=Reading.Kind.STUDY
    )
    waiting = readings.filter(~Exists(has_read), kind=Reading.Kind.SURPLUS, submitted_at__isnull=False)
    for reading in waiting.filter(review__slots_taken__lt=F("review__slots_wanted")).order_by("submitted_at"):
        if _take_slot(reading.review_id):
            Reading.objects.filter(id=reading.id).update(kind=Reading.Kind.STUDY, counts=True)
            announce_change(project)


def recount(review_ids: Iterable[int]) -> None:
    holders = Reading.objects.filter(HOLDS_SLOT, review=OuterRef("id"))
    people = holders.values("review").annotate(people=Count("annotator", distinct=True)).values("people")
    Review.objects.filter(id__in=review_ids).update(slots_taken=Coalesce(Subquery(people), 0))


@prepared
def _leases_ended_by(project: Project, moment: datetime) -> QuerySet[Reading, int]:
    return Reading.objects.filter(project=project, lease_until__lt=moment).values_list("id", flat=True)


@prepared_update
def _take_slot(review_id: int) -> tuple[QuerySet[Review], dict[str, Any]]:
    return Review.objects.filter(HAS_FREE_SLOT, id=review_id), {"slots_taken": F("slots_taken") + 1}


def _has_earlier_round(reading: Reading) -> bool:
    if reading.round <= 1:
        return False
    return Reading.objects.filter(review=reading.review_id, annotator=reading.annotator_id, counts=True).exists()
