"""Agreement corrected for chance, from tables of shape (..., k, k). A k by k matrix of distances weights it."""

import numpy as np

from analytics.measures.arrays import Floats, ratio, times
from analytics.measures.tables import margins, pair_shares, weighted_sum


def percent_agreement(tables: Floats) -> Floats:
    """The share of items on the diagonal, from 0 to 1."""
    size = tables.shape[-1]
    return ratio(weighted_sum(tables, np.eye(size)), weighted_sum(tables, np.ones((size, size))))


def cohen_kappa(tables: Floats, distances: Floats | None = None) -> Floats:
    """Cohen (1960), or with distances his weighted kappa (1968)."""
    distances = nominal_distances(tables.shape[-1]) if distances is None else distances
    return kappa_of_margins(weighted_sum(tables, distances), *margins(tables), distances)


def scott_pi(tables: Floats) -> Floats:
    """Scott (1955): kappa with one set of margins for both raters."""
    return cohen_kappa(tables + np.swapaxes(tables, -1, -2))


def fleiss_kappa(counts: Floats) -> Floats:
    """Fleiss (1971), from each item's value counts. It is Scott's pi on the pooled table."""
    return scott_pi(pair_shares(counts).sum(axis=-3))


def kappa_of_margins(disagreement: Floats, first: Floats, second: Floats, distances: Floats) -> Floats:
    """For many categories, where the summed distance and the two margins are far smaller than the table."""
    expected = np.einsum("...i,...i->...", times(first, distances), second)
    return 1 - ratio(disagreement * first.sum(axis=-1), expected)


def gwet_ac(tables: Floats, distances: Floats | None = None, shares: Floats | None = None) -> Floats:
    """Gwet's AC1, or with distances AC2. `shares` of each category replace the table's, to include items rated once."""
    size = tables.shape[-1]
    distances = nominal_distances(size) if distances is None else distances
    weights = 1 - distances / distances.max()
    first, second = margins(tables)
    total = first.sum(axis=-1)
    shares = ratio(first + second, 2 * total[..., None]) if shares is None else shares
    chance = weights.sum() / (size * (size - 1)) * (shares * (1 - shares)).sum(axis=-1)
    return ratio(ratio(weighted_sum(tables, weights), total) - chance, 1 - chance)


def nominal_distances(size: int) -> Floats:
    return 1 - np.eye(size)


def linear_distances(points: Floats) -> Floats:
    """Give every point of the declared scale, not only those that were used."""
    distances: Floats = np.abs(np.subtract.outer(points, points))
    return distances


def quadratic_distances(points: Floats) -> Floats:
    return linear_distances(points) ** 2
