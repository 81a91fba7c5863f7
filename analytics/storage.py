"""The stored agreement report."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analytics.models import ReportRow, StoredReport
from annotation.database import insert_rows, snapshot
from annotation.models import Project
from annotation.services.locks import lock_project

Report = dict[str, Any]

TABLES = ("ratings.pairs", "opinions.counts", "opinions.pairs", "calibration.rows")
# Up to this many rows stay in the papers' order. Longer tables show the rows with most reviews first.
SHORT_TABLE = 36


def save_report(project: Project, report: Report) -> None:
    """`project` is as it was when the report's readings were loaded."""
    rows = []
    for table in TABLES:
        task, name = table.split(".")
        cells, report[task][name] = report[task][name], None
        shown = (
            range(len(cells))
            if len(cells) <= SHORT_TABLE
            else sorted(range(len(cells)), key=lambda i: _weight(cells[i]))
        )
        ranks = {index: rank for rank, index in enumerate(shown)}
        rows += [
            {"report_id": project.id, "table": table, "rank": ranks[index], "raters": _raters(row), "cells": row}
            for index, row in enumerate(cells)
        ]
    with transaction.atomic():
        lock_project(project.id)
        if StoredReport.objects.filter(project=project, revision__gt=project.revision).exists():
            return  # This worker was given up for dead, and another has overtaken it.
        values = {"revision": project.revision, "computed_at": timezone.now(), "summary": report}
        StoredReport.objects.update_or_create(project=project, defaults=values)
        ReportRow.objects.filter(report=project.id).delete()
        insert_rows(ReportRow, rows)


def whole_report(project: Project) -> Report | None:
    """What `readerly agreement --json` prints, with the report's age."""
    with snapshot():
        stored = StoredReport.objects.filter(project=project).first()
        if stored is None:
            return None
        report: Report = stored.summary
        for table in TABLES:
            task, name = table.split(".")
            report[task][name] = list(stored.rows.filter(table=table).order_by("id").values_list("cells", flat=True))
    return report | {
        "computed_at": stored.computed_at,
        "age_seconds": round((timezone.now() - stored.computed_at).total_seconds(), 1),
        "stale": stored.revision < project.revision,
    }


def table_rows(project: Project, table: str, rater: str = "") -> QuerySet[ReportRow, Report]:
    rows = ReportRow.objects.filter(report=project.id, table=table)
    if rater:
        rows = rows.filter(raters__contains=f"\n{rater}\n")
    return rows.order_by("rank").values_list("cells", flat=True)


def _weight(row: Report) -> tuple[int, int]:
    # The whole team's row leads, then pairs, then single annotators.
    return -len(row.get("annotators", "ab")), -(row["n"] if "n" in row else row["reviews"])


def _raters(row: Report) -> str:
    return "\n".join(["", *(row.get("annotators") or (row["a"], row["b"])), ""])
