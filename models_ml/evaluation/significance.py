"""Whether two accuracies on the same reviews differ."""

import numpy as np
from scipy.special import bdtr, chdtrc

from analytics.measures.arrays import Ints


def mcnemar(first: Ints, second: Ints) -> float | None:
    """Exact and two-sided, from whether each review was right."""
    only_first, only_second = int((first > second).sum()), int((second > first).sum())
    if not len(first):
        return None
    return min(2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)), 1.0)


def chi_square(first: Ints, second: Ints) -> float | None:
    """Maks and Vossen's test, which takes the two as independent. No continuity correction."""
    observed = np.array([[rights.sum(), len(rights) - rights.sum()] for rights in (first, second)], float)
    if not (observed.sum(axis=0).all() and observed.sum(axis=1).all()):
        return None
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / observed.sum()
    return float(chdtrc(1, ((observed - expected) ** 2 / expected).sum()))
