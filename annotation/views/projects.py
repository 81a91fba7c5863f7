from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.forms.projects import NewProjectForm
from annotation.models import Project
from annotation.presets import PRESETS
from annotation.services import deletion, projects
from annotation.services.access import visible_projects
from annotation.views.guards import Visit, errors_shown, for_admins


def home(request: Visit) -> HttpResponse:
    deleted = deletion.recoverable() if request.user.is_admin else Project.objects.none()
    context = {
        "projects": visible_projects(request.user),
        "deleted": [(project, deletion.recoverable_until(project)) for project in deleted],
    }
    return render(request, "projects/home.html", context)


@for_admins
def create(request: Visit) -> HttpResponse:
    form = NewProjectForm(request.POST or None)
    if form.is_valid():
        with errors_shown(form):
            values = form.cleaned_data
            values["preset"] = PRESETS[values["preset"]]
            return redirect(
                "dashboard", projects.create_project(slug=projects.free_slug(values["name"]), **values).slug
            )
    return render(request, "projects/new.html", {"form": form})
