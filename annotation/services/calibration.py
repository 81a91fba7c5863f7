"""Practice, hidden checks and hidden repeats."""

import random

from django.db.models import Exists, OuterRef, QuerySet

from annotation.models import Gold, Project, Reading, Review, User
from annotation.models.reviews import HAS_FREE_SLOT
from annotation.prepared import prepared
from annotation.records import Answer
from annotation.services.codebook import Codebook
from annotation.services.slots import given_to

# A repeat is of a review read at least this many readings ago, so that it is not answered from memory.
REPEAT_GAP = 10
REPEAT_CANDIDATES = 200


def practice_review(project: Project, user: User) -> Review | None:
    return next(iter(_unseen_practice(project, user)), None) if project.practice_reviews else None


def hidden_reading(project: Project, user: User) -> Reading | None:
    """Now and then, a check or a repeat to give in place of a study review."""
    draw = random.uniform(0, 100)
    if draw < project.check_percent:
        for review in _unseen_check(project, user):
            return Reading(project=project, annotator=user, review=review, kind=Reading.Kind.CHECK)
    elif draw < project.check_percent + project.repeat_percent and (earlier := _repeatable(project, user)):
        return Reading(
            project=project, annotator=user, review=earlier.review, kind=Reading.Kind.REPEAT, round=earlier.round
        )
    return None


def feedback(project: Project, reading: Reading) -> Answer | None:
    """The gold answer, for a submitted practice reading and no other."""
    if reading.kind != Reading.Kind.PRACTICE or reading.state != Reading.State.SUBMITTED:
        return None
    gold = Gold.objects.filter(review=reading.review_id).first()
    return Answer(rating=gold.rating, opinions=Codebook(project).unpack(gold.opinions)) if gold else None


def _unseen(project: Project, user: User) -> QuerySet[Review]:
    return Review.shown.filter(~given_to(user, "id"), project=project).order_by("shuffle")


@prepared
def _unseen_practice(project: Project, user: User) -> QuerySet[Review]:
    return _unseen(project, user).filter(is_practice=True)[:1]


@prepared
def _unseen_check(project: Project, user: User) -> QuerySet[Review]:
    with_gold = Gold.objects.filter(by_hand=True).values("review")
    return _unseen(project, user).filter(~HAS_FREE_SLOT, id__in=with_gold, is_practice=False)[:1]


def _repeatable(project: Project, user: User) -> Reading | None:
    own = Reading.objects.filter(project=project, annotator=user)
    made_here = own.filter(counts=True, state=Reading.State.SUBMITTED, submitted_at__isnull=False)
    old_enough = list(made_here.order_by("-submitted_at").values_list("id", flat=True)[REPEAT_GAP:][:REPEAT_CANDIDATES])
    again = own.filter(review=OuterRef("review"), round__gte=OuterRef("round")).exclude(id=OuterRef("id"))
    return own.filter(~Exists(again), id__in=old_enough).order_by("?").first()
