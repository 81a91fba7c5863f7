"""The shapes of what annotating.py sends, for the schema. It builds plain dicts, and a test holds the two together."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType

from annotation.records import Answer, Opinion, Section, Span, State


class OwnAnswer(Struct):
    version: int
    state: State
    rating: int | None
    opinions: list[Opinion] | None
    seconds: float | None
    note: str


class Assignment(Struct):
    key: Annotated[str, Meta(description="Random, and yours alone.")]
    text: str
    language: str
    sentences: list[Span]
    split: int
    edition: int
    practice: bool
    sections: list[Section]
    meta: Annotated[dict[str, Any], Meta(description="Only what the lead chose to show.")]
    reading: OwnAnswer
    suggestion: Annotated[Answer, Meta(description="A model's. With it, the reading is assisted.")] | UnsetType = UNSET


class NextAssignment(Assignment):
    upcoming: Assignment | UnsetType | None = UNSET


class SavedReading(Struct):
    version: int
    state: State
    gold: Annotated[dict[str, Any], Meta(description="After a practice reading.")] | UnsetType = UNSET
