"""Spans in bulk. Each belongs to a group, such as a review, and meets only the spans of that group."""

import numpy as np

from analytics.measures.arrays import Ints, ranges


def touching(groups: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """The positions of every two spans that overlap, each two once."""
    order, starts, ends = _on_one_line(groups, starts, ends)
    following = np.arange(1, len(order) + 1)
    first, second = ranges(following, np.maximum(np.searchsorted(starts, ends), following))
    return order[first], order[second]


def merged(groups: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Joins the spans that overlap. Gives the position of each result's first span, by group and start, and its end."""
    order, line_starts, line_ends = _on_one_line(groups, starts, ends)
    reach = np.maximum.accumulate(line_ends)
    begins = np.flatnonzero(line_starts >= np.append(0, reach)[:-1])
    return order[begins], np.maximum.reduceat(ends[order], begins)


def _on_one_line(groups: Ints, starts: Ints, ends: Ints) -> tuple[Ints, Ints, Ints]:
    """The order of the spans with their groups laid end to end, and their starts and ends there."""
    origins = groups.astype(np.int64) * int(ends.max(initial=0))
    order = np.argsort(origins + starts, kind="stable")
    return order, (origins + starts)[order], (origins + ends)[order]
