"""The reviews behind each figure of the stored report. They are kept in parts, so a page reads only its own."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import Any, overload

from django.db.models import Subquery

from analytics.models import Selection, StoredReport
from annotation.models import Project

PART = 2000


def figure_of(key: str) -> str:
    """A key can hold any words, of any length. This fits an index."""
    return hashlib.blake2b(key.encode(errors="replace"), digest_size=16).hexdigest()


class Selected(Sequence[int]):
    """The reviews' numbers, in the order to list them. A review can have been removed since."""

    def __init__(self, project: Project, key: str) -> None:
        shown = Subquery(StoredReport.objects.filter(project=project).values("generation"))
        self._parts = Selection.objects.filter(project=project, generation=shown, figure=figure_of(key)).order_by(
            "start"
        )

    @cached_property
    def _total(self) -> int:
        return self._parts.values_list("total", flat=True).first() or 0

    def __len__(self) -> int:
        return self._total

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(map(accumulate, self._parts.values_list("steps", flat=True)))

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> list[int]: ...
    def __getitem__(self, index: Any) -> Any:
        if not isinstance(index, slice):
            return self[index : index + 1 or None][0]
        start, stop, step = index.indices(len(self))
        parts = self._parts.filter(start__gt=start - PART, start__lt=stop).values_list("steps", flat=True)
        return list(
            islice(chain.from_iterable(map(accumulate, parts)), start % PART, start % PART + max(stop - start, 0), step)
        )
