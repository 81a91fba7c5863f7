"""Two raters' agreement, from contingency tables of shape (..., k, k)."""

import numpy as np

from analytics.measures.arrays import Floats, ratio


def percent_agreement(tables: Floats) -> Floats:
    """The share of items on the diagonal, from 0 to 1."""
    return ratio(np.trace(tables, axis1=-2, axis2=-1), tables.sum(axis=(-2, -1)))


def cohen_kappa(tables: Floats, distances: Floats | None = None) -> Floats:
    """Cohen (1960), or with a k by k matrix of distances his weighted kappa (1968)."""
    if distances is None:
        distances = 1 - np.eye(tables.shape[-1])
    first, second = np.einsum("...ij->...i", tables), np.einsum("...ij->...j", tables)
    total = first.sum(axis=-1)
    observed = ratio(np.einsum("...ij,ij->...", tables, distances), total)
    expected = ratio(((first @ distances) * second).sum(axis=-1), total**2)
    return 1 - ratio(observed, expected)


def quadratic_distances(points: Floats) -> Floats:
    """Give every point of the declared scale, not only those that were used."""
    return np.subtract.outer(points, points) ** 2
