from django.http import HttpResponse
from django.shortcuts import render

from annotation.models import Project
from annotation.services import jobs
from annotation.views.guards import Visit, for_leads
from models_ml.apps import NAIVE_BAYES, TRAINING_JOB


@for_leads
def panel(request: Visit, project: Project) -> HttpResponse:
    """The dashboard's panel on naive Bayes."""
    run = project.training_runs.filter(model=NAIVE_BAYES).defer("parameters").order_by("revision").last()
    status = jobs.status(project, TRAINING_JOB)
    stamp = f"{run and run.revision}-{status.state}"
    if request.GET.get("seen") == stamp:
        return HttpResponse(status=204)
    return render(request, "models/panel.html", {"project": project, "run": run, "status": status, "stamp": stamp})
