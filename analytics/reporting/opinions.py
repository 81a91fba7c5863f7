"""Agreement on opinions, pair by pair and pooled."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np

from analytics.measures.arrays import Floats, Ints, bounds, distinct_rows, order_of, ranges, run_starts, summed
from analytics.measures.f1 import f1
from analytics.measures.kappa import kappa_of_margins, nominal_distances
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.measures.statistic import Statistic, bundles, resample, resample_reviews, statistic
from analytics.measures.unitizing import Documents, UnitColumns, summed_terms, unitizing_alpha
from analytics.reporting.differences import differences
from analytics.reporting.opinion_counts import counts_in_common
from analytics.reporting.opinion_pairs import F1_MEASURES, Aligned
from analytics.reporting.study import Report, rows_of

# Pairs of readers are computed together, but only about this many of their comparisons at once, to bound the memory.
_COMPARISONS_AT_ONCE = 20_000


def opinions_in_full(aligned: Aligned) -> Report:
    """The whole report's `opinions`."""
    return opinions_report(aligned) | differences(aligned)


def opinions_report(aligned: Aligned) -> Report:
    scorer, each = _Scorer(aligned), aligned.comparisons
    pairs = []
    for comparisons, names, samples in _pairs_of_readers(aligned):
        scores = scorer.scores(samples, comparisons, np.arange(len(comparisons)), both_orders=False)
        scores |= scorer.unitizing(samples, np.column_stack([each.first[comparisons], each.second[comparisons]]))
        pairs += rows_of({"a": [a for a, _ in names], "b": [b for _, b in names], "n": samples.sizes} | scores)

    shared, review_of = np.unique(each.review, return_inverse=True)
    pooled = scorer.scores(
        _Samples([len(shared)], [("pooled",)]), np.arange(len(review_of)), review_of, both_orders=True
    )
    # Unitizing alpha needs the same number of readers throughout, so it takes the commonest.
    reviews = aligned.study.answers.review[each.answers]
    readers = np.bincount(reviews)
    frequencies = np.bincount(readers[shared], minlength=3)
    usual = int(np.flatnonzero(frequencies == frequencies.max())[-1])
    answers = each.answers[readers[reviews] == usual].reshape(-1, usual)
    pooled |= scorer.unitizing(_Samples([len(answers)], [("pooled",)]), answers)
    return {"counts": counts_in_common(aligned), "pairs": pairs, "pooled": rows_of(pooled)[0]}


def target_f1(overlaps: Floats, *seed: str) -> Statistic:
    """From a row for each review: what both marked, what one plus the other did, and whether two readers marked it."""
    distinct, frequencies = distinct_rows(overlaps[overlaps[:, 2] > 0, :2])
    return statistic(f1(resample(distinct, frequencies, *seed)), int(frequencies.sum()), "no target was marked")


class _Samples:
    """Several lists of reviews, one after another. Each gets its own figures, from its own rows of one table."""

    def __init__(self, sizes: list[int], seeds: Sequence[tuple[str, ...]]) -> None:
        self.sizes, self._seeds = sizes, seeds
        rows = [bundles(size) for size in sizes]
        self.sample = np.repeat(np.arange(len(sizes)), sizes)
        self.row = np.concatenate(rows)
        self._starts = np.cumsum([0, *(int(own.max()) + 1 if len(own) else 0 for own in rows)])
        self.row += self._starts[self.sample]
        self.row_count = int(self._starts[-1])

    def measured(self, table: Floats, measure: Callable[[Floats], Floats]) -> list[list[Sequence[float]]]:
        """For each measure and sample: its value, and then those of its draws. `measure` gives a row for each."""
        sums = np.add.reduceat(table, self._starts[:-1]) if len(table) else np.zeros((1, table.shape[1]))
        values: list[list[Sequence[float]]] = [list(zip(each, strict=True)) for each in measure(sums).tolist()]
        for index, size in enumerate(self.sizes):
            if size >= MIN_REVIEWS_FOR_INTERVAL:
                own = table[self._starts[index] : self._starts[index + 1]]
                for column, drawn in zip(values, measure(resample_reviews(own, *self._seeds[index])), strict=True):
                    column[index] = drawn
        return values


