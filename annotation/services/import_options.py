"""What a person asks of an import, and what they are told about it."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from annotation.errors import Fault
from annotation.formats.choices import ReadOptions
from annotation.formats.layout import Layout
from annotation.scales import Scale


@dataclass(frozen=True)
class ImportOptions(ReadOptions):
    language: str | None = None
    scale: Scale | None = None
    writer_scale: tuple[float, float] | None = None
    readers: int | None = None
    skip_faulty: bool = False
    sample: Annotated[int, Meta(ge=1)] | None = None  # How many reviews.
    seed: int = 0
    stratify_by: str | None = None  # "writer_rating", "language" or a key of the metadata.
    equal_strata: bool = False
    dry_run: bool = False


@dataclass
class Example:
    """The start of a review as it will be stored."""

    id: str
    text: str
    writer_rating: str
    readings: list[str]


@dataclass
class ImportSummary:
    project: str
    # What is added.
    reviews: int = 0
    readings: int = 0
    opinions: int = 0
    gold: int = 0
    amended: int = 0  # Reviews, readings and gold that were there, and gain something.
    # What is not.
    known_reviews: int = 0
    known_readings: int = 0
    empty: int = 0
    duplicates: int = 0
    faulty: int = 0
    not_sampled: int = 0

    same_text: int = 0  # Reviews that are added although an earlier one has their text.
    notices: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    layout: Layout = field(default_factory=Layout)
    language: str = ""
    scale: str = ""  # The readers', if there are such ratings.
    writer_scales: list[str] = field(default_factory=list)
    meta_keys: list[str] = field(default_factory=list)
    strata: dict[str, int] = field(default_factory=dict)  # The sampled reviews in each.
    examples: list[Example] = field(default_factory=list)
