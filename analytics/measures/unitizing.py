"""Krippendorff's unitizing alpha (2004), on documents joined end to end in the order given."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations

import numpy as np

from analytics.measures.arrays import Floats, ratio

Span = tuple[int, int]
# One rater's units in one document, by category. Within a category they are sorted and do not overlap.
Units = Mapping[Hashable, Sequence[Span]]

_TERMS = 5


def units_of(marked: Iterable[tuple[Hashable, Span]]) -> Units:
    """From (category, span) pairs. Overlapping spans of one category become one unit."""
    units: dict[Hashable, list[Span]] = {}
    for category, (start, end) in sorted(marked, key=lambda pair: pair[1]):
        own = units.setdefault(category, [])
        if own and start < own[-1][1]:
            own[-1] = (own[-1][0], max(own[-1][1], end))
        else:
            own.append((start, end))
    return units


def unitizing_terms(lengths: Sequence[int], documents: Sequence[Sequence[Units]]) -> tuple[list[Hashable], Floats]:
    """The categories, and what each document adds to the sums of `disagreements`. Each has the same number of raters.

    A unit's term for fitting into the gaps is computed once, on the whole text. That makes documents additive, so
    that they can be resampled; summed once each, the terms give the exact value.
    """
    rows: dict[Hashable, list[tuple[int, int, int, int]]] = defaultdict(list)
    costs: dict[Hashable, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for number, raters in enumerate(documents):
        for rater, units in enumerate(raters):
            for category, spans in units.items():
                rows[category] += [(rater, number, start, end) for start, end in spans]
        for first, second in combinations(raters, 2):
            for category in first.keys() | second.keys():
                costs[category][number] += 2 * _cost(first.get(category, ()), second.get(category, ()))

    categories = sorted(rows, key=str)
    origins = np.concatenate([[0], np.cumsum(lengths)])
    terms = np.zeros((len(lengths), 1 + _TERMS * len(categories)))
    terms[:, 0] = lengths
    for index, category in enumerate(categories):
        rater, number, start, end = np.array(rows[category]).T
        size = (end - start).astype(float)  # Floats, because these sums overflow 64-bit integers.
        own = [rater == one for one in range(len(documents[0]))]
        gaps = np.sort(
            np.concatenate([_gaps((origins[number] + start)[o], (origins[number] + end)[o], origins[-1]) for o in own])
        )
        first_fit = np.searchsorted(gaps, size)
        places = np.append(np.cumsum(gaps[::-1])[::-1], 0)[first_fit] - (len(gaps) - first_fit) * (size - 1)
        columns = terms[:, 1 + _TERMS * index : 1 + _TERMS * (index + 1)]
        columns[list(costs[category]), 0] = list(costs[category].values())
        each = [
            np.ones_like(size),
            (2 * size**3 - 3 * size**2 + size) / 3,
            size**2 * places / origins[-1],
            size * (size - 1),
        ]
        for column, values in enumerate(each, 1):
            columns[:, column] = np.bincount(number, values, len(lengths))
    return categories, terms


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


def _cost(first: Sequence[Span], second: Sequence[Span]) -> int:
    if first == second:
        return 0
    if not (first and second):
        return sum([(end - start) ** 2 for start, end in first or second])
    cost = 0
    met = set()
    for a, b in first:
        partners = [(c, d) for c, d in second if a < d and c < b]
        met.update(partners)
        cost += sum([(a - c) ** 2 + (b - d) ** 2 for c, d in partners]) if partners else (b - a) ** 2
    return cost + sum([(d - c) ** 2 for c, d in second if (c, d) not in met])


def _gaps(starts: Floats, ends: Floats, length: int) -> Floats:
    gaps: Floats = np.append(starts, float(length)) - np.append(0, ends)
    return gaps
