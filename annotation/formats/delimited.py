"""Cuts delimited text into a header and rows, whatever the separator and whatever stands above the header."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from annotation.errors import BadFileError, Fault
from annotation.formats.cells import restore
from annotation.formats.columns import count_known
from annotation.formats.context import Context
from annotation.formats.findings import Findings
from annotation.formats.limits import MAX_REVIEW_CHARACTERS
from annotation.formats.sources import Source
from annotation.formats.tables import HEADER_SEARCH_ROWS, Row, Table, below_header, find_header

SEPARATORS = ",;\t|"
SAMPLE_CHARACTERS = 200_000

# Well over a review's limit, which is checked later, where its row can be skipped.
csv.field_size_limit(20 * MAX_REVIEW_CHARACTERS)


class Dialect(NamedTuple):
    fit: tuple[int, bool, float, int]
    separator: str
    header: list[str]
    header_row: int
    padded: bool  # A space follows each separator.


def find_dialect(source: Source, encoding: str | None) -> Dialect:
    sample = source.text(encoding, SAMPLE_CHARACTERS)
    return max((_try_separator(sample, separator) for separator in SEPARATORS), key=lambda dialect: dialect.fit)


def read_table(source: Source, context: Context) -> Table:
    options = context.options
    dialect = find_dialect(source, options.encoding)
    header_row = dialect.header_row if options.header_row is None else options.header_row
    table = below_header(source, _rows(source, options.encoding, dialect), header_row, context.findings)
    return Table(table.header, _well_shaped(table, dialect.separator, context.findings))


def each_line_is_a_row(lines: Iterable[str]) -> bool:
    """Tab-separated files are often written without quoting. A review that opens with a quote then has no end."""
    widths = {line.count("\t") for line in lines if line.strip()}
    return len(widths) == 1 and widths != {0}


def _rows(source: Source, encoding: str | None, dialect: Dialect) -> Iterator[Row]:
    is_plain = dialect.separator == "\t" and each_line_is_a_row(source.lines(encoding))
    reader = csv.reader(
        source.lines(encoding),
        delimiter=dialect.separator,
        skipinitialspace=dialect.padded,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        strict=True,
    )
    number, line = 1, 1

    def place() -> str:
        return f"{source.name}, row {number}" + (f" (line {line})" if line != number else "")

    try:
        for cells in reader:
            yield Row(place(), list(map(restore, map(_unquote, cells) if is_plain else cells)))
            number, line = number + 1, reader.line_num + 1
    except csv.Error as error:
        cause = 'a cell opens with a quote (") that does not close at its end. Double the quotes inside a cell'
        if "field limit" in str(error):
            cause = f"a cell is far over a review's limit of {MAX_REVIEW_CHARACTERS:,} characters, or {cause}"
        # Where the next row begins is unknown, so this one cannot be skipped.
        raise BadFileError(Fault(place(), cause)) from None


def _well_shaped(table: Table, separator: str, findings: Findings) -> Iterator[Row]:
    header = table.header.cells
    for row in table.rows:
        if len(row.cells) == len(header):
            yield row
        elif problem := _shape_problem(row.cells, header, separator):
            findings.fault(row.place, problem)
        else:
            yield Row(row.place, row.cells + [""] * (len(header) - len(row.cells)))


def _try_separator(sample: str, separator: str) -> Dialect:
    rows = list(islice(csv.reader(io.StringIO(sample, newline=""), delimiter=separator), HEADER_SEARCH_ROWS))
    index = find_header(rows)
    below = [len(row) == len(rows[index]) for row in rows[index:] if any(map(str.strip, row))]
    if not below:
        return Dialect((0, False, 0, 0), separator, [], 1, False)
    header, evenness = rows[index], sum(below) / len(below)
    fit = (count_known(header), len(header) > 1 and evenness > 0.5, evenness, len(header))
    return Dialect(fit, separator, header, index + 1, any(cell.startswith(" ") for cell in header[1:]))


def _unquote(cell: str) -> str:
    inside = cell[1:-1]
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"' and '"' not in inside.replace('""', "")
    return inside.replace('""', '"') if is_quoted else cell


def _shape_problem(cells: list[str], header: list[str], separator: str) -> str | None:
    if any(map(str.strip, cells[len(header) :])):
        return f"it has {len(cells)} cells, the header {len(header)}. Put quotes around text that holds {separator!r}"
    if any(map(str.strip, header[len(cells) :])):
        return f"it has {len(cells)} cells, the header {len(header)}. Is it cut short, or a line break not in quotes?"
    return None
