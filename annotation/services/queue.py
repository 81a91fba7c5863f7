"""Who reads which review next. A review has a slot for each of its readers, held by a reading or by a lease."""

import secrets
from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from annotation.errors import ConflictError
from annotation.models import Project, Reading, Review, User
from annotation.services.locks import lock_project

# Each saved draft starts it again.
LEASE = timedelta(minutes=30)


def check_ready(project: Project) -> None:
    if project.marks_opinions and not project.categories.filter(retired=False).exists():
        raise ConflictError("This project has no categories yet. Its lead must add them before annotation starts.")


@transaction.atomic
def next_reading(project: Project, user: User) -> Reading | None:
    """The person's open reading, or a new one. None when nothing is left for them."""
    project = lock_project(project.id)
    check_ready(project)
    release_expired(project)
    drafts = Reading.objects.filter(project=project, annotator=user, state=Reading.State.DRAFT).select_related("review")
    for draft in sorted(drafts, key=lambda draft: (draft.lease_until is None, draft.id)):
        # Work that was begun comes back even if the review filled up meanwhile.
        if hold_slot(project, draft) or draft.version > 0:
            draft.key = draft.key or _new_key()
            draft.save(update_fields=["lease_until", "key"])
            return draft
    # Fullest first: reviews are finished before new ones are opened, so agreement appears early.
    review = open_reviews(project, user).order_by("-slots_taken", "shuffle").first()
    if review is None:
        return None
    reading = Reading(project=project, review=review, annotator=user, key=_new_key())
    hold_slot(project, reading)
    reading.save()
    return reading


def open_reviews(project: Project, user: User) -> QuerySet[Review]:
    """Reviews with a free slot that this person has not been given."""
    own = Reading.objects.filter(review=OuterRef("id"), annotator=user)
    return Review.objects.filter(~Exists(own), project=project, slots_taken__lt=project.readers_per_review)


def hold_slot(project: Project, reading: Reading) -> bool:
    """Renew the reading's lease, or take a free slot for it. The caller saves the reading."""
    if reading.kind != Reading.Kind.STUDY:
        return False
    if reading.lease_until is None:
        has_room = Review.objects.filter(id=reading.review_id, slots_taken__lt=project.readers_per_review)
        if not has_room.update(slots_taken=F("slots_taken") + 1):
            return False
    reading.lease_until = timezone.now() + LEASE
    return True


def release_expired(project: Project) -> None:
    release(Reading.objects.filter(project=project, lease_until__lt=timezone.now()))


def release(readings: QuerySet[Reading]) -> None:
    """End these readings' leases. Their drafts stay, for a person who comes back."""
    leased = readings.filter(lease_until__isnull=False)
    if review_ids := list(leased.values_list("review", flat=True)):
        leased.update(lease_until=None)
        recount_slots(review_ids)


def recount_slots(review_ids: Iterable[int]) -> None:
    holders = Reading.objects.filter(Q(counts=True) | Q(lease_until__isnull=False), review=OuterRef("id"))
    people = holders.values("review").annotate(people=Count("annotator", distinct=True)).values("people")
    Review.objects.filter(id__in=review_ids).update(slots_taken=Coalesce(Subquery(people), 0))


def _new_key() -> str:
    return secrets.token_hex(12)
