"""Each answer's opinions as sets. What is marked twice counts once."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from analytics.measures.arrays import Ints, Mask, bounds, distinct, order_of, packed, ranks, run_starts
from analytics.measures.spans import merged
from analytics.reporting.columns import NONE, Columns


class Spans(NamedTuple):
    """Sorted by answer."""

    answer: Ints
    start: Ints
    end: Ints


class Sets:
    """A set of items for each answer, as a sparse matrix: a product of rows is then an intersection."""

    def __init__(self, answers: Ints, items: Ints, answer_count: int) -> None:
        kept = distinct(answers, items)[0]
        starts, shape = bounds(answers[kept], answer_count), (answer_count, int(items.max(initial=0)) + 1)
        self._rows = csr_array((np.ones(len(kept), bool), items[kept], starts), shape)
        self.sizes = np.diff(starts)

    def common(self, *answers: Ints) -> csr_array:
        """A row for each group of answers, with the items that all of them have."""
        common = self._rows[answers[0]]
        for others in answers[1:]:
            common = common.multiply(self._rows[others])
        return common

    def overlap(self, first: Ints, second: Ints) -> tuple[Ints, Ints]:
        """For each two answers: what both marked, and what one marked plus what the other did."""
        return np.diff(self.common(first, second).indptr), self.sizes[first] + self.sizes[second]


class Marks:
    def __init__(self, study: Columns) -> None:
        self._study, opinions = study, study.opinions
        self.has_target = opinions.start != NONE
        # Its target, or without one its sentence.
        self.place = ranks(packed(opinions.start, opinions.end, np.where(self.has_target, 0, opinions.sentence)))

        holders, terms = np.repeat(np.arange(len(self.place)), opinions.term_count), packed(*study.terms)
        each_once = distinct(holders, terms)[0]
        # Equal for two opinions with the same terms, in any order.
        self.term_set = _sequence_numbers(holders[each_once], terms[each_once], len(self.place))
        once = distinct(opinions.answer[holders], terms)[0]
        self.term_spans = Spans(opinions.answer[holders[once]], study.terms.start[once], study.terms.end[once])

        listed = _sequence_numbers(holders, terms, len(self.place))
        parts = (self.place, opinions.sentence, opinions.category, opinions.polarity, listed, opinions.unplaced)
        once = distinct(opinions.answer, *parts)[0]
        once = once[self.has_target[once]]
        # The distinct opinions with a target. Those on target t are from `on_target[t]` to `on_target[t + 1]`.
        self.targeted = once[order_of(opinions.answer[once], self.place[once], once)]
        starts = run_starts(opinions.answer[self.targeted], self.place[self.targeted])
        self.on_target = np.append(starts, len(self.targeted))
        firsts = self.targeted[starts]
        self.target_spans = Spans(opinions.answer[firsts], opinions.start[firsts], opinions.end[firsts])

    @cached_property
    def targets(self) -> Sets:
        return self.sets(self.place, self.has_target)

    @cached_property
    def labelled(self) -> Sets:
        return self.sets(packed(self.place, self._study.opinions.category, self._study.opinions.polarity))

    def terms(self) -> Sets:
        answers, *span = self.term_spans
        return Sets(answers, packed(*span), len(self._study.answers.review))

    def targetless(self) -> Sets:
        return self.sets(packed(self.place, self._study.opinions.category), ~self.has_target)

    def whole(self) -> Sets:
        opinions = self._study.opinions
        return self.sets(packed(self.place, opinions.category, opinions.polarity, self.term_set))

    def sets(self, items: Ints, kept: Mask | slice = slice(None)) -> Sets:
        """From an item for each opinion."""
        return Sets(self._study.opinions.answer[kept], items[kept], len(self._study.answers.review))

    def units(self) -> tuple[Spans, Ints]:
        """The targets, joined where they overlap within a category, and the category of each."""
        opinions, own = self._study.opinions, self.targeted
        firsts, ends = merged(
            packed(opinions.answer[own], opinions.category[own]), opinions.start[own], opinions.end[own]
        )
        own = own[firsts]
        return Spans(opinions.answer[own], opinions.start[own], ends), opinions.category[own]


def _sequence_numbers(holders: Ints, items: Ints, count: int) -> Ints:
    """For each of `count` holders, a number that is equal where their items are, one by one. Holders are sorted."""
    starts = bounds(holders, count)
    numbers, taken, position = np.zeros(count, np.int64), 0, 0
    longer = np.flatnonzero(np.diff(starts))
    while len(longer):
        extended = ranks(packed(numbers[longer], items[starts[longer] + position]))
        numbers[longer] = taken + 1 + extended
        taken, position = taken + 1 + int(extended.max()), position + 1
        longer = longer[starts[longer] + position < starts[longer + 1]]
    return numbers
