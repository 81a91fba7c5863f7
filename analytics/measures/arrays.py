from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# Sums of weights leave this much where exact arithmetic would leave nothing.
_ALMOST_ZERO = 1e-11


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """NaN where the denominator is zero."""
    result: Floats = numerator / np.where(np.abs(denominator) > _ALMOST_ZERO, denominator, np.nan)
    return result


def batch_innermost(batch: Floats) -> Floats:
    """The same array with its first axis contiguous in memory. NumPy is several times faster along a long axis."""
    return np.moveaxis(np.ascontiguousarray(np.moveaxis(batch, 0, -1)), -1, 0)


def times(batch: Floats, matrix: Floats) -> Floats:
    """`batch @ matrix`, for a result with the batch innermost."""
    product: Floats = (matrix.T @ batch.T).T if batch.ndim == 2 else batch @ matrix
    return product


def packed(*columns: NDArray[Any]) -> Ints:
    """One whole number for each row, which sorts and compares as the row does. Sorting it is far faster."""
    keys: Ints = np.zeros(len(columns[0]), np.int64)
    span = 1
    if not len(keys):
        return keys
    for column in columns:
        digits: Ints = column.astype(np.int64)
        if column.dtype.kind == "f" and (digits != column).any():
            digits = ranks(column)
        digits -= digits.min()
        base = int(digits.max()) + 1
        if span * base >= 2**62:
            keys, digits = ranks(keys), ranks(digits)
            span, base = int(keys.max()) + 1, int(digits.max()) + 1
        keys *= base
        keys += digits
        span *= base
    return keys


def ranks(values: NDArray[Any]) -> Ints:
    """The position of each among the distinct values."""
    return np.unique(values, return_inverse=True)[1]


def order_of(*columns: NDArray[Any]) -> Ints:
    """The positions of the rows in sorted order. Equal rows keep their order."""
    return np.argsort(packed(*columns), kind="stable")


def run_starts(*columns: NDArray[Any]) -> Ints:
    """The positions of the rows that differ from the row before."""
    differs = np.zeros(len(columns[0]), bool)
    differs[:1] = True
    for column in columns:
        differs[1:] |= column[1:] != column[:-1]
    return np.flatnonzero(differs)


def distinct(*columns: NDArray[Any]) -> tuple[Ints, Ints]:
    """The first position of each distinct row, in sorted order, and how often the row occurs."""
    keys = packed(*columns)
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    return order[starts], np.diff(starts, append=len(keys))


def distinct_rows(rows: Floats) -> tuple[Floats, Ints]:
    """The distinct rows in sorted order, and how often each occurs. Faster than np.unique(axis=0)."""
    firsts, frequencies = distinct(*rows.T)
    return rows[firsts], frequencies


def groups(keys: Ints, count: int) -> Sequence[Ints]:
    """For each key from 0 to `count`, the positions that have it."""
    return np.split(np.argsort(keys, kind="stable"), np.cumsum(np.bincount(keys, minlength=count)))[:count]


def ranges(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every number of every range, after the position of the range that it is from."""
    sizes = ends - starts
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return owners, np.arange(len(owners)) + (ends - np.cumsum(sizes))[owners]


def bounds(keys: Ints, count: int) -> Ints:
    """In sorted keys from 0 to `count`, key k runs from `bounds[k]` to `bounds[k + 1]`."""
    return np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=count))])


def pairs_within(keys: Ints) -> tuple[Ints, Ints]:
    """The positions of every two that have the same key, in order. The keys are sorted."""
    return ranges(np.arange(1, len(keys) + 1), np.cumsum(np.bincount(keys))[keys])


def summed(rows: Ints, columns: Ints | int, amounts: NDArray[Any] | None, shape: tuple[int, int]) -> Floats:
    """A table in which each amount, by default 1, is added to its cell."""
    return np.bincount(rows * shape[1] + columns, amounts, shape[0] * shape[1]).reshape(shape).astype(float, copy=False)
