"""Turns a project's ratings into training examples: gold where there is some, else the readers' consensus."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import median_high, median_low

from annotation.database import snapshot
from annotation.models import Gold, Project
from models_ml.evaluation import Example


@dataclass(frozen=True)
class Labels:
    project: Project
    examples: list[Example]
    ties: int  # Reviews left out because as many readers found them negative as positive.


def load_labels(project: Project) -> Labels:
    ratings: dict[int, list[int]] = defaultdict(list)
    with snapshot():
        project = Project.objects.get(id=project.id)
        for review, rating in project.readings.filter(counts=True).values_list("review", "rating"):
            if rating is not None:
                ratings[review].append(rating)
        for review, rating in Gold.objects.filter(review__project=project).values_list("review", "rating"):
            if rating is not None:
                ratings[review] = [rating]
        rows = project.reviews.order_by("id").values_list("id", "text", "language").iterator()
        reviews = [row for row in rows if row[0] in ratings]

    examples = []
    for review, text, language in reviews:
        low, high = (
            project.scale.four_class(median(ratings[review]), project.cuts) for median in (median_low, median_high)
        )
        if low // 2 == high // 2:
            strong = low == high and low in (0, 3)
            examples.append(Example(text, language or project.language, low // 2, strong))
    return Labels(project, examples, ties=len(reviews) - len(examples))
