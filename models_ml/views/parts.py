"""What the Models pages share."""

import zlib
from collections.abc import Callable, Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from annotation.models import Project
from annotation.services import jobs
from annotation.views.guards import Visit
from models_ml import catalogue
from models_ml.apps import TABLES_JOB, TRAINING_JOB
from models_ml.display import names
from models_ml.services import settings


def live(
    request: Visit, project: Project, part: str, content: Callable[[], dict[str, Any]], page: str = ""
) -> HttpResponse:
    """The page, or for htmx its changing part, or nothing if that is as it was, which most polls find."""
    training, tables = (jobs.status(project, kind) for kind in (TRAINING_JOB, TABLES_JOB))
    state = settings.state_of(project)
    if training.progress is None and training.state == "working" and settings.changes_until_due(project) != 0:
        training = jobs.JobStatus("idle")  # It will only find that nothing is due.
    used = list(project.model_versions.filter(in_use=True).values_list("id", flat=True))
    facts = (training, tables, used, project.revision, state.seen_revision, state.asked, state.tables_at, state.sway)
    stamp = str(zlib.crc32(repr(facts).encode()))
    if request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    context = content() | {"project": project, "training": training, "tables": tables, "state": state, "stamp": stamp}
    return render(request, page if page and not request.headers.get("HX-Request") else part, context)


def chosen_model(
    request: Visit, project: Project, among: Sequence[str] = catalogue.TRAINED
) -> tuple[str, dict[str, Any]]:
    """The one in the query, or else the first; and the titles of all that there are."""
    trained = set(project.model_versions.filter(in_use=True).values_list("model", flat=True))
    present = {name: names.TITLES[name] for name in among if name in trained}
    asked = request.GET.get("model", "")
    return asked if asked in present else next(iter(present), ""), present
