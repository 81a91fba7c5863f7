"""Writes the ratings table and the opinions table as the sheets of one workbook."""

import tempfile
from datetime import datetime
from typing import IO, Any

from annotation.errors import InvalidInputError, quoted
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.table_writer import Row, Tables

CELL_UNITS = 32_767  # Of UTF-16.
_WIDTHS = {"text": 70, "sentence_text": 50, "target": 20, "category": 20, "terms": 24}


def fits_a_cell(text: str) -> bool:
    return len(text) <= CELL_UNITS // 2 or len(text.encode("utf-16-le")) // 2 <= CELL_UNITS


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    from xlsxwriter import Workbook  # Imported late, to keep start-up quick.

    tables = Tables(corpus)
    with (
        tempfile.TemporaryDirectory() as folder,
        Workbook(output, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook,
    ):
        workbook.set_properties({"created": datetime(2000, 1, 1)})  # So the same study gives the same bytes.
        ratings = _Sheet(workbook, "Ratings", tables.ratings_header)
        opinions = _Sheet(workbook, "Opinions", tables.opinions_header)
        for record in corpus.records():
            for row in tables.ratings(record):
                ratings.add(row)
            for row in tables.opinions(record):
                opinions.add(row)
        ratings.add_filters()
        opinions.add_filters()


class _Sheet:
    def __init__(self, workbook: Any, name: str, header: list[str]) -> None:
        self._sheet = workbook.add_worksheet(name)
        self._last_column = len(header) - 1
        self._rows = 0
        # So that text stays text when someone edits its cell.
        self._text = workbook.add_format({"quote_prefix": True})
        for column, title in enumerate(header):
            self._sheet.set_column(column, column, _WIDTHS.get(title, 15))
        self._sheet.freeze_panes(1, 1)
        self.add(header, workbook.add_format({"bold": True, "bottom": 1}))

    def add(self, row: Row, style: Any = None) -> None:
        for column, value in enumerate(row):
            if value is None or value == "":
                continue
            # Never write(), which would take some texts for formulas or links.
            if isinstance(value, str):
                failure = self._sheet.write_string(self._rows, column, value, style or self._text)
            else:
                failure = self._sheet.write_number(self._rows, column, value)
            if failure:
                limit = f"{CELL_UNITS:,} characters in a cell" if failure == -2 else "1,048,576 rows and 16,384 columns"
                raise InvalidInputError(
                    f"Excel holds {limit}, and the review {quoted(row[0])} goes past that. Use CSV."
                )
        self._rows += 1

    def add_filters(self) -> None:
        self._sheet.autofilter(0, 0, self._rows - 1, self._last_column)
