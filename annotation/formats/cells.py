"""Values as people type them and as spreadsheets treat them."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from annotation.errors import InvalidInputError, quoted

_NUMBER = r"\d{1,9}(?:[.,]\d+)?(?:e[+-]?\d{1,2})?"
_STARS = r"(?:\s*(?:stars?|bubbles?|[ée]toiles?|ster(?:ren)?|★|\*))?"
_RATING = re.compile(rf"({_NUMBER}){_STARS}(?:\s*(?:/|out of|of|sur|op|van(?: de)?|uit)\s*({_NUMBER}){_STARS})?")
_DRAWN_STARS = re.compile("(★+)(☆*)")
# How R, pandas and people write "no value".
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False} | dict.fromkeys(
    _MISSING, False
)
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


class GivenRating(NamedTuple):
    value: float
    out_of: float | None = None


@lru_cache(maxsize=1024)
def parse_rating(cell: str, field: str) -> GivenRating | None:
    """Reads 4, 8,0, 4/5, 4 stars and ★★★★☆."""
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    if text in _MISSING:
        return None
    if drawn := _DRAWN_STARS.fullmatch(text):
        return GivenRating(len(drawn[1]), len(text) if drawn[2] else None)
    match = _RATING.fullmatch(text)
    if not match:
        raise InvalidInputError(f"{quoted(cell)} cannot be read as a rating", field)
    value, out_of = (float(number.replace(",", ".")) if number else None for number in match.groups())
    return GivenRating(value or 0, out_of)


def is_rating(cell: str) -> bool:
    return bool(_RATING.fullmatch(cell.strip().lower()))


def is_missing(cell: str) -> bool:
    return cell.strip().lower() in _MISSING


def parse_flag(cell: str, field: str) -> bool:
    try:
        return _TRUTHS[cell.strip().lower()]
    except KeyError:
        raise InvalidInputError(f"{quoted(cell)} is neither true nor false", field) from None


def defuse(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def restore(cell: str) -> str:
    """The inverse of defuse."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
