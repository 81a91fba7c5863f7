"""Agreement on opinions, pair by pair and pooled."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from analytics.measures.arrays import Floats, distinct_rows
from analytics.measures.f1 import f1
from analytics.measures.kappa import kappa_of_margins, nominal_distances
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.measures.statistic import Statistic, resample, resample_reviews, statistic
from analytics.measures.unitizing import unitizing_alpha, unitizing_terms
from analytics.reporting.opinion_counts import counts_in_common
from analytics.reporting.opinion_pairs import F1_MEASURES, Comparison, Marks, compare, exact_overlap
from analytics.reporting.study import Report
from annotation.records import Opinion

Marked = Sequence[Mapping[str, Sequence[Opinion]]]

_LABELS = ("category", "polarity")


class Aligned:
    """Every two readings of each review, compared once."""

    def __init__(self, reviews: Marked, lengths: Sequence[int]) -> None:
        self.lengths = lengths
        self.marks = [{name: Marks(review[name]) for name in sorted(review)} for review in reviews]
        self.by_pair: dict[tuple[str, str], dict[int, Comparison]] = defaultdict(dict)
        self.by_review: dict[int, list[Comparison]] = defaultdict(list)
        for index, review in enumerate(self.marks):
            for a, b in combinations(review, 2):
                self.by_pair[a, b][index] = comparison = compare(review[a], review[b])
                self.by_review[index].append(comparison)


def opinions_report(aligned: Aligned) -> Report:
    pairs = []
    for (a, b), comparisons in sorted(aligned.by_pair.items()):
        raters = {index: [aligned.marks[index][a], aligned.marks[index][b]] for index in comparisons}
        scores = _scores([[comparison] for comparison in comparisons.values()], False, a, b)
        pairs.append({"a": a, "b": b, "n": len(comparisons)} | scores | _unitizing(aligned, raters, a, b))
    # Unitizing alpha needs the same number of readers throughout, so it takes the commonest.
    sizes = Counter(len(aligned.marks[index]) for index in aligned.by_review)
    usual = max(sizes, key=lambda size: (sizes[size], size), default=0)
    raters = {
        index: list(aligned.marks[index].values()) for index in aligned.by_review if len(aligned.marks[index]) == usual
    }
    pooled = _scores(list(aligned.by_review.values()), True, "pooled") | _unitizing(aligned, raters, "pooled")
    return {"counts": counts_in_common(aligned.marks), "pairs": pairs, "pooled": pooled}


def target_overlaps(reviews: Marked) -> Floats:
    """What each review adds to pooled target F1, and whether two readers marked it."""
    rows = np.zeros((len(reviews), 3))
    for index, review in enumerate(reviews):
        if len(review) > 1:
            targets = [{opinion.target for opinion in opinions if opinion.target} for opinions in review.values()]
            rows[index] = *map(sum, zip(*[exact_overlap(a, b) for a, b in combinations(targets, 2)], strict=True)), 1
    return rows


def target_f1(overlaps: Floats, *seed: str) -> Statistic:
    """From rows like those of `target_overlaps`."""
    distinct, frequencies = distinct_rows(overlaps[overlaps[:, 2] > 0, :2])
    return statistic(f1(resample(distinct, frequencies, *seed)), int(frequencies.sum()), "no target was marked")


def _scores(reviews: list[list[Comparison]], both_orders: bool, *seed: str) -> dict[str, Statistic]:
    n = len(reviews)
    review_of = np.repeat(np.arange(n), [len(comparisons) for comparisons in reviews])
    overlaps = np.zeros((n, 2 * len(F1_MEASURES)))
    if n:
        np.add.at(overlaps, review_of, np.array([c.overlaps for comparisons in reviews for c in comparisons], float))
    blocks = [overlaps, *(_label_terms(reviews, label, both_orders) for label in _LABELS)]
    sums = np.hsplit(resample_reviews(np.hstack(blocks), *seed), np.cumsum([block.shape[1] for block in blocks[:-1]]))
    scores = {
        name: statistic(f1(sums[0][:, 2 * index : 2 * index + 2]), n, f"no {what} was marked")
        for index, (name, what) in enumerate(F1_MEASURES.items())
    }
    for label, terms, label_sums in zip(_LABELS, blocks[1:], sums[1:], strict=True):
        first, second = np.hsplit(label_sums[:, 1:], 2)
        values = kappa_of_margins(label_sums[:, 0], first, second, nominal_distances(first.shape[1]))
        matched = int(terms.any(axis=1).sum())
        figure = statistic(values if matched >= MIN_REVIEWS_FOR_INTERVAL else values[:1], matched, f"one {label} only")
        unmatched = Statistic(None, undefined=f"no matched targets with a {label}")
        scores[f"{label}_kappa"] = unmatched if n and not matched else figure
    return scores


def _label_terms(reviews: list[list[Comparison]], label: str, both_orders: bool) -> Floats:
    """For each review: how many matched opinions differ in this label, and each side's count of each label."""
    labelled = [
        (index, x, y)
        for index, comparisons in enumerate(reviews)
        for comparison in comparisons
        for a, b in comparison.matches
        if (x := getattr(a, label)) and (y := getattr(b, label))
    ]
    if both_orders:
        labelled += [(index, y, x) for index, x, y in labelled]
    names = {name: column for column, name in enumerate(sorted({name for _, x, y in labelled for name in (x, y)}))}
    terms = np.zeros((len(reviews), 1 + 2 * len(names)))
    if labelled:
        rows, first, second = np.array([(index, names[x], names[y]) for index, x, y in labelled]).T
        for column, amount in ((0, first != second), (1 + first, 1), (1 + len(names) + second, 1)):
            np.add.at(terms, (rows, column), np.asarray(amount, float))
    return terms


def _unitizing(aligned: Aligned, raters: dict[int, list[Marks]], *seed: str) -> dict[str, Statistic]:
    documents = [[marks.units for marks in readers] for readers in raters.values()]
    _, terms = unitizing_terms([aligned.lengths[index] for index in raters], documents)
    values = unitizing_alpha(resample_reviews(terms, *seed), len(documents[0]) if documents else 2)
    return {"unitizing_alpha": statistic(values, len(documents), "no target was marked")}
