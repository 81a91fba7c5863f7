"""What the pages of settings do with a sound form."""

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotation.models import Project
from annotation.services import projects
from annotation.views.guards import Visit, errors_shown


def saved(request: Visit) -> HttpResponse:
    messages.success(request, _("Saved."))
    return redirect(request.path)


def save_project(request: Visit, project: Project, form: BaseForm) -> HttpResponse | None:
    """None if nothing was sent, or if the form now shows why it was refused."""
    if form.is_valid():
        with errors_shown(form):
            projects.update_project(project, **form.cleaned_data)
            return saved(request)
    return None
