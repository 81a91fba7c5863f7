"""Every two readings of one review, compared."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from analytics.alignment import match_spans, most_alike
from analytics.measures.arrays import Floats, Ints, Mask, bounds, order_of, packed, pairs_within
from analytics.measures.spans import touching
from analytics.reporting.marks import Sets, Spans
from analytics.reporting.study import Study
from annotation.records import Span

# Each F1, with what there was none of if it is undefined.
F1_MEASURES = {
    "target_f1": "target",
    "target_overlap_f1": "target",
    "term_f1": "polarity term",
    "term_overlap_f1": "polarity term",
    "targetless_f1": "opinion without a target",
    "labelled_f1": "opinion",
    "opinion_f1": "opinion",
}


class Comparisons:
    """Every two of the chosen answers that are of one review, sorted by review and then by their raters' names."""

    def __init__(self, study: Study, chosen: Mask) -> None:
        self._study, reviews, own = study, study.answers.review, np.flatnonzero(chosen)
        self.answers = own[order_of(reviews[own], study.answers.rater[own])]
        first, second = pairs_within(reviews[self.answers])
        self.first, self.second = self.answers[first], self.answers[second]
        self.review = reviews[self.first]
        # Each answer's position among the chosen, and the first comparison of which that one is the first side.
        self._position = np.full(len(chosen), -1)
        self._position[self.answers] = np.arange(len(own))
        self._starts = bounds(first, len(own))

    def by_review(self, amounts: Ints | Floats | None = None) -> Floats:
        """For each review of the study, the sum over its comparisons."""
        return np.bincount(self.review, amounts, len(self._study.ids)).astype(float)

    def overlaps_by_review(self, sets: Sets) -> Floats:
        """What each review adds to a pooled F1, and whether it has a comparison."""
        return np.column_stack([*map(self.by_review, sets.overlap(self.first, self.second)), self.by_review() > 0])

    def touching(self, spans: Spans) -> "Matches":
        """Every span of a comparison's first side with every span of its second that overlaps it."""
        own = np.flatnonzero(self._position[spans.answer] >= 0)
        one, other = touching(self._study.answers.review[spans.answer[own]], spans.start[own], spans.end[own])
        one, other = own[one], own[other]
        left, right = self._position[spans.answer[one]], self._position[spans.answer[other]]
        comparison = self._starts[np.minimum(left, right)] + np.abs(left - right) - 1
        swapped = left > right
        return Matches(comparison, np.where(swapped, other, one), np.where(swapped, one, other)).only(left != right)


class Matches(NamedTuple):
    comparison: Ints
    first: Ints
    second: Ints

    def only(self, kept: Mask | Ints) -> "Matches":
        return Matches(*(column[kept] for column in self))

    def plus(self, rows: list[tuple[int, int, int]]) -> "Matches":
        """With these too, and sorted by comparison and first side."""
        both = Matches(*map(np.append, self, np.array(rows, int).reshape(-1, 3).T))
        return both.only(order_of(both.comparison, both.first))


class Aligned:
    """The opinions of the readings that a report uses, matched once."""

    def __init__(self, study: Study) -> None:
        self.study, marks = study, study.marks
        self.comparisons = each = Comparisons(study, study.used & study.answers.marked)
        self.targets = _matched_spans(each, marks.target_spans)
        self.opinions = _matched_opinions(study, self.targets)

        targets, terms = marks.targets.overlap(each.first, each.second), marks.terms().overlap(each.first, each.second)
        # For each of F1_MEASURES in turn: what both marked, and what one marked plus what the other did.
        self.overlaps = np.array(
            [
                *targets,
                *(np.bincount(self.targets.comparison, minlength=len(each.review)), targets[1]),
                *terms,
                *(np.bincount(_matched_spans(each, marks.term_spans).comparison, minlength=len(each.review)), terms[1]),
                *marks.targetless().overlap(each.first, each.second),
                *marks.labelled.overlap(each.first, each.second),
                *marks.whole().overlap(each.first, each.second),
            ],
            np.int32,
        )


def _matched_spans(comparisons: Comparisons, spans: Spans) -> Matches:
    """Two spans that overlap only each other leave nothing to choose. Any choice is made by `match_spans`."""
    candidates = comparisons.touching(spans)
    contested = np.zeros(len(comparisons.review), bool)
    for own in (candidates.first, candidates.second):
        keys = packed(candidates.comparison, own)
        order = np.argsort(keys)
        contested[candidates.comparison[order[np.flatnonzero(np.diff(keys[order]) == 0)]]] = True

    open_ones = candidates.only(contested[candidates.comparison])
    sides: dict[int, tuple[dict[Span, int], dict[Span, int]]] = defaultdict(lambda: ({}, {}))
    for side, own in enumerate((open_ones.first, open_ones.second)):
        columns = (open_ones.comparison, own, spans.start[own], spans.end[own])
        for comparison, position, start, end in zip(*(column.tolist() for column in columns), strict=True):
            sides[comparison][side][start, end] = position
    chosen = [(comparison, a[x], b[y]) for comparison, (a, b) in sides.items() for x, y in match_spans(a, b)]
    return candidates.only(~contested[candidates.comparison]).plus(chosen)


def _matched_opinions(study: Study, targets: Matches) -> Matches:
    """Likewise for the opinions on two matched targets, where `most_alike` makes the choice."""
    marks, opinions = study.marks, study.opinions
    starts, sizes = marks.on_target[:-1], np.diff(marks.on_target)
    several = sizes[targets.first] * sizes[targets.second] > 1
    open_ones, plain = targets.only(several), targets.only(~several)

    held: dict[int, list[int]] = {}
    for target in np.union1d(open_ones.first, open_ones.second).tolist():
        held[target] = marks.targeted[starts[target] : starts[target] + sizes[target]].tolist()
    labels = {
        target: [(opinions.category.item(o), opinions.polarity.item(o), marks.term_set.item(o)) for o in own]
        for target, own in held.items()
    }
    chosen = [
        (comparison, held[a][i], held[b][j])
        for comparison, a, b in zip(*(column.tolist() for column in open_ones), strict=True)
        for i, j in most_alike(labels[a], labels[b])
    ]
    first_on = marks.targeted[starts]
    return Matches(plain.comparison, first_on[plain.first], first_on[plain.second]).plus(chosen)
