"""Is the writer the outlier?"""

import math
from itertools import permutations

import numpy as np
from scipy.sparse import csr_array, hstack

from analytics.measures.arrays import Floats, distinct
from analytics.measures.correlation import williams_t
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.measures.statistic import bootstrap_p, resample, share, statistic
from analytics.measures.tables import pair_shares
from analytics.reporting.rating_data import Ratings, TableMeasures, why_undefined
from analytics.reporting.selections import Selections
from analytics.reporting.study import Report, nested
from annotation.names import WRITER

WILLIAMS_PAIRS = 10


def writer_vs_readers(ratings: Ratings) -> Report:
    """Pools each side's pairs on the reviews that have both kinds, each review weighing the same on either side."""
    both = np.flatnonzero(~np.isnan(ratings.writers) & (ratings.readers > 1))
    firsts, frequencies = distinct(ratings.writers[both], ratings.patterns[both])
    values, rows = np.unique(ratings.writers[both[firsts]], return_inverse=True)
    counts, size = ratings.counts[both[firsts]], len(ratings.points)
    cells = (rows * size)[:, None] + np.arange(size)
    # Sparse, because writers' ratings such as 7.3 can have hundreds of values.
    shares = (counts / counts.sum(axis=1, keepdims=True)).ravel()
    with_writer = csr_array(
        (shares, cells.ravel(), np.arange(len(counts) + 1) * size), (len(counts), len(values) * size)
    )
    patterns = hstack([pair_shares(counts).reshape(-1, size * size), with_writer], format="csr")
    # Both sides share each draw, so their difference has an interval too.
    sums = resample(patterns, frequencies, WRITER).reshape(-1, size + len(values), size)
    readers, writer = (
        TableMeasures(ratings).papers(sums[:, :size]),
        TableMeasures(ratings, values).papers(sums[:, size:]),
    )
    n = int(frequencies.sum())

    def compared(name: str) -> Report:
        sides = {
            "writer_reader": writer[name],
            "reader_reader": readers[name],
            "difference": readers[name] - writer[name],
        }
        return {side: statistic(each, n, why_undefined(name)) for side, each in sides.items()}

    p_values = nested({name: bootstrap_p(readers[name] - writer[name]) for name in writer})
    return nested({name: compared(name) for name in writer}) | {"p_values": p_values}


def writer_details(ratings: Ratings, pairs: list[Report], selections: Selections) -> Report:
    return {
        "mismatched": _mismatched(ratings, selections),
        "without_midpoints": _without_midpoints(ratings),
        "williams": _williams(ratings, pairs),
    }


def _mismatched(ratings: Ratings, selections: Selections) -> Report:
    """The share of reviews whose writer is in another class than the readers' median."""
    reviews = np.flatnonzero(~np.isnan(ratings.writers) & (ratings.readers > 0))
    below = np.cumsum(ratings.counts[reviews], axis=1)
    half = below[:, -1:] / 2
    # An even number of readers has two middle ratings. A writer between their classes is no mismatch.
    low, high = ratings.points[(below < half).sum(axis=1)], ratings.points[(below <= half).sum(axis=1)]
    writers = ratings.writers[reviews]
    worst_first = np.argsort(-np.abs(writers - (low + high) / 2), kind="stable")
    shares = {}
    for name, width in (("two_class", 2), ("four_class", 1)):
        own, lowest, highest = (ratings.classes_of(values) // width for values in (writers, low, high))
        differs = (own < lowest) | (own > highest)
        selections.note(reviews[worst_first][differs[worst_first]], "mismatched", name)
        shares[name] = share(float(differs.sum()) / max(len(reviews), 1), len(reviews))
    return shares


def _without_midpoints(ratings: Ratings) -> Report | None:
    """The comparison again without ratings like 3 of 5, which the classes count as positive. None if there are none."""
    is_middle = np.where(
        ratings.raters == 0, ratings.middles[ratings.reviews], ratings.values == sum(ratings.scale) / 2
    )
    return writer_vs_readers(ratings.only(~is_middle)) if is_middle.any() else None


def _williams(ratings: Ratings, pairs: list[Report]) -> list[Report]:
    """For the pairs of readers with most reviews: is a reader closer to the other than to the writer?"""

    def column(name: str) -> Floats:
        own = ratings.raters == ratings.names.index(name)
        values = np.full(ratings.review_count, np.nan)
        values[ratings.reviews[own]] = ratings.values[own]
        return values

    tests = []
    for pair in sorted((pair for pair in pairs if pair["a"] != WRITER), key=lambda pair: -pair["n"])[:WILLIAMS_PAIRS]:
        for reader, other in permutations([pair["a"], pair["b"]]):
            three = np.stack([column(reader), column(other), ratings.writers])
            three = three[:, ~np.isnan(three).any(axis=0)]
            n = three.shape[1]
            if n < MIN_REVIEWS_FOR_INTERVAL or not (np.ptp(three, axis=1) > 0).all():
                continue
            (_, with_other, with_writer), (_, _, between), _ = np.corrcoef(three).tolist()
            t, p = williams_t(with_other, with_writer, between, n)
            if not math.isnan(t):
                tests.append(
                    {
                        "reader": reader,
                        "other": other,
                        "n": n,
                        "r_other": with_other,
                        "r_writer": with_writer,
                        "t": t,
                        "p": p,
                    }
                )
    return tests
