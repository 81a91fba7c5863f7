"""Krippendorff's alpha, for any number of raters and with missing ratings."""

from typing import Literal

import numpy as np

from analytics.measures.arrays import Floats, ratio
from analytics.measures.kappa import quadratic_distances

Level = Literal["nominal", "ordinal", "interval"]
LEVELS: tuple[Level, ...] = ("nominal", "ordinal", "interval")


def ordered_pairs(counts: Floats) -> Floats:
    """From how many raters gave each of k values, the k by k counts of ordered pairs of different raters."""
    pairs: Floats = counts[..., :, None] * (counts[..., None, :] - np.eye(counts.shape[-1]))
    return pairs


def coincidences(counts: Floats) -> Floats:
    """Each item's coincidence matrix. An item with one rating adds nothing."""
    others: Floats = np.maximum(counts.sum(axis=-1) - 1, 1)
    return ordered_pairs(counts) / others[..., None, None]


def krippendorff_alpha(coincidence: Floats, points: Floats, level: Level) -> Floats:
    """From summed coincidence matrices over the scale's points."""
    totals = coincidence.sum(axis=-1)
    distances: Floats
    if level == "nominal":
        distances = 1 - np.eye(len(points))
    elif level == "ordinal":
        ranks = np.cumsum(totals, axis=-1) - totals / 2
        distances = (ranks[..., :, None] - ranks[..., None, :]) ** 2
    else:
        distances = quadratic_distances(points)
    observed = (coincidence * distances).sum(axis=(-2, -1))
    expected = (totals[..., :, None] * totals[..., None, :] * distances).sum(axis=(-2, -1))
    return 1 - ratio(observed * (totals.sum(axis=-1) - 1), expected)
