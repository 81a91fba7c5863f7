"""The dashboard and its API call. Both read what a worker stored."""

from datetime import timedelta
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from analytics import storage
from analytics.apps import AGREEMENT_JOB
from analytics.models import StoredReport
from annotation.database import snapshot
from annotation.models import Project
from annotation.records import WRITER
from annotation.services import accounts, jobs
from annotation.services.access import leads, project_for, signed_in
from annotation.services.progress import project_progress
from annotation.views.guards import Visit, for_members

ROWS_PER_PAGE = 12


@for_members
def dashboard(request: Visit, project: Project) -> HttpResponse:
    if not leads(project):
        return redirect("annotate", project.slug)
    with snapshot():
        report = StoredReport.objects.filter(project=project).first()
        status = jobs.status(project, AGREEMENT_JOB)
        age = (timezone.now() - report.computed_at) // timedelta(minutes=1) if report else 0
        stamp = f"{report and report.revision}-{project.revision}-{status.state}-{age}"
        if request.GET.get("seen") == stamp:
            return HttpResponse(status=204)  # htmx leaves the page as it is.
        typed = request.GET.get("rater", "").replace("\0", "").strip()
        rater = typed if typed in ("", WRITER) else str(accounts.find_user(typed) or typed)
        context: dict[str, Any] = {
            "project": project,
            "report": report,
            "status": status,
            "stamp": stamp,
            "rater": rater,
            "progress": project_progress(project),
            "needs_categories": project.marks_opinions and not project.categories.filter(retired=False).exists(),
            "has_members": project.memberships.exclude(user=request.user).exists(),
            **{table.replace(".", "_"): _page(request, project, table, rater) for table in storage.TABLES},
        }
    return render(
        request, "dashboard/report.html" if request.headers.get("HX-Request") else "dashboard/page.html", context
    )


def _page(request: Visit, project: Project, table: str, rater: str) -> Page:
    rows = storage.table_rows(project, table, rater)
    paginator = Paginator(rows, ROWS_PER_PAGE if rows.count() > storage.SHORT_TABLE else storage.SHORT_TABLE)
    page = paginator.get_page(request.GET.get(table))
    page.object_list = list(page.object_list)  # Read inside the snapshot.
    return page


@api_view(["GET"])
def agreement(request: Request, slug: str) -> Response:
    report = storage.whole_report(project_for(signed_in(request.user), slug, lead=True))
    if report is None:
        return Response({"detail": _("No report has been computed yet. Ask again shortly."), "field": None}, status=202)
    return Response(report)
