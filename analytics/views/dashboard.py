"""The dashboard's pages. They read what a worker stored."""

import math
from datetime import timedelta
from functools import partial
from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone

from analytics import storage
from analytics.apps import AGREEMENT_JOB
from analytics.display import pages
from analytics.display.blocks import Chart, View
from analytics.display.charts import RATERS_AT_ONCE
from analytics.display.svg import Query
from analytics.models import StoredReport
from annotation.database import snapshot
from annotation.models import Project
from annotation.names import WRITER
from annotation.services import accounts, categories, jobs
from annotation.services.access import leads
from annotation.services.progress import Progress, project_progress
from annotation.views.guards import Visit, for_leads, for_members

ROWS_PER_PAGE = 12


@for_members
def overview(request: Visit, project: Project) -> HttpResponse:
    return _show(request, project, pages.OVERVIEW) if leads(project) else redirect("annotate", project.slug)


@for_leads
def details(request: Visit, project: Project, page: str) -> HttpResponse:
    if page not in pages.PAGES:
        raise Http404
    return _show(request, project, pages.PAGES[page])


def heat_blocks(request: Visit) -> tuple[int, int]:
    down, across = (request.GET.get(name, "") for name in ("down", "across"))
    return int(down) if down.isdecimal() and len(down) < 5 else 0, int(across) if across.isdecimal() and len(
        across
    ) < 5 else 0


def _show(request: Visit, project: Project, page: pages.Page) -> HttpResponse:
    with snapshot():
        stored = StoredReport.objects.filter(project=project).defer("summary", "heat").first()
        status = jobs.status(project, AGREEMENT_JOB)
        age = (timezone.now() - stored.computed_at) // timedelta(minutes=1) if stored else 0
        stamp = f"{stored and stored.revision}-{project.revision}-{status.state}-{age}"
        if request.GET.get("seen") == stamp:
            return HttpResponse(status=204)  # htmx leaves the page as it is.
        typed = request.GET.get("rater", "").replace("\0", "").strip()
        rater = typed if typed in ("", WRITER) else str(accounts.find_user(typed) or typed)
        blocks = _blocks(request, project, page, stored, rater) if stored else []
        context: dict[str, Any] = {
            "project": project,
            "pages": pages.pages_of(vars(project)),
            "page": page,
            "stored": stored,
            "report": stored.summary if stored else None,
            "blocks": blocks,
            "can_filter": rater or any(parts.get("pager") for parts in blocks),
            "status": status,
            "stamp": stamp,
            "rater": rater,
        }
        if page is pages.OVERVIEW:
            context |= {
                "progress": _progress(project, stored),
                "needs_categories": categories.are_missing(project),
                "has_members": project.memberships.exclude(user=request.user).exists(),
            }
    return render(
        request, "dashboard/report.html" if request.headers.get("HX-Request") else "dashboard/page.html", context
    )


def _progress(project: Project, stored: StoredReport | None) -> Progress:
    """As of the report, like the other figures. A report from before the first import must not ask for one."""
    if stored and stored.progress and stored.progress["reviews"]:
        return Progress(**stored.progress)
    return project_progress(project)


def _blocks(
    request: Visit, project: Project, page: pages.Page, stored: StoredReport, rater: str
) -> list[dict[str, Any]]:
    heat = stored.heat if any(isinstance(block, Chart) and block.heat_task for block in page.blocks) else {}
    addresses = {name: reverse(name, args=[project.slug]) for name in ("figure", "reviews")}
    view = View(stored.summary, heat, partial(_link, addresses), heat_blocks(request))
    blocks = []
    for block in page.blocks:
        more: dict[str, Any] = {}
        if isinstance(block, Chart):
            parts = pages.laid_out(block, view)
            if block.heat_task and (raters := len(heat[block.heat_task]["raters"])) > RATERS_AT_ONCE:
                starts = (index * RATERS_AT_ONCE for index in range(math.ceil(raters / RATERS_AT_ONCE)))
                more = {
                    "stretches": [f"{start + 1}–{min(start + RATERS_AT_ONCE, raters)}" for start in starts],
                    "at": view.blocks,
                }
        elif table := pages.long_table(block):
            rows = _rows(request, stored, table, block.name, rater)
            parts, more = pages.laid_out(block, view, list(rows)), {"pager": rows if rows.has_other_pages() else None}
        else:
            parts = pages.laid_out(block, view, block.all_rows(stored.summary))
        if parts:
            blocks.append(parts | more)
    return blocks


def _rows(request: Visit, stored: StoredReport, table: str, name: str, rater: str) -> Page:
    rows = storage.table_rows(stored, table, rater)
    paginator = Paginator(rows, ROWS_PER_PAGE)
    if paginator.count <= storage.SHORT_TABLE:
        paginator.per_page = storage.SHORT_TABLE
    return paginator.get_page(request.GET.get(name))


def _link(addresses: dict[str, str], query: Query) -> str:
    return f"{addresses['figure' if 'figure' in query else 'reviews']}?{urlencode(query, doseq=True)}"
