"""What a person can say about their files, where the defaults read them wrongly."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta, Struct

DEFAULT_ANNOTATOR = "imported"

# A "reader" column holds the ratings of the annotator whom its header names.
Role = Literal[
    "text",
    "title",
    "pros",
    "cons",
    "id",
    "writer_rating",
    "writer_scale",
    "language",
    "annotator",
    "rating",
    "reader",
    "meta",
    "ignore",
]
Use = Literal["target", "term", "ignore"]


class Meaning(Struct, frozen=True, forbid_unknown_fields=True):
    """What a file's label stands for."""

    category: str | None = None
    polarity: str | None = None
    use: Use = "target"


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    annotator: str | None = None  # For readings that name none.
    # Whether each file is one annotator's. None: yes, if they answer the same reviews differently.
    annotator_per_file: bool | None = None
    sheet: str | None = None
    header_row: Annotated[int, Meta(ge=0, le=1000)] | None = None  # From 1. 0: there is none.
    # Each of these four is keyed by the name in the file.
    columns: dict[str, Role] = field(default_factory=dict)
    labels: dict[str, Meaning] = field(default_factory=dict)
    polarities: dict[str, str] = field(default_factory=dict)
    annotators: dict[str, str] = field(default_factory=dict)
    # Whether an item without marks was read, in the formats that cannot tell.
    unmarked_is_read: bool = False
    merge_duplicates: bool = False
