from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

# Sums of weights leave this much where exact arithmetic would leave nothing.
_ALMOST_ZERO = 1e-11


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """NaN where the denominator is zero."""
    result = np.full(np.broadcast(numerator, denominator).shape, np.nan)
    np.divide(numerator, denominator, out=result, where=np.abs(denominator) > _ALMOST_ZERO)
    return result


def distinct_rows(rows: Floats) -> tuple[Floats, Ints]:
    """The distinct rows in sorted order, and how often each occurs. Faster than np.unique(axis=0)."""
    if not len(rows):
        return rows, np.zeros(0, int)
    ordered = rows[np.lexsort(rows.T[::-1])]
    starts = np.flatnonzero(np.concatenate([[True], (ordered[1:] != ordered[:-1]).any(axis=1)]))
    return ordered[starts], np.diff(starts, append=len(rows))
