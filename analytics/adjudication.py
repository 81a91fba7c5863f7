"""The adjudication queue, what its page is given, and consensus in bulk."""

import random
from itertools import chain, filterfalse, islice, takewhile
from typing import Any

from django.db import transaction

from analytics.apps import CONSENSUS_JOB
from analytics.consensus import consensus, topics_of
from analytics.selected import Selected
from annotation import database
from annotation.models import Gold, Project, Review
from annotation.services import gold, jobs, loading
from annotation.services.locks import lock_project


def waiting(project: Project) -> list[int]:
    """The numbers of reviews with several readings and no gold, worst disagreement first."""
    decided = set(Gold.objects.filter(review__project=project).values_list("review", flat=True))
    return list(filterfalse(decided.__contains__, Selected(project, "adjudication")))


def next_review(project: Project, after: Review | None = None) -> Review | None:
    """The first that waits, going on from `after`. Then comes gold that is flagged."""
    order = iter(Selected(project, "adjudication"))
    earlier = list(takewhile(after.id.__ne__, order)) if after else []
    candidates, size = chain(order, earlier), 20
    while numbers := list(islice(candidates, size)):
        if undecided := set(project.reviews.filter(id__in=numbers, gold=None).values_list("id", flat=True)):
            return project.reviews.get(id=next(number for number in numbers if number in undecided))
        size = 900
    flagged = gold.flagged(project).exclude(review=after).select_related("review").first()
    return flagged.review if flagged else None


def case(project: Project, review: Review, *, hide_names: bool) -> dict[str, Any]:
    """What is accepted already, and each dispute with its choices."""
    with database.snapshot():
        only = project.reviews.filter(id=review.id)
        [record] = loading.load_records(project, project.readings.filter(counts=True), only)
        basis, version = only.values_list(gold.basis_of("id"), "gold__version").get()
    readings = record.readings or []
    names = [reading.annotator for reading in readings]
    if hide_names:
        # Another order on each review, so that a number does not come to stand for a person.
        names = [f"#{number}" for number in random.Random(review.shuffle).sample(range(1, len(names) + 1), len(names))]
    named = dict(sorted(zip(names, readings, strict=True), key=lambda pair: pair[0]))
    marked = {name: reading.opinions for name, reading in named.items() if reading.opinions is not None}
    topics = topics_of(marked) if project.marks_opinions else []
    ratings = {name: reading.rating for name, reading in named.items() if reading.rating is not None and project.rates}
    return {
        "review": {
            "text": record.text,
            "language": record.language,
            "sentences": record.sentences,
            "sections": record.sections,
        },
        "saved": {
            "version": version or 0,
            "basis": basis,
            "edition": project.edition,
            "split": len(review.earlier_splits),
        },
        "gold": record.gold,
        "ratings": [
            {"rating": rating, "readers": [name for name in ratings if ratings[name] == rating]}
            for rating in sorted(set(ratings.values()))
        ],
        "accepted": list(dict.fromkeys(topic.agreed for topic in topics if topic.agreed)),
        "disputes": [
            {
                "choices": [{"opinion": opinion, "readers": readers} for opinion, readers in topic.variants],
                "missed": [name for name in marked if name not in topic.found],
            }
            for topic in topics
            if not topic.agreed
        ],
    }


@transaction.atomic
def request_consensus(project: Project) -> None:
    jobs.request(lock_project(project.id), CONSENSUS_JOB)


def accept_consensus(project: Project) -> None:
    """Give consensus gold to each review that has two readings, or the one that it wants."""
    answers = {}
    with database.snapshot():
        undecided = project.reviews.exclude(gold__by_hand=True)
        rows = undecided.order_by("id").values_list("id", "slots_wanted", gold.basis_of("id"))
        records = loading.load_records(project, project.readings.filter(counts=True), undecided)
        for (review, wanted, basis), record in zip(list(rows), records, strict=True):
            if record.readings:
                readings = {reading.annotator: reading for reading in record.readings}
                answers[review] = basis, consensus(readings, fewest=1 if wanted == 1 else 2)
    gold.store_consensus(project, answers)
