"""Where people have written someone's name: in notes, guidelines, metadata and the like."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext

from annotation.models import (
    Amendment,
    AuditEntry,
    Category,
    Guidelines,
    PastReading,
    Project,
    Reading,
    Review,
    Snapshot,
)

_CONTEXT_CHARACTERS = 40


class Name:
    """As a whole word in any case. An underscore parts words, as it does in the names of files."""

    def __init__(self, name: str) -> None:
        words = r"[\s_]+".join(map(re.escape, name.split()))
        self._pattern = re.compile(rf"(?<![^\W_]){words}(?![^\W_])", re.IGNORECASE)

    def passage_in(self, value: Any) -> str | None:
        """The first, in a text or anywhere in the values of JSON."""
        if isinstance(value, str):
            found = self._pattern.search(value)
            return found and value[max(found.start() - _CONTEXT_CHARACTERS, 0) : found.end() + _CONTEXT_CHARACTERS]
        inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        return next(filter(None, map(self.passage_in, inner)), None)

    def replaced(self, value: Any, by: str) -> Any:
        if isinstance(value, dict):
            return {key: self.replaced(inner, by) for key, inner in value.items()}
        if isinstance(value, list):
            return [self.replaced(inner, by) for inner in value]
        return self._pattern.sub(by, value) if isinstance(value, str) else value


@dataclass(frozen=True)
class Mention:
    place: str
    passage: str
    row: QuerySet[Any]
    column: str

    def replace(self, name: Name, by: str) -> None:
        value = name.replaced(self.row.values_list(self.column, flat=True).get(), by)
        longest = self.row.model._meta.get_field(self.column).max_length
        self.row.update(**{self.column: value[:longest] if longest else value})


def find(name: Name, projects: Sequence[Project]) -> Iterator[Mention]:
    readings = Reading.objects.filter(project__in=projects)
    own = Project.objects.filter(id__in=[project.id for project in projects])
    places: list[tuple[str, QuerySet[Any], str]] = [
        (gettext("Note"), readings.exclude(note=""), "note"),
        (gettext("Reply"), readings.exclude(reply=None), "reply"),
        (gettext("Earlier note"), PastReading.objects.filter(reading__in=readings).exclude(note=""), "note"),
        (gettext("Guidelines"), Guidelines.objects.filter(project__in=projects), "text"),
        (gettext("Project's name"), own, "name"),
        (gettext("Project's description"), own, "description"),
        (gettext("Category's description"), Category.objects.filter(project__in=projects), "description"),
        (gettext("Snapshot's name"), Snapshot.objects.filter(project__in=projects), "name"),
        (gettext("Metadata"), Review.objects.filter(project__in=projects), "meta"),
        (gettext("Earlier metadata"), Amendment.objects.filter(review__project__in=projects), "before"),
        (gettext("Audit log"), AuditEntry.objects.filter(project__in=projects), "details"),
    ]
    for place, rows, column in places:
        for key, value in rows.order_by("pk").values_list("pk", column).iterator():
            if passage := name.passage_in(value):
                yield Mention(place, passage, rows.model._base_manager.filter(pk=key), column)
