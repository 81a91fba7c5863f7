"""Which tables an archive holds, and the shape of their rows. Columns come from the models, so a new one travels."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from typing import Annotated, Any, Literal

import msgspec
from django.db import models
from django.db.backends.base.operations import BaseDatabaseOperations
from msgspec import Meta, Struct

from annotation.models import (
    Category,
    Exposure,
    Gold,
    Guidelines,
    Membership,
    Offer,
    PastReading,
    Project,
    Reading,
    Review,
    Snapshot,
    User,
)
from annotation.models.fields import DocumentField, ExactTextField
from annotation.records import Counter, Seconds, Section, Span, StudyFacts
from annotation.services.codebook import PackedOpinion

MANIFEST = "readerly.json"
PEOPLE = "people.jsonl"
VERSION = 1


class Manifest(Struct):
    archive: int  # Goes up when a column changes its meaning. A new one needs only a default.
    rows: dict[str, int]


class Person(Struct, forbid_unknown_fields=True):
    """Never a password, a token or a link, and nobody arrives as an admin."""

    id: int
    username: str
    is_active: bool = True


@dataclass(frozen=True)
class Table:
    file_name: str
    model: type[models.Model]
    owner: str = "project"  # The foreign key that leads toward the project.
    left_behind: tuple[str, ...] = ()  # Columns that take their default on arrival.

    @cached_property
    def fields(self) -> list[models.Field]:
        """Without the keys to tables that stay behind."""
        known = {User, *(table.model for table in TABLES)}
        fields = [field for field in self.model._meta.concrete_fields if field.name not in self.left_behind]
        return [field for field in fields if not field.is_relation or field.related_model in known]

    @cached_property
    def row_type(self) -> type[Struct]:
        columns: list[Any] = [(field.attname, _shape(field), *_default(field)) for field in self.fields]
        return msgspec.defstruct(self.model.__name__, columns, kw_only=True, forbid_unknown_fields=True, gc=False)


# A table comes after those that it refers to.
TABLES = [
    PROJECT := Table("project.jsonl", Project, owner="", left_behind=("deleted_at",)),
    CATEGORIES := Table("categories.jsonl", Category),
    GUIDELINES := Table("guidelines.jsonl", Guidelines),
    MEMBERS := Table("members.jsonl", Membership),
    REVIEWS := Table("reviews.jsonl", Review),
    READINGS := Table("readings.jsonl", Reading),
    Table("history.jsonl", PastReading, owner="reading"),
    GOLD := Table("gold.jsonl", Gold, owner="review"),
    Table("exposures.jsonl", Exposure, owner="review"),
    OFFERS := Table("offers.jsonl", Offer, owner="reading"),
    SNAPSHOTS := Table("snapshots.jsonl", Snapshot),
]

# What the rest of the code takes for granted of these columns, beyond their field's type.
_SHAPES: dict[str, Any] = {
    "polarities": list[str],
    "shown_meta": list[str],
    "former_names": list[tuple[str, int]],
    "meta": dict[str, Any],
    "sections": list[Section],
    "sentences": Annotated[list[Span], Meta(min_length=1)],
    "earlier_splits": list[list[Span]],
    "sentence_ids": list[str],
    "out_of_scope": list[int],
    "opinions": list[PackedOpinion],
    "facts": StudyFacts,
    "seconds": Seconds,
    "round": Counter,
    "guidelines_version": Counter,
}
_PLAIN_TYPES = {
    "BinaryField": bytes,
    "BooleanField": bool,
    "DateField": date,
    "DateTimeField": Annotated[datetime, Meta(tz=True)],
    "FloatField": float,
}


def register(table: Table, **shapes: Any) -> None:
    """For the tables of apps that this one does not know, with the shapes of their JSON columns."""
    TABLES.append(table)
    _SHAPES.update(shapes)


def _shape(field: models.Field) -> Any:
    shape = _SHAPES.get(field.name) or _shape_of_type(field)
    return shape | None if field.null and shape is not Any else shape


def _shape_of_type(field: models.Field) -> Any:
    """As strict as PostgreSQL, so that an archive that SQLite takes can move on."""
    kind = field.get_internal_type()
    if isinstance(field, DocumentField):
        return Any
    if field.is_relation:
        return int
    if field.choices:
        return Literal[tuple(value for value, _ in field.flatchoices) + (("",) if field.blank else ())]
    if isinstance(field, ExactTextField):
        return str
    if isinstance(field, models.CharField | models.TextField):
        return Annotated[str, Meta(max_length=field.max_length, pattern=r"^[^\x00]*$")]
    if isinstance(field, models.IntegerField):
        lowest, highest = BaseDatabaseOperations.integer_field_ranges[kind]
        return Annotated[int, Meta(ge=lowest, le=highest)]
    return _PLAIN_TYPES[kind]


def _default(field: models.Field) -> tuple[Any, ...]:
    """For an archive from before the column existed."""
    if field.has_default() or field.null or (field.blank and isinstance(field, models.CharField | models.TextField)):
        return (msgspec.field(default_factory=field.get_default),)
    return ()
