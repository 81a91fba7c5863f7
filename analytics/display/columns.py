"""Columns and links that several tables have."""

from collections.abc import Callable, Mapping

from django.utils.translation import gettext_lazy as _

from analytics.display import numbers
from analytics.display.blocks import Column, Report, Row, Words, at
from analytics.display.svg import Query

PAIR = Column(_("Raters"), lambda row: f"{row['a']} – {row['b']}")
REVIEWS = Column(_("Reviews"), "n", numbers.count)
MEASURE_COLUMNS = [
    Column(_("Measure"), "name"),
    Column(_("Value"), "figure"),
    Column(_("Reviews"), "figure.n", numbers.count),
]


def of_pair(task: str, row: Row) -> Query:
    return {"rater": [row["a"], row["b"]], "task": task}


def of_figure(row: Row) -> Query:
    return {"figure": row["reviews"]}


def shared(task: str, row: Row) -> Query:
    return {"status": "shared", "task": task}


def measure_rows(names: Mapping[str, Words]) -> Callable[[Report], list[Row]]:
    """A row for each of these paths into the report, or none if they rest on no review."""

    def rows(report: Report) -> list[Row]:
        found = [{"name": name, "figure": at(report, path)} for path, name in names.items()]
        return found if any(row["figure"]["n"] for row in found) else []

    return rows
