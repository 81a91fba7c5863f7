"""Correlation, from tables of shape (..., rows, columns) with a value for each row and column."""

import math

import numpy as np
from scipy.special import stdtr

from analytics.measures.arrays import Floats, ratio
from analytics.measures.tables import margins


def pearson(tables: Floats, row_values: Floats, column_values: Floats) -> Floats:
    rows, columns = margins(tables)
    x, y = _centred(row_values, rows), _centred(column_values, columns)
    spread = (rows * x * x).sum(axis=-1), (columns * y * y).sum(axis=-1)
    defined = np.minimum(*spread) > 1e-9
    together = np.einsum("...i,...ij,...j->...", x, tables, y)
    return np.clip(ratio(together, np.where(defined, np.sqrt(spread[0] * spread[1]), 0)), -1, 1)


def spearman(tables: Floats) -> Floats:
    """Rows and columns must be in rising order. Ties share their mean rank."""
    return pearson(tables, *map(midranks, margins(tables)))


def midranks(totals: Floats) -> Floats:
    ranks: Floats = np.cumsum(totals, axis=-1, out=np.empty_like(totals, float)) - totals / 2
    return ranks


def williams_t(r12: float, r13: float, r23: float, n: int) -> tuple[float, float]:
    """Williams' test of r12 against r13, which share variable 1 (Steiger 1980). Gives t and the two-sided p."""
    determinant = 1 - r12**2 - r13**2 - r23**2 + 2 * r12 * r13 * r23
    spread = 2 * (n - 1) / (n - 3) * determinant + ((r12 + r13) / 2) ** 2 * (1 - r23) ** 3 if n > 3 else 0
    if not spread > 1e-12:
        return math.nan, math.nan
    t = (r12 - r13) * math.sqrt((n - 1) * (1 + r23) / spread)
    return t, float(2 * stdtr(n - 3, -abs(t)))


def _centred(values: Floats, totals: Floats) -> Floats:
    mean = (totals * values).sum(axis=-1) / np.maximum(totals.sum(axis=-1), 1e-300)
    centred: Floats = np.subtract(values, mean[..., None], out=np.empty_like(totals, float))
    return centred
