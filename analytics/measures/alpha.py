"""Krippendorff's alpha, for any number of raters and with missing ratings."""

from typing import Literal

import numpy as np

from analytics.measures.arrays import Floats, ratio, times
from analytics.measures.correlation import midranks
from analytics.measures.kappa import nominal_distances, quadratic_distances
from analytics.measures.tables import margins, pair_shares, weighted_sum

Level = Literal["nominal", "ordinal", "interval", "ratio"]
LEVELS: tuple[Level, ...] = ("nominal", "ordinal", "interval", "ratio")


def coincidences(counts: Floats) -> Floats:
    """Each item's coincidence matrix, from its value counts. An item with one rating adds nothing."""
    raters: Floats = counts.sum(axis=-1)
    return pair_shares(counts) * raters[..., None, None]


def krippendorff_alpha(coincidence: Floats, points: Floats, level: Level) -> Floats:
    """From summed coincidence matrices over the scale's points."""
    totals = margins(coincidence)[0]
    n = totals.sum(axis=-1)
    if level == "ordinal":
        # The distances differ in each table, so the sums of (rank - rank)^2 are multiplied out.
        ranks = midranks(totals) - n[..., None] / 2
        squares = (totals * ranks * ranks).sum(axis=-1)
        observed, expected = squares - np.einsum("...i,...ij,...j->...", ranks, coincidence, ranks), n * squares
        expected = np.where((totals > 0).sum(axis=-1) > 1, expected, 0)
    else:
        distances = _distances(points, level)
        observed = weighted_sum(coincidence, distances)
        expected = np.einsum("...i,...i->...", times(totals, distances), totals)
    return 1 - ratio(observed * (n - 1), expected)


def _distances(points: Floats, level: Level) -> Floats:
    if level == "nominal":
        return nominal_distances(len(points))
    if level == "interval":
        return quadratic_distances(points)
    return np.nan_to_num(ratio(quadratic_distances(points), np.add.outer(points, points) ** 2))
