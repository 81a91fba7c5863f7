"""Chooses among open reviews: finish those that are begun, and share reviews evenly among pairs of readers."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from django.db.models import Count, F, QuerySet
from django.db.models.lookups import In
from django.utils import timezone

from annotation.models import Project, Reading, Review, User
from annotation.prepared import prepared
from annotation.services.slots import HOLDS_SLOT, open_reviews

# Fullest first, so that agreement appears early. Last shuffled, since files often come sorted by stars.
QUEUE_ORDER = ("-slots_taken", "-priority", "shuffle")
CANDIDATES = 12
# Pairs are balanced over a person's latest readings, so the cost does not grow with the study.
WINDOW = 200
# How many more reviews a person may share with one colleague than with another before a new review is opened instead.
SLACK = 3
AT_WORK_WITHIN = timedelta(minutes=30)


def choose(project: Project, user: User) -> Review | None:
    rows = _candidates(project, user)
    if not rows:
        return None
    begun = [review for review, taken in rows if taken]
    chosen = rows[0][0]
    if begun and project.assignment != Project.Assignment.EVERYONE:
        chosen = _balanced(project, user, begun, fresh=next((review for review, taken in rows if not taken), None))
    return _review(chosen)[0]


def _balanced(project: Project, user: User, begun: list[int], fresh: int | None) -> int:
    shared = Counter(dict(_shared_with_others(project, user)))
    readers = defaultdict(list)
    for review, reader in _other_readers(user, begun):
        readers[review].append(reader)

    def most_shared(review: int) -> int:
        return max((shared[reader] for reader in readers[review]), default=0)

    best = min(begun, key=most_shared)
    if fresh is None or most_shared(best) <= SLACK:
        return best
    # People who keep the same rhythm would otherwise always meet the same partner.
    colleagues = set(_latest_submitters(project, timezone.now() - AT_WORK_WITHIN)) - {user.id}
    least = min((shared[colleague] for colleague in colleagues), default=most_shared(best))
    return fresh if most_shared(best) > least + SLACK and len(begun) <= len(colleagues) else best


@prepared
def _candidates(project: Project, user: User) -> QuerySet[Review, tuple[int, int]]:
    return open_reviews(project, user).order_by(*QUEUE_ORDER).values_list("id", "slots_taken")[:CANDIDATES]


@prepared
def _review(review_id: int) -> QuerySet[Review]:
    return Review.objects.filter(id=review_id)


def _held_by_others(user: User) -> QuerySet[Reading]:
    return Reading.objects.filter(HOLDS_SLOT).exclude(annotator=user)


@prepared
def _shared_with_others(project: Project, user: User) -> QuerySet[Reading, tuple[int, int]]:
    latest = Reading.objects.filter(annotator=user, project=project, state=Reading.State.SUBMITTED).order_by("-id")
    shared = _held_by_others(user).filter(review__in=latest.values("review")[:WINDOW])
    return shared.values("annotator").annotate(n=Count("*")).values_list("annotator", "n")


@prepared
def _other_readers(user: User, reviews: list[int]) -> QuerySet[Reading, tuple[int, int]]:
    return _held_by_others(user).filter(In(F("review"), reviews)).values_list("review", "annotator")


@prepared
def _latest_submitters(project: Project, since: datetime) -> QuerySet[Reading, int]:
    recent = Reading.shown.filter(project=project, submitted_at__gt=since).order_by("-submitted_at")
    return recent.values_list("annotator", flat=True)[:WINDOW]
