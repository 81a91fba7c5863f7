"""A reported number: its value, its 95% interval and what it rests on, or the reason that there is none."""

import math
import zlib

import numpy as np
from msgspec import Struct

from analytics.measures.arrays import Floats, Ints

DRAWS = 1000
MIN_REVIEWS_FOR_INTERVAL = 10
MAX_UNDEFINED_DRAWS = 0.05
NO_SHARED_REVIEWS = "no shared reviews"
_Z = 1.959963984540054
_WEIGHTS_AT_ONCE = 4_000_000


class Statistic(Struct, frozen=True, gc=False):
    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    undefined: str | None = None

    def __str__(self) -> str:
        if self.value is None:
            return f"undefined ({self.undefined})"
        return f"{self.value:.3f}" + ("" if self.low is None else f" [{self.low:.3f}, {self.high:.3f}]")


def statistic(value: float | Floats, n: int, reason: str, draws: Floats | None = None) -> Statistic:
    """`reason` says why a NaN value is undefined. `draws` are the value in each bootstrap draw."""
    if n == 0 or math.isnan(value):
        return Statistic(None, n=n, undefined=reason if n else NO_SHARED_REVIEWS)
    if draws is not None and n >= MIN_REVIEWS_FOR_INTERVAL:
        defined = np.sort(draws[~np.isnan(draws)])
        if len(defined) >= (1 - MAX_UNDEFINED_DRAWS) * len(draws):
            # The same as np.quantile, which costs ten times as much on each of thousands of pairs.
            last = len(defined) - 1
            low, high = np.interp([0.025 * last, 0.975 * last], np.arange(last + 1), defined).tolist()
            return Statistic(float(value), low, high, n)
    return Statistic(float(value), n=n)


def share(value: float, n: int) -> Statistic:
    """A share of n reviews, with Wilson's interval."""
    if n < MIN_REVIEWS_FOR_INTERVAL:
        return statistic(value, n, NO_SHARED_REVIEWS)
    centre = (value + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    margin = _Z * math.sqrt(value * (1 - value) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return Statistic(value, max(min(centre - margin, value), 0.0), min(max(centre + margin, value), 1.0), n)


def resample(patterns: Floats, frequencies: Ints, *seed: str) -> Floats:
    """The summed patterns in each bootstrap draw of whole reviews.

    A pattern is what one review adds to a measure's sums, and its frequency how many reviews have it. Drawing
    multinomial weights over patterns is the same as drawing reviews, at a cost that does not grow with their number.
    """
    total = int(frequencies.sum())
    if total == 0:
        return np.zeros((DRAWS, patterns.shape[1]))
    generator = np.random.default_rng([zlib.crc32(part.encode()) for part in seed])
    step = max(_WEIGHTS_AT_ONCE // len(frequencies), 1)
    sizes = [min(step, DRAWS - done) for done in range(0, DRAWS, step)]
    return np.concatenate([generator.multinomial(total, frequencies / total, size) @ patterns for size in sizes])
