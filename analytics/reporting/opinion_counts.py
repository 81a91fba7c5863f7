"""The book-review paper's Table 1."""

from collections import defaultdict
from itertools import combinations

from analytics.reporting.opinion_pairs import Marks
from analytics.reporting.study import Report

# Five people make 31 combinations. Larger teams get pairs and the whole team.
SMALL_TEAM = 5


def counts_in_common(marked: list[dict[str, Marks]]) -> list[Report]:
    team = sorted({name for review in marked for name in review})
    small = len(team) <= SMALL_TEAM
    sizes = range(1, len(team) + 1) if small else (1, 2, len(team))
    listed = [group for size in sizes for group in combinations(team, size)] if small else [tuple(team)]
    totals: dict[tuple[str, ...], list[int]] = defaultdict(
        lambda: [0, 0, 0, 0], {group: [0, 0, 0, 0] for group in listed}
    )
    for review in marked:
        for size in sizes:
            for group in combinations(review, size):
                total = totals[group]
                for index, count in enumerate((1, *_in_common([review[name] for name in group]))):
                    total[index] += count
    return [
        {
            "annotators": list(group),
            **dict(zip(("reviews", "targets", "categories", "polarities"), totals[group], strict=True)),
        }
        for group in sorted(totals, key=lambda group: (len(group), group))
    ]


def _in_common(readings: list[Marks]) -> tuple[int, int, int]:
    """The targets that all marked, and how many of those have a category, and a polarity, that all gave."""
    first, *others = readings
    targets = len(set(first.by_target).intersection(*[other.by_target for other in others]))
    categories = len({span for span, _ in first.categories.intersection(*[other.categories for other in others])})
    polarities = len({span for span, _ in first.polarities.intersection(*[other.polarities for other in others])})
    if not others:
        categories += sum(opinion.category is not None for opinion in first.untargeted)
        polarities += sum(opinion.polarity is not None for opinion in first.untargeted)
    return targets, categories, polarities