def _pairs_of_readers(aligned: Aligned) -> Iterator[tuple[Ints, list[tuple[str, str]], _Samples]]:
    """Some pairs at a time, by name: their comparisons, their names, and a sample for each."""
    study, each = aligned.study, aligned.comparisons
    order = order_of(study.answers.rater[each.first], study.answers.rater[each.second])
    first, second = study.answers.rater[each.first[order]], study.answers.rater[each.second[order]]
    starts = run_starts(first, second)
    edges = np.append(starts, len(order))
    for low, high in pairwise([*run_starts(starts // _COMPARISONS_AT_ONCE), len(starts)]):
        own = starts[low:high]
        names = [(study.names[a], study.names[b]) for a, b in zip(first[own], second[own], strict=True)]
        yield order[edges[low] : edges[high]], names, _Samples(np.diff(edges[low : high + 1]).tolist(), names)


class _Scorer:
    def __init__(self, aligned: Aligned) -> None:
        self._aligned, self._study = aligned, aligned.study
        self._matches = bounds(aligned.opinions.comparison, len(aligned.comparisons.review))
        self._units, categories = aligned.study.marks.units()
        self._unit_bounds = bounds(self._units.answer, len(aligned.study.used))
        self._categories = categories

    def scores(self, samples: _Samples, comparisons: Ints, review_of: Ints, *, both_orders: bool) -> Report:
        """Each F1 and kappa of each sample. `review_of` places each comparison in the samples' list of reviews."""
        aligned, rows = self._aligned, samples.row[review_of]
        blocks: list[Floats] = [
            np.column_stack([np.bincount(rows, c[comparisons], samples.row_count) for c in aligned.overlaps])
        ]
        owners, matches = ranges(self._matches[comparisons], self._matches[comparisons + 1])
        labels = {"category": self._study.opinions.category, "polarity": self._study.opinions.polarity}
        matched = []
        for column in labels.values():
            x, y = column[aligned.opinions.first[matches]], column[aligned.opinions.second[matches]]
            both = (x > 0) & (y > 0)
            reviews = review_of[owners[both]]
            blocks.append(_label_terms(samples.row[reviews], x[both], y[both], samples.row_count, both_orders))
            matched.append(np.bincount(samples.sample[reviews[run_starts(reviews)]], minlength=len(samples.sizes)))
        edges = np.cumsum([block.shape[1] for block in blocks[:-1]])

        def measure(sums: Floats) -> Floats:
            overlaps, *of_labels = np.hsplit(sums, edges)
            return np.vstack([f1(overlaps.reshape(len(sums), -1, 2)).T, *map(_label_kappa, of_labels)])

        values = iter(samples.measured(np.hstack(blocks), measure))
        scores = {
            name: [statistic(each, n, reason) for each, n in zip(next(values), samples.sizes, strict=True)]
            for name, what in F1_MEASURES.items()
            for reason in [f"no {what} was marked"]
        }
        for label, counts in zip(labels, matched, strict=True):
            unmatched, reason = Statistic(None, undefined=f"no matched targets with a {label}"), f"one {label} only"
            scores[f"{label}_kappa"] = [
                unmatched
                if size and not n
                else statistic(each if n >= MIN_REVIEWS_FOR_INTERVAL else each[:1], n, reason)
                for each, n, size in zip(next(values), counts.tolist(), samples.sizes, strict=True)
            ]
        return scores

    def unitizing(self, samples: _Samples, answers: Ints) -> Report:
        """`answers` has a row for each of the samples' reviews, and a column for each of its readers."""
        study, raters = self._study, answers.shape[1]
        owners, own = ranges(self._unit_bounds[answers.ravel()], self._unit_bounds[answers.ravel() + 1])
        categories, count = _renumbered(self._categories[own])
        units = UnitColumns(*np.divmod(owners, raters), categories, self._units.start[own], self._units.end[own])
        documents = Documents(samples.sample, study.reviews.length[study.answers.review[answers[:, 0]]], samples.row)
        terms = summed_terms(documents, units, raters, count)
        [values] = samples.measured(terms, lambda sums: unitizing_alpha(sums, raters)[None])
        figures = [statistic(each, n, "no target was marked") for each, n in zip(values, samples.sizes, strict=True)]
        return {"unitizing_alpha": figures}


def _label_terms(rows: Ints, first: Ints, second: Ints, row_count: int, both_orders: bool) -> Floats:
    """For each row: how many matched opinions differ in this label, and each side's count of each label."""
    labels, count = _renumbered(np.stack([first, second]))
    differing = summed(rows, 0, first != second, (row_count, 1))
    left, right = (summed(rows, side, None, (row_count, count)) for side in labels)
    return np.hstack([2 * differing, left + right, left + right] if both_orders else [differing, left, right])


def _label_kappa(sums: Floats) -> Floats:
    first, second = np.hsplit(sums[:, 1:], 2)
    return kappa_of_margins(sums[:, 0], first, second, nominal_distances(first.shape[1]))


def _renumbered(labels: Ints) -> tuple[Ints, int]:
    """Without the labels that do not occur, which would only widen the tables."""
    occurs = np.bincount(labels.ravel()) > 0
    return (np.cumsum(occurs) - 1)[labels], int(occurs.sum())
