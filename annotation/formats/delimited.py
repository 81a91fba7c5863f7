"""Cuts delimited text into a header and rows, whatever the separator and whatever stands above the header."""

import csv
import io
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from annotation.formats.cells import restore
from annotation.formats.columns import count_known, header_key
from annotation.formats.findings import Findings
from annotation.formats.sources import MAX_FILE_BYTES, Source

SEPARATORS = ",;\t|"
HEADER_SEARCH_ROWS = 30
SAMPLE_CHARACTERS = 200_000

# The length of a review is checked later, where the message can name its row.
csv.field_size_limit(MAX_FILE_BYTES)


class Row(NamedTuple):
    place: str
    cells: list[str]


@dataclass(frozen=True)
class Table:
    header: Row
    rows: list[Row]


class _Layout(NamedTuple):
    fit: tuple[int, bool, float, int]
    separator: str
    header_index: int
    padded: bool  # A space follows each separator.


def read_table(source: Source, text: str, findings: Findings) -> Table:
    layout = max((_try_layout(text[:SAMPLE_CHARACTERS], sep) for sep in SEPARATORS), key=lambda layout: layout.fit)
    is_plain = layout.separator == "\t" and _each_line_is_a_row(text)
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=layout.separator,
        skipinitialspace=layout.padded,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        strict=True,
    )
    header = None
    rows = []
    number, line = 1, 1

    def place() -> str:
        return f"{source.name}, row {number}" + (f" (line {line})" if line != number else "")

    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                row = Row(place(), list(map(restore, map(_unquote, cells) if is_plain else cells)))
                if number <= layout.header_index:
                    findings.notice("A row above the header was passed over", row.place)
                elif header is None:
                    header = row
                elif problem := _shape_problem(cells, header.cells, layout.separator):
                    findings.fault(row.place, problem)
                else:
                    rows.append(row._replace(cells=row.cells + [""] * (len(header.cells) - len(cells))))
            number, line = number + 1, reader.line_num + 1
    except csv.Error:
        findings.fault(
            place(), 'a cell opens with a quote (") that does not close at its end. Double the quotes inside a cell'
        )
        findings.stop_if_faulty()
    if header is None:
        raise source.fault("the file is empty")
    return Table(header, rows)


def _try_layout(sample: str, separator: str) -> _Layout:
    rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), HEADER_SEARCH_ROWS))
    filled = {index: sum(bool(cell.strip()) for cell in row) for index, row in enumerate(rows)}
    filled = {index: count for index, count in filled.items() if count}
    if not filled:
        return _Layout((0, False, 0, 0), separator, 0, False)
    header_index = max(filled, key=lambda index: count_known(rows[index]))
    # One loose match, such as "review", can as well be a cell of the data.
    if count_known(rows[header_index]) < 2 and "text" not in map(header_key, rows[header_index]):
        usual_width = Counter(reversed(filled.values())).most_common(1)[0][0]
        header_index = next(index for index, count in filled.items() if count >= usual_width)
    header = rows[header_index]
    below = [len(rows[index]) == len(header) for index in filled if index >= header_index]
    evenness = sum(below) / len(below)
    fit = (count_known(header), len(header) > 1 and evenness > 0.5, evenness, len(header))
    return _Layout(fit, separator, header_index, any(cell.startswith(" ") for cell in header[1:]))


def _each_line_is_a_row(text: str) -> bool:
    """Tab-separated files are often written without quoting. A review that opens with a quote then has no end."""
    widths = {line.count("\t") for line in io.StringIO(text, newline="") if line.strip()}
    return len(widths) == 1 and widths != {0}


def _unquote(cell: str) -> str:
    inside = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else cell


def _shape_problem(cells: list[str], header: list[str], separator: str) -> str | None:
    if len(cells) == len(header):
        return None
    if any(map(str.strip, cells[len(header) :])):
        return f"it has {len(cells)} cells, the header {len(header)}. Put quotes around text that holds {separator!r}"
    if any(map(str.strip, header[len(cells) :])):
        return f"it has {len(cells)} cells, the header {len(header)}. Is it cut short, or a line break not in quotes?"
    return None
