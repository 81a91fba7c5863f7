"""Agreement on opinions: the book-review paper's Table 1, and F1 on exact targets."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from analytics.measures.f1 import f1
from analytics.measures.statistic import MIN_REVIEWS_FOR_INTERVAL, Statistic, resample, statistic
from annotation.records import Opinion, Span

# Five people make 31 combinations. Larger teams get pairs and the whole team.
SMALL_TEAM = 5

Report = dict[str, Any]
# How many reviews have each (marked by both, marked by one plus marked by the other).
Overlaps = Counter[tuple[int, int]]


class _Marks:
    """One reading's opinions as sets. A span marked twice is one target."""

    __slots__ = ("categories", "polarities", "targetless", "targets", "untargeted")

    def __init__(self, opinions: Sequence[Opinion]) -> None:
        self.targets: set[Span] = {o.target for o in opinions if o.target}
        self.categories = {(o.target, o.category) for o in opinions if o.target and o.category}
        self.polarities = {(o.target, o.polarity) for o in opinions if o.target and o.polarity}
        self.untargeted = [o for o in opinions if not o.target]
        self.targetless = {(o.sentence, o.category) for o in self.untargeted}


def opinions_report(reviews: Iterable[Mapping[str, Sequence[Opinion]]]) -> Report:
    """Each review maps the annotators who did the task on it to their opinions."""
    marked = [{name: _Marks(review[name]) for name in sorted(review)} for review in reviews]
    targets: dict[tuple[str, str], Overlaps] = defaultdict(Counter)
    targetless: dict[tuple[str, str], Overlaps] = defaultdict(Counter)
    pooled_targets: Overlaps = Counter()
    pooled_targetless: Overlaps = Counter()
    for review in marked:
        if len(review) > 1:
            _add_overlaps({name: marks.targets for name, marks in review.items()}, targets, pooled_targets)
            _add_overlaps({name: marks.targetless for name, marks in review.items()}, targetless, pooled_targetless)
    return {
        "counts": _counts(marked),
        "pairs": [
            {"a": a, "b": b, "n": targets[a, b].total()} | _scores(targets[a, b], targetless[a, b], a, b)
            for a, b in sorted(targets)
        ],
        "pooled": _scores(pooled_targets, pooled_targetless, "pooled"),
    }


def _add_overlaps(items: dict[str, set[Any]], by_pair: dict[tuple[str, str], Overlaps], pooled: Overlaps) -> None:
    all_shared = all_marked = 0
    for a, b in combinations(items, 2):
        shared, marked = len(items[a] & items[b]), len(items[a]) + len(items[b])
        by_pair[a, b][shared, marked] += 1
        all_shared += shared
        all_marked += marked
    pooled[all_shared, all_marked] += 1


def _scores(targets: Overlaps, targetless: Overlaps, *seed: str) -> dict[str, Statistic]:
    return {
        "target_f1": _f1(targets, "no target was marked", *seed),
        "targetless_f1": _f1(targetless, "no opinion without a target was marked", *seed),
    }


def _f1(overlaps: Overlaps, reason: str, *seed: str) -> Statistic:
    distinct = sorted(overlaps)
    patterns = np.array(distinct, float).reshape(-1, 2)
    frequencies = np.array([overlaps[pattern] for pattern in distinct], int)
    n = overlaps.total()
    draws = f1(resample(patterns, frequencies, *seed)) if n >= MIN_REVIEWS_FOR_INTERVAL else None
    return statistic(f1(frequencies @ patterns), n, reason, draws)


def _counts(marked: list[dict[str, _Marks]]) -> list[Report]:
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


def _in_common(readings: list[_Marks]) -> tuple[int, int, int]:
    """The targets that all marked, and how many of those have a category, and a polarity, that all gave."""
    first, *others = readings
    targets = len(first.targets.intersection(*[other.targets for other in others]))
    categories = len({span for span, _ in first.categories.intersection(*[other.categories for other in others])})
    polarities = len({span for span, _ in first.polarities.intersection(*[other.polarities for other in others])})
    if not others:
        categories += sum(opinion.category is not None for opinion in first.untargeted)
        polarities += sum(opinion.polarity is not None for opinion in first.untargeted)
    return targets, categories, polarities
