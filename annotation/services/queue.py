"""What a person reads next: their open drafts, then practice, then study reviews mixed with checks and repeats."""

import secrets

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext

from annotation.errors import ConflictError
from annotation.models import Membership, Project, Reading, User
from annotation.prepared import insert, prepared, update
from annotation.services import calibration, categories, pairing, slots, suggestions
from annotation.services.locks import lock_project

# Not begun, and its lease has run out or was never taken.
_IDLE = Q(kind=Reading.Kind.STUDY, version=0, lease_until__isnull=True)


def check_ready(project: Project) -> None:
    if project.paused:
        raise ConflictError(
            gettext("This project is paused. Your work is saved, and you can go on once its lead resumes it.")
        )
    if categories.are_missing(project):
        raise ConflictError(
            gettext("This project has no categories yet. Its lead must add them before annotation starts.")
        )


@transaction.atomic
def next_readings(project: Project, user: User, count: int = 1) -> list[Reading]:
    """The person's present reading, and with a count of 2 the one after it. Fewer when work runs out."""
    project = lock_project(project.id)
    check_ready(project)
    slots.release_expired(project)
    drafts = _first_two_drafts(project, user)
    given: list[Reading] = []
    while len(given) < count:
        ahead = bool(given)
        reading = drafts.pop(0) if drafts else _new_reading(project, user, ahead)
        if reading is None or (_lost_its_slot(reading) and left_of_quota(project, user) == 0):
            break
        # Work that was begun comes back even if its review filled up meanwhile, and does not yield to others.
        reading.prefetched = ahead and reading.version == 0
        slots.hold(project, reading, ahead=reading.prefetched)
        reading.key = reading.key or new_key()
        if reading.id is None:
            insert(reading)
            suggestions.offer(project, reading)
        else:
            update(reading, ["lease_until", "prefetched", "key"])
        given.append(reading)
    return given


def left_of_quota(project: Project, user: User) -> int | None:
    """None where the person has no quota."""
    own = next(iter(_own_quota(project, user)), None)
    quota = project.quota if own is None else own
    return None if quota is None else max(quota - sum(_reviews_held(project, user)), 0)


def new_key() -> str:
    return secrets.token_hex(12)


def open_drafts(project: Project, user: User) -> QuerySet[Reading]:
    drafts = Reading.shown.filter(project=project, annotator=user, state=Reading.State.DRAFT)
    available = ~_IDLE | Q(round__gt=1) | Q(review__slots_taken__lt=F("review__slots_wanted"))
    return drafts.filter(available).alias(idle=_IDLE).order_by("idle", "prefetched", "id").select_related("review")


@prepared
def _first_two_drafts(project: Project, user: User) -> QuerySet[Reading]:
    return open_drafts(project, user)[:2]


@prepared
def _own_quota(project: Project, user: User) -> QuerySet[Membership, int | None]:
    return Membership.objects.filter(project=project, user=user).values_list("quota", flat=True)


@prepared
def _reviews_held(project: Project, user: User) -> QuerySet[Reading, int]:
    held = Reading.shown.filter(slots.HOLDS_SLOT, project=project, annotator=user)
    return held.values("annotator").annotate(n=Count("review", distinct=True)).values_list("n", flat=True)


def _lost_its_slot(reading: Reading) -> bool:
    is_idle = reading.kind == Reading.Kind.STUDY and reading.version == 0 and reading.lease_until is None
    return is_idle and reading.round == 1 and reading.id is not None


def _new_reading(project: Project, user: User, ahead: bool) -> Reading | None:
    if review := calibration.practice_review(project, user):
        return Reading(project=project, annotator=user, review=review, kind=Reading.Kind.PRACTICE)
    if left_of_quota(project, user) == 0:
        return None
    review = pairing.choose(project, user)
    if review is None:
        return None if ahead else _from_prefetch(project, user)
    return calibration.hidden_reading(project, user) or Reading(project=project, annotator=user, review=review)


def _from_prefetch(project: Project, user: User) -> Reading | None:
    # A draft of their own that was never begun, and lost its slot, is taken up again.
    spares = slots.yielding(project).filter(~slots.given_to(user, "review", unless=_IDLE))
    for spare in spares.select_related("review"):
        reading = Reading.objects.filter(review=spare.review, annotator=user).first()
        reading = reading or Reading(project=project, annotator=user, review=spare.review)
        if slots.take_from_prefetch(project, reading):
            return reading
    return None
