"""Sending readings back to their annotators, as after a change to the guidelines."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, Max, OuterRef, QuerySet, Subquery

from annotation.models import Project, Reading, Review
from annotation.names import WRITER, name_key
from annotation.services.access import people_at_work
from annotation.services.locks import lock_project


@transaction.atomic
def send_back(project: Project, reviews: QuerySet[Review], *, only: Sequence[str] = (), prefilled: bool = True) -> int:
    """Open a new round of each counting reading of these reviews whose annotator can still work here.

    The earlier round stays, and counts until the new one is submitted. Returns how many were sent back.
    """
    lock_project(project.id)
    people = people_at_work(project)
    if names := [name_key(name) for name in only if name != WRITER]:
        people = people.filter(name_key__in=names)
    own = Reading.objects.filter(review=OuterRef("review"), annotator=OuterRef("annotator"))
    waiting = own.filter(kind=Reading.Kind.STUDY, state=Reading.State.DRAFT)
    earlier = project.readings.filter(
        ~Exists(waiting), counts=True, review__in=reviews.order_by().values("id"), annotator__in=people
    )
    last_round = Subquery(own.values("annotator").annotate(last=Max("round")).values("last"))
    drafts = [
        Reading(
            project=project,
            review_id=reading.review_id,
            annotator_id=reading.annotator_id,
            round=reading.last_round + 1,
            assisted=reading.assisted,
            rating=reading.rating if prefilled else None,
            opinions=reading.opinions if prefilled else None,
        )
        for reading in earlier.annotate(last_round=last_round).order_by("review__shuffle")
    ]
    return len(Reading.objects.bulk_create(drafts))
