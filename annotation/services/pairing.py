"""Chooses among open reviews: finish those that are begun, and share reviews evenly among pairs of readers."""

from collections import Counter, defaultdict
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from annotation.models import Project, Reading, Review, User
from annotation.services.slots import HOLDS_SLOT

# Fullest first, so that agreement appears early. Last shuffled, since files often come sorted by stars.
QUEUE_ORDER = ("-slots_taken", "-priority", "shuffle")
CANDIDATES = 12
# Pairs are balanced over a person's latest readings, so the cost does not grow with the study.
WINDOW = 200
# How many more reviews a person may share with one colleague than with another before a new review is opened instead.
SLACK = 3
AT_WORK_WITHIN = timedelta(minutes=30)


def choose(project: Project, user: User, open_reviews: QuerySet[Review]) -> Review | None:
    rows = list(open_reviews.order_by(*QUEUE_ORDER).values_list("id", "slots_taken")[:CANDIDATES])
    if not rows:
        return None
    begun = [review for review, taken in rows if taken]
    chosen = rows[0][0]
    if begun and project.assignment != Project.Assignment.EVERYONE:
        chosen = _balanced(project, user, begun, fresh=next((review for review, taken in rows if not taken), None))
    return Review.objects.get(id=chosen)


def _balanced(project: Project, user: User, begun: list[int], fresh: int | None) -> int:
    latest = Reading.objects.filter(annotator=user, project=project, state=Reading.State.SUBMITTED).order_by("-id")
    others = Reading.objects.filter(HOLDS_SLOT).exclude(annotator=user)
    shared = Counter(others.filter(review__in=latest.values("review")[:WINDOW]).values_list("annotator", flat=True))
    readers = defaultdict(list)
    for review, reader in others.filter(review__in=begun).values_list("review", "annotator"):
        readers[review].append(reader)

    def most_shared(review: int) -> int:
        return max((shared[reader] for reader in readers[review]), default=0)

    best = min(begun, key=most_shared)
    if fresh is None or most_shared(best) <= SLACK:
        return best
    # People who keep the same rhythm would otherwise always meet the same partner.
    recent = project.readings.filter(submitted_at__gt=timezone.now() - AT_WORK_WITHIN).order_by("-submitted_at")
    colleagues = set(recent.values_list("annotator", flat=True)[:WINDOW]) - {user.id}
    least = min((shared[colleague] for colleague in colleagues), default=most_shared(best))
    return fresh if most_shared(best) > least + SLACK and len(begun) <= len(colleagues) else best
