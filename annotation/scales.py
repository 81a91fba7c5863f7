"""Rating scales, and the classes that ratings fall in."""

import math
import re
from bisect import bisect_left
from typing import NamedTuple

from annotation.errors import InvalidInputError, quoted

HIGHEST_MAXIMUM = 20
# The highest ten-point rating that is strong negative, weak negative and weak positive.
DEFAULT_CUTS = (3, 5, 7)
FOUR_CLASSES = ("strong negative", "weak negative", "weak positive", "strong positive")
TWO_CLASSES = ("negative", "positive")

Cuts = tuple[int, int, int]

_RANGE = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)\s*(?:-|–|to|\.\.)\s*(\d{1,6}(?:\.\d+)?)\s*")


class Scale(NamedTuple):
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.low}-{self.high}"

    @property
    def points(self) -> range:
        return range(self.low, self.high + 1)

    def nearest_point(self, value: float) -> int:
        return min(max(round_half_up(value), self.low), self.high)

    def four_class(self, value: float, cuts: Cuts) -> int:
        """An index into FOUR_CLASSES, from the rating's ten-point equivalent. Halve it for TWO_CLASSES."""
        return bisect_left(cuts, round_half_up(value * 10 / self.high))

    def whole_rating(self, rating: float) -> int:
        if rating not in self.points:
            raise InvalidInputError(f"{rating:g} is not a whole number from {self.low} to {self.high}", "rating")
        return int(rating)


DEFAULT_SCALE = Scale(1, 10)


def round_half_up(value: float) -> int:
    # A converted rating can land a hair under the half that it stands for.
    return math.floor(value + 0.5 + 1e-9)


def parse_range(text: str) -> tuple[float, float]:
    match = _RANGE.fullmatch(text)
    if not match or float(match[1]) >= float(match[2]):
        raise InvalidInputError(f"{quoted(text)} is not a scale; write one like 1-5")
    return float(match[1]), float(match[2])


def readers_scale(low: float, high: float) -> Scale:
    if low != int(low) or high != int(high) or not 0 <= low < high <= HIGHEST_MAXIMUM:
        raise InvalidInputError(f"the readers' scale must be whole numbers between 0 and {HIGHEST_MAXIMUM}, like 1-10")
    return Scale(int(low), int(high))


def parse_scale(text: str) -> Scale:
    return readers_scale(*parse_range(text))
