"""Files out."""

from django.contrib import messages
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from annotation.errors import ReaderlyError
from annotation.formats.writers import EXPORT_FORMATS
from annotation.forms.exports import ExportForm
from annotation.models import Gold, Project
from annotation.services import loading
from annotation.services.exporting import export_project, preview_export
from annotation.views.downloads import download
from annotation.views.guards import Visit, errors_shown, for_leads

SPLITS = ("80/10/10", "70/15/15", "60/20/20", "80/0/20", "90/0/10")


@for_leads
def export(request: Visit, project: Project) -> HttpResponseBase:
    if "format" in request.GET:
        with errors_shown(request):
            options = ExportForm(request.GET).options(project)
            response, result = download(lambda file: export_project(project, file, options, request.user))
            for notice in result.notices:
                messages.info(request, f"{result.file_name}: {notice}")
            return response
    context = {
        "project": project,
        "formats": EXPORT_FORMATS.values(),
        "splits": SPLITS,
        "annotators": loading.annotator_names(project.readings.filter(counts=True)),
        "snapshots": project.snapshots.order_by("-id").values_list("name", flat=True),
        "has_gold": Gold.objects.filter(review__project=project).exists(),
        "has_reviews": project.reviews.exists(),
        "meta_values": loading.meta_values(project),
        "chosen_meta": request.GET.getlist("meta"),
    }
    return render(request, "data/export.html", context, status=400 if "format" in request.GET else 200)


@for_leads
def contents(request: Visit, project: Project) -> HttpResponse:
    try:
        options = ExportForm(request.GET).options(project)
        context = {"options": options, "result": preview_export(project, options, request.user)}
    except ReaderlyError as error:
        return render(request, "data/export_contents.html", {"error": error})
    return render(request, "data/export_contents.html", context)
