"""What passes between file readers, the importer, the exporter and file writers. Its JSON is the JSON Lines format.

Offsets are Unicode code points into the review's text, end exclusive.
"""

from collections.abc import Callable, Iterable
from datetime import datetime
from types import NoneType
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from annotation.names import name_key
from annotation.scales import DEFAULT_CUTS, DEFAULT_SCALE, Cuts, Scale

Span = tuple[int, int]
Number = int | float  # Decoded as it was written: 7 does not become 7.0.
State = Literal["draft", "submitted", "skipped"]
Kind = Literal["study", "practice", "check", "repeat", "surplus"]
Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Counter = Annotated[int, Meta(ge=1, le=10_000)]

MAX_ID_LENGTH = 255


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
    rating: Number | None = _always_written(NoneType)
    # None: the task was not done. An empty list: it was done, and there are none.
    opinions: list[Opinion] | None = _always_written(NoneType)


class ReadingRecord(Answer, gc=False):
    annotator: str
    assisted: bool = _always_written(bool)
    seconds: Seconds | None = _always_written(NoneType)
    state: State = _always_written(lambda: "submitted")
    kind: Kind = _always_written(lambda: "study")
    round: Counter = 1
    guidelines: Counter | None = None
    note: str = ""
    submitted_at: Annotated[datetime, Meta(tz=True)] | None = None


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    span: Span


class ReviewRecord(Struct, kw_only=True, omit_defaults=True, gc=False):
    id: str = ""
    text: str
    language: str = ""
    writer_rating: Number | None = _always_written(NoneType)
    writer_scale: tuple[Number, Number] | None = _always_written(NoneType)
    # The scale of the readings' ratings, where the file states it.
    scale: tuple[int, int] | None = None
    meta: dict[str, Any] = _always_written(dict)
    sections: list[Section] = field(default_factory=list)
    sentences: list[Span] | None = None
    sentence_ids: list[str] | None = None
    out_of_scope: list[int] = field(default_factory=list)
    readings: list[ReadingRecord] | None = None
    gold: Answer | None = None


class StudyFacts(Struct, kw_only=True):
    """What a report depends on or describes, besides the readings."""

    slug: str = ""
    name: str = ""
    description: str = ""
    rates: bool = True
    marks_opinions: bool = True
    scale: Scale = DEFAULT_SCALE
    cuts: Cuts = DEFAULT_CUTS
    categories: list[str] = field(default_factory=list)
    polarities: list[str] = field(default_factory=list)
    wanted_margin: float = 0.05
    made_blind: int = 0  # How many of the counting, unaided readings were made on this installation.


def counting_readings(readings: Iterable[ReadingRecord]) -> list[ReadingRecord]:
    """Of one review's readings, each person's latest submitted study reading, in the order given."""
    study = [reading for reading in readings if reading.kind == "study" and reading.state == "submitted"]
    if all(reading.round == 1 for reading in study):
        return study
    latest = {name_key(reading.annotator): reading for reading in sorted(study, key=lambda reading: reading.round)}
    return [reading for reading in study if latest[name_key(reading.annotator)] is reading]


def plain_number(value: float) -> float:
    """7.0 as 7, so that a rating is written as it was given."""
    return int(value) if value == int(value) else value
