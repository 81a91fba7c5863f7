"""What a table and a chart are made of, and a table as CSV and LaTeX."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.utils.functional import Promise
from msgspec import Struct

from analytics.display import numbers
from analytics.display.svg import Linker, Query
from annotation.formats.cells import defuse
from annotation.formats.table_writer import write_csv

Row = dict[str, Any]
Report = dict[str, Any]
Words = str | Promise

_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "−": "$-$", "–": "--", "[": "{[}", "*": "{*}"},
}


def at(data: Any, path: str) -> Any:
    for key in path.split("."):
        data = data[key]
    return data


class Cell(Struct, frozen=True, gc=False):
    text: str
    small: str = ""  # The interval, or why it is undefined.
    is_undefined: bool = False
    is_words: bool = False


@dataclass(frozen=True)
class Column:
    label: Words
    value: str | Callable[[Row], Any]  # A dotted path into the row. It gives words, a number or a statistic.
    write: Callable[[float], str] = numbers.decimal
    task: str = ""  # "rates" or "marks_opinions": shown only in a study that has it.

    def raw(self, row: Row) -> Any:
        value = at(row, self.value) if isinstance(self.value, str) else self.value(row)
        return str(value) if isinstance(value, Promise) else value

    def cell(self, row: Row) -> Cell:
        value = self.raw(row)
        if value is None:
            return Cell("–")
        if isinstance(value, str):
            return Cell(value, is_words=True)
        if not isinstance(value, dict):
            return Cell(self.write(value))
        if value["undefined"]:
            return Cell("–", value["undefined"], is_undefined=True)
        interval = "" if value["low"] is None else f"{self.write(value['low'])} to {self.write(value['high'])}"
        return Cell(self.write(value["value"]), interval)


@dataclass(frozen=True)
class Table:
    name: str
    title: Words
    rows: str | Callable[[Report], list[Row]]  # A path into the report. Those in storage.TABLES are paged.
    columns: Sequence[Column]
    link: Callable[[Row], Query]
    note: Words = ""
    wide: bool = True

    def all_rows(self, report: Report) -> list[Row]:
        rows: list[Row] = at(report, self.rows) if isinstance(self.rows, str) else self.rows(report)
        return rows

    def columns_for(self, report: Report) -> list[Column]:
        return [column for column in self.columns if not column.task or report["study"][column.task]]

    def as_csv(self, report: Report) -> bytes:
        """Unrounded. A statistic takes five columns."""
        rows, header = self.all_rows(report), []
        lines: list[list[Any]] = [[] for _ in rows]
        for column in self.columns_for(report):
            values = [column.raw(row) for row in rows]
            parts = ("value", "low", "high", "n", "undefined") if any(isinstance(v, dict) for v in values) else ("",)
            header += [f"{column.label} {part}".removesuffix(" value").strip() for part in parts]
            for line, value in zip(lines, values, strict=True):
                line += (
                    [value[part] for part in parts]
                    if isinstance(value, dict)
                    else [defuse(value) if isinstance(value, str) else value]
                )
        write_csv(file := io.BytesIO(), header, lines)
        return file.getvalue()

    def as_latex(self, report: Report) -> bytes:
        """A tabular for the booktabs package."""
        columns = self.columns_for(report)

        def written(cell: Cell) -> str:
            interval = cell.small and not cell.is_undefined
            return _latex(cell.text) + (
                f" {{\\scriptsize [{_latex(cell.small.replace(' to ', ', '))}]}}" if interval else ""
            )

        header = " & ".join(_latex(str(column.label)) for column in columns)
        body = [" & ".join(written(column.cell(row)) for column in columns) + r" \\" for row in self.all_rows(report)]
        start = [
            f"% {self.title}",
            rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}",
            r"\toprule",
            header + r" \\",
            r"\midrule",
        ]
        return "\n".join([*start, *body, r"\bottomrule", r"\end{tabular}", ""]).encode()


@dataclass(frozen=True)
class View:
    """What a chart is drawn for."""

    report: Report
    heat: Report
    linker: Linker = None
    # Which stretch of a large team's raters a heat map shows down the side and along the top.
    blocks: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Chart:
    name: str
    title: Words
    draw: Callable[[str, View], str | None]  # From the title and the view: SVG, or None with nothing to show.
    note: Words = ""
    heat_task: str = ""


@lru_cache(maxsize=4096)  # A long table repeats few texts.
def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in re.sub(r"[\s\x00-\x1f]+", " ", text))
