"""Storing a report. Its rows are written in short turns under a new generation, which one update then shows."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import msgspec
import numpy as np
from django.db import transaction
from django.utils import timezone

from analytics.display.heat import heat_of
from analytics.measures.arrays import Ints
from analytics.models import ReportRow, Selection, StoredReport
from analytics.selected import PART, figure_of
from analytics.storage import TABLES, Report, display_order
from annotation.database import in_turns, insert_rows
from annotation.models import Project
from annotation.services import jobs
from annotation.services.locks import lock_project
from annotation.services.progress import Progress

Part = type[ReportRow] | type[Selection]


def save_report(
    project: Project, report: Report, selections: Mapping[str, Ints], review_numbers: Ints, progress: Progress
) -> None:
    """`project` is as it was when the readings were loaded. `selections` hold positions in `review_numbers`."""
    generation = secrets.randbits(62)
    own = {"project_id": project.id, "generation": generation}
    parts: dict[Part, list[dict[str, Any]]] = {
        ReportRow: [own | row for row in _table_rows(report)],
        Selection: [
            own | row for key, each in selections.items() for row in _selection_rows(key, review_numbers[each])
        ],
    }
    summary = dict(report)
    for table in TABLES:
        task, name = table.split(".")
        summary[task] = summary[task] | {name: None}
    values = {"summary": _encoded(summary), "heat": _encoded(heat_of(report, lambda figure: figure.value))}

    for model, rows in parts.items():
        in_turns(rows, partial(_insert, project, model))
    with _turn(project):
        overtaken = StoredReport.objects.filter(project=project, revision__gt=project.revision).exists()
        # An erasure meanwhile deletes what was written so far, and queues another report.
        if not overtaken and all(model.objects.filter(**own).count() == len(rows) for model, rows in parts.items()):
            values |= {
                "revision": project.revision,
                "generation": generation,
                "progress": progress,
                "computed_at": timezone.now(),
            }
            StoredReport.objects.update_or_create(project=project, defaults=values)
        shown = list(StoredReport.objects.filter(project=project).values_list("generation", flat=True))
    for model in parts:
        unused = model.objects.filter(project=project).exclude(generation__in=shown)
        in_turns(list(unused.values_list("id", flat=True)), partial(_delete, project, model))


def _table_rows(report: Report) -> Iterator[dict[str, Any]]:
    for table in TABLES:
        task, name = table.split(".")
        rows = report[task][name]
        ranks = {index: rank for rank, index in enumerate(display_order(rows))}
        for index, row in enumerate(rows):
            raters = "\n".join(["", *(row.get("annotators") or (row["a"], row["b"])), ""])
            yield {"table": table, "rank": ranks[index], "raters": raters, "cells": _encoded(row)}


def _selection_rows(key: str, reviews: Ints) -> Iterator[dict[str, Any]]:
    for start in range(0, len(reviews), PART):
        steps = np.diff(reviews[start : start + PART], prepend=0).tolist()
        yield {"figure": figure_of(key), "start": start, "total": len(reviews), "steps": _encoded(steps)}


def _encoded(value: Any) -> Any:
    """Now, and not while the lock is held."""
    return msgspec.Raw(msgspec.json.encode(value))


@contextmanager
def _turn(project: Project) -> Iterator[None]:
    with transaction.atomic():
        lock_project(project.id)
        jobs.stop_if_cancelled()  # So a worker that was given up for dead cannot delete its successor's rows.
        yield


def _insert(project: Project, model: Part, rows: Sequence[dict[str, Any]]) -> None:
    with _turn(project):
        insert_rows(model, rows)


def _delete(project: Project, model: Part, ids: Sequence[int]) -> None:
    with _turn(project):
        model.objects.filter(id__in=ids).delete()
