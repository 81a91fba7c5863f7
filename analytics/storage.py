"""Reading the stored agreement report."""

from collections.abc import Callable
from functools import partial
from typing import Any

import msgspec
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from analytics.models import ReportRow, Selection, StoredReport
from annotation.database import snapshot
from annotation.models import Project

Report = dict[str, Any]

TABLES = ("ratings.pairs", "opinions.counts", "opinions.pairs", "annotators.rows", "calibration.rows")
# Up to this many rows stay in the papers' order. Longer tables show the rows with most reviews first.
SHORT_TABLE = 36


def whole_report(project: Project, *, decoded: bool = True) -> Report | None:
    """What `readerly agreement --json` prints, with the report's age. To pass it on as JSON, leave its rows encoded."""
    with snapshot():
        stored = StoredReport.objects.filter(project=project).defer("heat").first()
        return with_rows(stored, project, partial(all_rows, stored, decoded=decoded)) if stored else None


def with_rows(stored: StoredReport, project: Project, rows_of: Callable[[str], list[Any]]) -> Report:
    """The report and its age, with the rows that this function gives for each long table."""
    report: Report = stored.summary
    for table in TABLES:
        task, name = table.split(".")
        report[task][name] = rows_of(table)
    return report | {
        "computed_at": stored.computed_at,
        "age_seconds": round((timezone.now() - stored.computed_at).total_seconds(), 1),
        "stale": stored.revision < project.revision,
    }


def all_rows(stored: StoredReport, table: str, *, decoded: bool = True) -> list[Any]:
    """In the report's order."""
    rows = _rows(stored, table).values_list("id", Cast("cells", TextField()))
    read: Callable[[str], Any] = msgspec.json.decode if decoded else msgspec.Raw
    return [read(cells) for _, cells in sorted(rows)]  # The database would copy every cell to sort them.


def table_rows(stored: StoredReport, table: str, rater: str = "") -> QuerySet[ReportRow, Report]:
    """In the order to show them."""
    rows = _rows(stored, table)
    if rater:
        rows = rows.filter(raters__contains=f"\n{rater}\n")
    return rows.order_by("rank").values_list("cells", flat=True)


def forget(project: Project) -> None:
    for model in (StoredReport, ReportRow, Selection):
        model.objects.filter(project=project).delete()


def display_order(rows: list[Report]) -> list[int]:
    order = list(range(len(rows)))
    return order if len(rows) <= SHORT_TABLE else sorted(order, key=lambda index: _weight(rows[index]))


def _rows(stored: StoredReport, table: str) -> QuerySet[ReportRow]:
    return ReportRow.objects.filter(project=stored.project_id, generation=stored.generation, table=table)


def _weight(row: Report) -> tuple[int, int]:
    # The whole team's row leads, then pairs, then single annotators.
    return -len(row.get("annotators", "ab")), -(row["n"] if "n" in row else row["reviews"])
