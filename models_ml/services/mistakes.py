"""The errors and the disputed readings of a version in use, with their reviews."""

from collections.abc import Sequence
from typing import Any

from annotation.models import Project, Review, User
from annotation.services import browsing

Stored = dict[str, Any]


def stored(project: Project, model: str, kind: str) -> Stored:
    """`kind` is "errors" or "disputes": how many there are, and those that the model is surest of."""
    found = project.model_versions.filter(model=model, in_use=True).values_list(kind, flat=True).first()
    return found or {"count": 0, "surest": []}


def reveal(project: Project, viewer: User, mistakes: Sequence[Stored]) -> list[tuple[Stored, Review]]:
    """They show labels, so what the viewer submits on these reviews from now on is assisted."""
    found = project.reviews.filter(external_id__in={mistake["review"] for mistake in mistakes})
    reviews = {review.external_id: review for review in found}
    browsing.record_exposure(viewer, reviews.values())
    return [(mistake, reviews[mistake["review"]]) for mistake in mistakes if mistake["review"] in reviews]
