"""Files in."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.forms.data import UploadForm
from annotation.models import Project
from annotation.services import jobs, uploads
from annotation.views.guards import Visit, errors_shown, for_leads

IMPORTS_SHOWN = 20


@for_leads
def upload(request: Visit, project: Project) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with errors_shown(form):
            options = {name: value for name, value in form.cleaned_data.items() if value and name != "uploads"}
            uploads.queue_upload(project, request.user, form.cleaned_data["uploads"], options)
            return redirect(request.path)
    imports = list(project.imports.order_by("-id")[:IMPORTS_SHOWN])
    context = {
        "project": project,
        "form": form,
        "imports": imports,
        "waiting": any(upload.is_busy for upload in imports),
        "status": jobs.status(project, "import"),
    }
    return render(request, "data/imports.html" if request.headers.get("HX-Request") else "data/upload.html", context)
