"""A reported number: its value, its 95% interval and what it rests on, or the reason that there is none."""

import math
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from analytics.measures.arrays import Floats, Ints
from analytics.measures.limits import DRAWS, MAX_UNDEFINED_DRAWS, MIN_REVIEWS_FOR_INTERVAL, MOST_BUNDLES

NO_SHARED_REVIEWS = "no shared reviews"
_Z = 1.959963984540054
_WEIGHTS_AT_ONCE = 200_000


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


def statistic(values: Floats | Sequence[float], n: int, reason: str) -> Statistic:
    """From the observed value, followed by its value in any bootstrap draws. `reason` says why a NaN is undefined."""
    value = float(values[0])
    if n == 0 or math.isnan(value):
        return Statistic(None, n=n, undefined=reason if n else NO_SHARED_REVIEWS)
    if len(values) > 1:
        draws = np.sort(values[1:])  # NaNs go last.
        defined = len(draws) - int(np.isnan(draws).sum())
        if defined >= (1 - MAX_UNDEFINED_DRAWS) * len(draws):
            return Statistic(value, _quantile(draws, 0.025 * (defined - 1)), _quantile(draws, 0.975 * (defined - 1)), n)
    return Statistic(value, n=n)


def _quantile(ordered: Floats, position: float) -> float:
    """As np.quantile, which costs ten times as much on each of thousands of pairs."""
    below, above = ordered[int(position) : int(position) + 2].tolist()
    return float(below + (above - below) * (position % 1))


def share(value: float, n: int) -> Statistic:
    """A share of n reviews, with Wilson's interval."""
    if n < MIN_REVIEWS_FOR_INTERVAL:
        return statistic([value], n, NO_SHARED_REVIEWS)
    centre = (value + _Z**2 / (2 * n)) / (1 + _Z**2 / n)
    margin = _Z * math.sqrt(value * (1 - value) / n + _Z**2 / (4 * n**2)) / (1 + _Z**2 / n)
    return Statistic(value, max(min(centre - margin, value), 0.0), min(max(centre + margin, value), 1.0), n)


def resample(patterns: Floats, frequencies: Ints, *seed: str) -> Floats:
    """The summed patterns: in row 0 as observed, and in each further row for a bootstrap draw of whole reviews.

    A pattern is what one review adds to a measure's sums, and its frequency how many reviews have it. Drawing
    multinomial weights over patterns is the same as drawing reviews, at a cost that does not grow with their number.
    There are no draws where there can be no interval.
    """
    return np.concatenate([weights @ patterns for weights in _weights(frequencies, seed)])


def resample_reviews(rows: Floats, *seed: str) -> Floats:
    """The same, with a row for each review or each bundle."""
    return resample(rows, np.ones(len(rows), int), *seed)


def bundles(reviews: int) -> Ints:
    """The bundle that each review is dealt into, for measures to which no two reviews add the same.

    Sums of reviews dealt at random are independent as the reviews are, so drawing bundles estimates the same spread
    at a fixed cost. Up to MOST_BUNDLES reviews, each is its own bundle.
    """
    if reviews <= MOST_BUNDLES:
        return np.arange(reviews)
    return np.random.default_rng(reviews).permutation(reviews) % MOST_BUNDLES


def resample_table(table: Floats, *seed: str) -> Floats:
    """The same for a table of counts, in which each review is in one cell."""
    used = np.flatnonzero(table)
    draws = np.concatenate(list(_weights(table.ravel()[used].astype(int), seed)))
    cells = np.zeros((table.size, len(draws)))
    cells[used] = draws.T
    return cells.T.reshape(len(draws), *table.shape)


def bootstrap_p(differences: Floats) -> float | None:
    """The two-sided p-value of no difference, from the output of `resample`. It goes no lower than 0.002."""
    draws = differences[1:][~np.isnan(differences[1:])]
    if len(draws) < (1 - MAX_UNDEFINED_DRAWS) * DRAWS:
        return None
    return min(2 * (int(min((draws <= 1e-12).sum(), (draws >= -1e-12).sum())) + 1) / (len(draws) + 1), 1.0)


def reviews_needed(measured: Statistic, margin: float) -> int | None:
    """About how many more reviews would narrow the interval to this much either side."""
    if measured.low is None or measured.high is None:
        return None
    return max(math.ceil(measured.n * ((measured.high - measured.low) / 2 / margin) ** 2) - measured.n, 0)


def _weights(frequencies: Ints, seed: Sequence[str]) -> Iterator[Floats]:
    """How often each pattern occurs: as observed, and then in the draws, a few at a time."""
    yield frequencies[None, :].astype(float)
    if frequencies.sum() >= MIN_REVIEWS_FOR_INTERVAL:
        generator = np.random.default_rng([zlib.crc32(part.encode()) for part in seed])
        step = max(_WEIGHTS_AT_ONCE // len(frequencies), 1)
        for done in range(0, DRAWS, step):
            yield _drawn(generator, frequencies, min(step, DRAWS - done))


def _drawn(generator: np.random.Generator, frequencies: Ints, draws: int) -> Floats:
    total, size = int(frequencies.sum()), len(frequencies)
    if total > size:
        return generator.multinomial(total, frequencies / total, draws).astype(float)
    # Where each pattern is one review, counting picks is the same draw at a fifth of the cost.
    picks = generator.integers(0, size, (draws, size)) + np.arange(draws)[:, None] * size
    return np.bincount(picks.ravel(), minlength=draws * size).reshape(draws, size).astype(float)
