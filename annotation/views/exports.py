"""Files out."""

import tempfile

from django.contrib import messages
from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from annotation.formats.writers import EXPORT_FORMATS
from annotation.forms.exports import ExportForm
from annotation.models import Gold, Project
from annotation.services import snapshots
from annotation.services.exporting import export_project
from annotation.services.loading import annotator_names
from annotation.views.guards import Visit, errors_shown, for_leads


@for_leads
def export(request: Visit, project: Project) -> HttpResponseBase:
    form = ExportForm(request.GET if "format" in request.GET else None)
    if form.is_valid():
        with errors_shown(form):
            # Written whole before it is sent, so a slow download holds no transaction open. The response closes it.
            file = tempfile.TemporaryFile()  # noqa: SIM115
            chosen = form.cleaned_data
            result = export_project(
                project,
                file,
                chosen["format"],
                labels=chosen["labels"],
                everything=chosen["everything"],
                frozen=snapshots.find(project, chosen["snapshot"]),
            )
            for notice in result.notices:
                messages.info(request, f"{result.file_name}: {notice}")
            file.seek(0)
            return FileResponse(file, as_attachment=True, filename=result.file_name)
    counted = project.readings.filter(counts=True)
    context = {
        "project": project,
        "form": form,
        "formats": EXPORT_FORMATS.values(),
        "annotators": annotator_names(counted),
        "reviews": project.reviews.count(),
        "readings": counted.count(),
        "snapshots": project.snapshots.order_by("-id").values_list("name", flat=True),
        "has_gold": Gold.objects.filter(review__project=project).exists(),
    }
    return render(request, "data/export.html", context, status=400 if form.errors else 200)
