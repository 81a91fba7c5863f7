"""A header and rows of text cells, from delimited text, a sheet or JSON objects."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from annotation.formats.columns import count_known, header_key
from annotation.formats.findings import Findings
from annotation.formats.limits import MAX_COLUMNS
from annotation.formats.sources import Source

HEADER_SEARCH_ROWS = 30


class Row(NamedTuple):
    place: str
    cells: list[str]
    values: list[Any] | None = None  # From JSON, whose metadata keeps its types.


@dataclass(frozen=True)
class Table:
    header: Row
    rows: Iterator[Row]


def find_header(rows: Sequence[Sequence[str]]) -> int:
    """Its index among a table's first rows, which may begin with a title."""
    filled = {index: count for index, row in enumerate(rows) if (count := sum(bool(cell.strip()) for cell in row))}
    if not filled:
        return 0
    best = max(filled, key=lambda index: count_known(rows[index]))
    # One loose match, such as "review", can as well be a cell of the data.
    if count_known(rows[best]) >= 2 or "text" in map(header_key, rows[best]):
        return best
    usual_width = Counter(reversed(filled.values())).most_common(1)[0][0]
    return next(index for index, count in filled.items() if count >= usual_width)


def below_header(source: Source, rows: Iterable[Row], header_row: int, findings: Findings) -> Table:
    """`header_row` counts from 1, and is 0 for a table without one. Rows that are wholly empty are left out."""
    filled = ((number, row) for number, row in enumerate(rows, 1) if any(map(str.strip, row.cells)))
    for number, first in filled:
        if number < header_row:
            findings.notice("A row above the header was passed over", first.place)
            continue
        if len(first.cells) > MAX_COLUMNS:
            raise source.fault(f"it has {len(first.cells):,} columns, and the limit is {MAX_COLUMNS:,}")
        rest = (row for _, row in filled)
        if header_row:
            return Table(first, rest)
        return Table(Row(first.place, [""] * len(first.cells)), chain([first], rest))
    raise source.fault("the file is empty")
