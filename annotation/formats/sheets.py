"""The sheets of a workbook as tables of text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, time
from functools import reduce
from itertools import islice
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from annotation.errors import quoted
from annotation.formats.columns import holds_reviews
from annotation.formats.context import Context
from annotation.formats.limits import MAX_SPARSE_CELLS
from annotation.formats.sources import Source
from annotation.formats.tables import HEADER_SEARCH_ROWS, Row, Table, below_header, find_header

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*(?<!/)>')
_SPARSE = 100


def refuse_far_cells(source: Source, sheet_xml: IO[bytes]) -> None:
    """Calamine sets aside the whole rectangle, so one value far from the rest would take gigabytes."""
    filled = rows = columns = 0
    while chunk := sheet_xml.read(2**20):
        if cells := _FILLED_CELL.findall(chunk):
            filled += len(cells)
            rows = max(rows, *map(int, {row for _, row in cells}))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
    if rows * columns > max(MAX_SPARSE_CELLS, _SPARSE * filled):
        raise source.fault(
            f"a sheet reaches to row {rows:,} and column {columns:,}, but is nearly empty. Delete its stray cells"
        )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)


def choose_sheets(source: Source, context: Context) -> list[str]:
    """The one that was asked for, or the visible ones with a known header, or else the first that is not empty."""
    with _opened(source) as workbook:
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        context.layout.sheets += [name for name in names if name not in context.layout.sheets]
        if wanted := context.options.sheet:
            if wanted not in names:
                raise source.fault(f"it has no sheet {quoted(wanted)}, only {', '.join(map(quoted, names[:20]))}")
            return [wanted]
        if len(names) == 1:
            return names
        tops = {name: _top(workbook.get_sheet_by_name(name, load_merged_cells=False)) for name in names}
    filled = [name for name in names if tops[name]]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible and sheet.name in filled]
    chosen = [name for name in visible if holds_reviews(tops[name][find_header(tops[name])])] or visible[:1]
    if not chosen:
        raise source.fault("no visible sheet has anything in it")
    for name in filled:
        if name not in chosen:
            context.findings.notice(f"The sheet {quoted(name)} was passed over", source.name)
    return chosen


def read_table(source: Source, context: Context) -> Table:
    with _opened(source) as workbook:
        try:
            sheet = workbook.get_sheet_by_name(source.sheet or "", load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except MergedCellsNotSupported:
            sheet, merged = workbook.get_sheet_by_name(source.sheet or "", load_merged_cells=False), []
    header_row = context.options.header_row
    if header_row is None:
        header_row = find_header(_top(sheet)) + 1
    # A cell that is merged down stands for each of its rows. iter_rows begins at the first column in use.
    left = sheet.start[1] if sheet.start else 0
    copies = {(top, column - left): bottom for (top, column), (bottom, _) in merged if header_row <= top < bottom}

    def rows() -> Iterator[Row]:
        copied: dict[int, tuple[int, str]] = {}
        for index, cells in enumerate(_cells(sheet)):
            for column in range(len(cells)) if copies else ():
                if (index, column) in copies:
                    copied[column] = (copies[index, column], cells[column])
                elif column in copied and index <= copied[column][0]:
                    cells[column] = copied[column][1]
            yield Row(f"{source.title}, row {index + 1}", cells)

    return below_header(source, rows(), header_row, context.findings)


@contextmanager
def _opened(source: Source) -> Iterator[CalamineWorkbook]:
    try:
        with source.open() as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            yield workbook
    except PasswordError:
        raise source.fault("it is protected by a password. Save a copy without one") from None
    except CalamineError as error:
        raise source.fault(f"it cannot be read as a spreadsheet: {error}") from None


def _top(sheet: CalamineSheet) -> list[list[str]]:
    above = sheet.start[0] if sheet.start else 0
    return list(islice(_cells(sheet), above + HEADER_SEARCH_ROWS))


def _cells(sheet: CalamineSheet) -> Iterator[list[str]]:
    return (list(map(_as_text, row)) for row in (sheet.iter_rows(preserve_errors=True) if sheet.start else ()))


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return "TRUE" if cell else "FALSE"
        case float():
            return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"  # As many digits as a spreadsheet shows.
        case date() | time():
            return cell.isoformat()
        case CellError():
            return cell.value
    return str(cell)
