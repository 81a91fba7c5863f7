"""A project as one file, out of this installation and into it."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render

from annotation.archive.writing import write_archive
from annotation.forms.exports import ArchiveForm
from annotation.models import Project
from annotation.views.downloads import download
from annotation.views.guards import Visit, errors_shown, for_admins, for_leads


@for_leads
def archive(request: Visit, project: Project) -> FileResponse:
    return download(lambda file: write_archive(project, file, request.user))[0]


@for_admins
def open_archive(request: Visit) -> HttpResponse:
    form = ArchiveForm(request.POST, request.FILES) if request.method == "POST" else ArchiveForm()
    if form.is_valid():
        with errors_shown(form):
            restored = form.restore(request.user)
            for notice in restored.summary.notices:
                messages.info(request, notice)
            return redirect("people", restored.project.slug)
    return render(request, "projects/open_archive.html", {"form": form})
