"""Keeps the suggestions and queue priorities that it is handed, and offers them to annotators."""

import random
from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from msgspec.structs import replace

from annotation.models import Offer, Project, Reading, Review, Suggestion
from annotation.records import Answer, Opinion
from annotation.services import browsing
from annotation.services.codebook import Codebook
from annotation.services.locks import lock_project

HIGHEST_PRIORITY = 1000


class Advice(NamedTuple):
    answer: Answer
    split: int
    uncertainty: float  # From 0 to 1.


@transaction.atomic
def store(project: Project, advice: Mapping[int, Advice], made_by: str) -> None:
    """By review id. Reviews that have gone meanwhile are passed over."""
    project = lock_project(project.id)
    codebook = Codebook(project)
    present = list(project.reviews.filter(id__in=advice).values_list("id", flat=True))
    Suggestion.objects.filter(review__in=present).delete()
    Suggestion.objects.bulk_create(
        Suggestion(
            review_id=review,
            rating=advice[review].answer.rating,
            opinions=codebook.pack(_allowed(project, codebook, advice[review].answer.opinions)),
            split=advice[review].split,
            made_by=made_by,
        )
        for review in present
    )
    if project.uncertain_first:
        ranked = [Review(id=pk, priority=1 + round(advice[pk].uncertainty * HIGHEST_PRIORITY)) for pk in present]
        Review.objects.bulk_update(ranked, ["priority"])


def forget(project: Project) -> None:
    """Call it with the project locked. What was offered stays on record."""
    Suggestion.objects.filter(review__project=project).delete()
    project.reviews.exclude(priority=0).update(priority=0)


def offer(project: Project, reading: Reading) -> None:
    """Call it once, as a reading is first handed out. Practice, checks and repeats measure the person alone."""
    if not project.suggests or reading.kind != Reading.Kind.STUDY:
        return
    ready = Suggestion.objects.filter(review=reading.review_id).values("rating", "opinions", "split").first()
    if ready is None or (ready["rating"] is None and not ready["opinions"]):
        return
    shown = not stays_unaided(project, reading.review)
    Offer.objects.create(reading=reading, shown=shown, **ready)
    if shown:
        # Which makes this reading assisted, and any later one of the review by the same person.
        browsing.record_exposure(reading.annotator, [reading.review])


def stays_unaided(project: Project, review: Review) -> bool:
    """Drawn for the review, so that its readers stay independent of one another and count in agreement."""
    return random.Random(f"unaided {review.shuffle}").random() * 100 < project.unaided_percent


def shown_with(project: Project, reading: Reading) -> Answer | None:
    if not project.suggests or reading.state != Reading.State.DRAFT:
        return None
    offered = Offer.objects.filter(reading=reading, shown=True).first()
    if offered is None:
        return None
    codebook = Codebook(project)
    is_current = project.marks_opinions and offered.split == len(reading.review.earlier_splits)
    return Answer(
        rating=offered.rating if project.rates else None,
        opinions=_allowed(project, codebook, codebook.unpack(offered.opinions)) if is_current else None,
    )


def _allowed(project: Project, codebook: Codebook, opinions: list[Opinion] | None) -> list[Opinion] | None:
    """Without the labels that an annotator can no longer choose."""
    if opinions is None:
        return None
    kept = [
        replace(
            opinion,
            category=opinion.category if opinion.category in codebook.in_use else None,
            polarity=opinion.polarity if opinion.polarity in project.polarities else None,
            terms=opinion.terms if project.marks_terms else (),
        )
        for opinion in opinions
    ]
    return [o for o in kept if o.target or (not project.requires_target and (o.category or o.polarity))]
