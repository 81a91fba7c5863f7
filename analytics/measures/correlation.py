"""Pearson's r from sums, so that pairs of ratings can be weighted and pooled."""

import numpy as np

from analytics.measures.arrays import Floats, ratio

MOMENTS = 6


def moments(x: Floats, y: Floats) -> Floats:
    """What each pair of values adds to the sums that `pearson` takes."""
    return np.stack([np.ones_like(x), x, y, x * x, y * y, x * y], axis=-1)


def pearson(sums: Floats) -> Floats:
    x, y, xx, yy, xy = np.moveaxis(ratio(sums[..., 1:], sums[..., :1]), -1, 0)
    variances = np.stack([xx - x * x, yy - y * y])
    spread = np.sqrt(np.where(variances > 1e-9, variances, 0).prod(axis=0))
    return np.clip(ratio(xy - x * y, spread), -1, 1)
