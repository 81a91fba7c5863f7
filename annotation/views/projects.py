from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.forms.projects import NewProjectForm
from annotation.presets import PRESETS
from annotation.services import projects
from annotation.services.access import visible_projects
from annotation.views.guards import Visit, errors_shown, for_admins


def home(request: Visit) -> HttpResponse:
    return render(request, "projects/home.html", {"projects": visible_projects(request.user)})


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
