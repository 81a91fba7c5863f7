"""The stored agreement report."""

from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from analytics.display.heat import heat_of
from analytics.models import ReportRow, Selection, StoredReport
from annotation.database import insert_rows, snapshot
from annotation.models import Project
from annotation.services.locks import lock_project

Report = dict[str, Any]

TABLES = ("ratings.pairs", "opinions.counts", "opinions.pairs", "annotators.rows", "calibration.rows")
# Up to this many rows stay in the papers' order. Longer tables show the rows with most reviews first.
SHORT_TABLE = 36


def save_report(project: Project, report: Report, selections: dict[str, list[str]]) -> None:
    """`project` is as it was when the report's readings were loaded."""
    report = msgspec.to_builtins(report)
    rows = []
    heat = heat_of(report)
    for table in TABLES:
        task, name = table.split(".")
        cells, report[task][name] = report[task][name], None
        ranks = {index: rank for rank, index in enumerate(display_order(cells))}
        rows += [
            {"report_id": project.id, "table": table, "rank": ranks[index], "raters": _raters(row), "cells": row}
            for index, row in enumerate(cells)
        ]
    with transaction.atomic():
        lock_project(project.id)
        if StoredReport.objects.filter(project=project, revision__gt=project.revision).exists():
            return  # This worker was given up for dead, and another has overtaken it.
        values = {"revision": project.revision, "computed_at": timezone.now(), "summary": report, "heat": heat}
        StoredReport.objects.update_or_create(project=project, defaults=values)
        ReportRow.objects.filter(report=project.id).delete()
        insert_rows(ReportRow, rows)
        Selection.objects.filter(report=project.id).delete()
        insert_rows(
            Selection, ({"report_id": project.id, "key": key, "reviews": ids} for key, ids in selections.items() if ids)
        )


def selected(project: Project, key: str) -> list[str]:
    return Selection.objects.filter(report=project.id, key=key).values_list("reviews", flat=True).first() or []


def whole_report(project: Project) -> Report | None:
    """What `readerly agreement --json` prints, with the report's age."""
    with snapshot():
        stored = StoredReport.objects.filter(project=project).defer("heat").first()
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


def display_order(rows: list[Report]) -> list[int]:
    order = list(range(len(rows)))
    return order if len(rows) <= SHORT_TABLE else sorted(order, key=lambda index: _weight(rows[index]))


def _weight(row: Report) -> tuple[int, int]:
    # The whole team's row leads, then pairs, then single annotators.
    return -len(row.get("annotators", "ab")), -(row["n"] if "n" in row else row["reviews"])


def _raters(row: Report) -> str:
    return "\n".join(["", *(row.get("annotators") or (row["a"], row["b"])), ""])
