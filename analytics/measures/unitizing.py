"""Krippendorff's unitizing alpha (2004), on documents joined end to end in the order given."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analytics.measures.arrays import Floats, Ints, distinct, order_of, ratio, run_starts, summed
from analytics.measures.spans import merged, touching

Span = tuple[int, int]
# One rater's units in one document, by category. Within a category they are sorted and do not overlap.
Units = Mapping[Hashable, Sequence[Span]]

_TERMS = 5


class Documents(NamedTuple):
    """One entry for each, sorted by continuum. A continuum is the text that one alpha is of."""

    continuum: Ints
    length: Ints
    row: Ints  # The row of the terms that it adds to.


class UnitColumns(NamedTuple):
    """One entry for each unit. Raters and categories are numbered from 0."""

    document: Ints
    rater: Ints
    category: Ints
    start: Ints
    end: Ints


def units_of(marked: Iterable[tuple[Hashable, Span]]) -> Units:
    """From (category, span) pairs. Overlapping spans of one category become one unit."""
    numbers: dict[Hashable, int] = {}
    rows = [(numbers.setdefault(category, len(numbers)), *span) for category, span in marked]
    categories, starts, ends = np.array(rows, int).reshape(-1, 3).T
    firsts, ends = merged(categories, starts, ends)
    units = list(zip(categories[firsts].tolist(), starts[firsts].tolist(), ends.tolist(), strict=True))
    return {name: [(start, end) for own, start, end in units if own == number] for name, number in numbers.items()}


def unitizing_terms(lengths: Sequence[int], documents: Sequence[Sequence[Units]]) -> tuple[list[Hashable], Floats]:
    """The categories, and a row of `summed_terms` for each document. Each has the same number of raters."""
    categories = sorted({category for raters in documents for units in raters for category in units}, key=str)
    rows = [
        (number, rater, categories.index(category), *span)
        for number, raters in enumerate(documents)
        for rater, units in enumerate(raters)
        for category, spans in units.items()
        for span in spans
    ]
    each = Documents(np.zeros(len(lengths), int), np.array(lengths, int), np.arange(len(lengths)))
    units = UnitColumns(*np.array(rows, int).reshape(-1, 5).T)
    return categories, summed_terms(each, units, len(documents[0]) if documents else 2, len(categories))


def summed_terms(documents: Documents, units: UnitColumns, raters: int, categories: int) -> Floats:
    """What the documents of each row add to the sums of `disagreements`.

    A unit's term for fitting into the gaps is computed once, on the whole continuum. That makes documents additive, so
    that they can be resampled; summed once each, the terms give the exact value.
    """
    size = (units.end - units.start).astype(float)  # Floats, because these sums overflow 64-bit integers.
    rows, shape = documents.row[units.document], (int(documents.row.max(initial=-1)) + 1, categories)
    each = (
        _costs(units, size, raters, categories),
        None,
        (2 * size**3 - 3 * size**2 + size) / 3,
        size**2 * _share_of_places(documents, units, raters, categories),
        size * (size - 1),
    )
    terms = np.empty((shape[0], 1 + _TERMS * categories))
    terms[:, 0] = np.bincount(documents.row, documents.length, shape[0])
    for term, amounts in enumerate(each):
        terms[:, 1 + term :: _TERMS] = summed(rows, units.category, amounts, shape)
    return terms


def disagreements(sums: Floats, raters: int) -> tuple[Floats, Floats]:
    """The observed and the expected disagreement, each with a last axis of categories."""
    length = sums[..., :1]
    cost, units, among_units, in_gaps, covered = (sums[..., 1 + term :: _TERMS] for term in range(_TERMS))
    observed = ratio(cost, raters * (raters - 1) * length**2)
    expected = ratio(
        2 * ((units - 1) * among_units + in_gaps * length), length * (raters * length * (raters * length - 1) - covered)
    )
    return observed, expected


def unitizing_alpha(sums: Floats, raters: int) -> Floats:
    """Pooled over the categories."""
    observed, expected = (part.sum(axis=-1) * sums[..., 0] ** 2 for part in disagreements(sums, raters))
    return 1 - ratio(observed, expected)


def _costs(units: UnitColumns, size: Floats, raters: int, categories: int) -> Floats:
    """Against each other rater, in both orders: how far a unit's ends are from those it overlaps, or its size."""
    first, second = touching(units.document * categories + units.category, units.start, units.end)
    apart = sum((edge[first] - edge[second]).astype(float) ** 2 for edge in (units.start, units.end))
    own, other = np.append(first, second), units.rater[np.append(second, first)]
    raters_met = np.bincount(own[distinct(own, other)[0]], minlength=len(size))
    costs: Floats = 2 * (np.bincount(first, apart, len(size)) + size**2 * (raters - 1 - raters_met))
    return costs


def _share_of_places(documents: Documents, units: UnitColumns, raters: int, categories: int) -> Floats:
    """For each unit: the places where it fits into a gap of its category, over its continuum's length."""
    totals = np.bincount(documents.continuum, documents.length).astype(np.int64)
    origins = np.cumsum(documents.length) - documents.length - (np.cumsum(totals) - totals)[documents.continuum]
    continuum, size = documents.continuum[units.document], units.end - units.start
    group = continuum * categories + units.category

    # A track is one rater's view of one category. It has a gap before each unit, and one after the last.
    track, start = group * raters + units.rater, origins[units.document] + units.start
    order = order_of(track, start)
    track, start, end = track[order], start[order], (start + size)[order]
    firsts = run_starts(track)
    previous = np.roll(end, 1)
    last_ends = np.zeros(len(totals) * categories * raters, np.int64)
    last_ends[track[firsts]] = np.roll(previous[firsts], -1)
    previous[firsts] = 0
    gaps = np.append(start - previous, np.repeat(totals, categories * raters) - last_ends)
    gap_groups = np.append(track, np.arange(len(last_ends))) // raters

    width = int(totals.max(initial=0)) + 1
    ordered = np.sort(gap_groups * width + gaps)
    before = np.append(0, np.cumsum(ordered % width))
    low = np.searchsorted(ordered, group * width + size)
    high = np.cumsum(np.bincount(gap_groups))[group]
    shares: Floats = (before[high] - before[low] - (high - low) * (size - 1)) / totals[continuum]
    return shares
