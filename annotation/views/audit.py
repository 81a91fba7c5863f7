"""The audit log: a project's for its leads, and all of it for admins."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from annotation.forms.audit import AuditFilterForm
from annotation.models import Project
from annotation.services import audit
from annotation.views.guards import Visit, for_admins, for_leads

ENTRIES_PER_PAGE = 50


@for_admins
def whole_log(request: Visit) -> HttpResponse:
    return _log(request, None, "audit/whole.html")


@for_leads
def project_log(request: Visit, project: Project) -> HttpResponse:
    return _log(request, project, "settings/audit.html")


def _log(request: Visit, project: Project | None, template: str) -> HttpResponse:
    form, entries = AuditFilterForm(request.GET), audit.entries(project)
    entries = form.narrow(entries) if form.is_valid() else entries.none()
    page = Paginator(entries, ENTRIES_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, template, {"project": project, "form": form, "page": page})
