"""What passes between file readers, the importer, the exporter and file writers. Its JSON is the JSON Lines format.

Offsets are Unicode code points into the review's text, end exclusive.
"""

from collections.abc import Callable
from types import NoneType
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

Span = tuple[int, int]
State = Literal["draft", "submitted", "skipped"]
Kind = Literal["study", "practice", "check", "repeat", "surplus"]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Counter = Annotated[int, Meta(ge=1, le=10_000)]

MAX_ID_LENGTH = 255
WRITER = "writer"
GOLD = "gold"
EVERYONE = "all"


def _always_written(make: Callable[[], Any]) -> Any:
    """A default that, unlike a plain one, is not left out of the JSON."""
    return field(default_factory=lambda: make())


class Opinion(Struct, frozen=True, forbid_unknown_fields=True, gc=False):
    # None for an opinion of the whole review.
    sentence: int | None = None
    target: Span | None = None
    category: str | None = None
    polarity: str | None = None
    terms: tuple[Span, ...] = ()
    # What an imported file named but its text does not hold.
    unplaced_target: str | UnsetType = UNSET
    unplaced_terms: tuple[str, ...] | UnsetType = UNSET


class Answer(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    rating: float | None = _always_written(NoneType)
    # None: the task was not done. An empty list: it was done, and there are none.
    opinions: list[Opinion] | None = _always_written(NoneType)


class ReadingRecord(Answer, gc=False):
    annotator: str
    assisted: bool = _always_written(bool)
    seconds: Seconds | None = _always_written(NoneType)
    state: State = "submitted"
    kind: Kind = "study"
    round: Counter = 1
    guidelines: Counter | None = None
    note: str = ""


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    span: Span


class ReviewRecord(Struct, kw_only=True, omit_defaults=True, gc=False):
    id: str = ""
    text: str
    language: str = ""
    writer_rating: float | None = _always_written(NoneType)
    writer_scale: tuple[float, float] | None = _always_written(NoneType)
    # The scale of the readings' ratings, where the file states it.
    scale: tuple[int, int] | None = None
    meta: dict[str, Any] = _always_written(dict)
    sections: list[Section] = field(default_factory=list)
    sentences: list[Span] | None = None
    sentence_ids: list[str] | None = None
    out_of_scope: list[int] = field(default_factory=list)
    readings: list[ReadingRecord] | None = None
    gold: Answer | None = None


def plain_number(value: float) -> float:
    """7.0 as 7, so that a rating is written as it was given."""
    return int(value) if value == int(value) else value
