"""The papers' tables, as a worker stored them."""

import io
from typing import Any

from django.core.paginator import Paginator
from django.http import FileResponse, Http404, HttpResponse

from analytics.display import pages
from analytics.display.blocks import Table, View
from annotation.models import Project
from annotation.views.guards import Visit, for_leads
from models_ml import catalogue
from models_ml.display.blocks import blocks_of
from models_ml.services import settings
from models_ml.views.parts import live

ROWS_PER_PAGE = 20
_FIRST_MODEL = {"ratings": catalogue.RATING, "opinions": catalogue.TARGETS}


@for_leads
def tables(request: Visit, project: Project, page: str) -> HttpResponse:
    if page not in _FIRST_MODEL:
        raise Http404

    def content() -> dict[str, Any]:
        report = settings.stored_tables(project)
        return {
            "task": page,
            "blocks": _laid_out(request, page, report) if report else [],
            "download_route": "model-download",
            "problem": settings.state_of(project).problems.get(_FIRST_MODEL[page]),
            "answers": settings.as_seen(project)["seen_answers"],
        }

    return live(request, project, "models/tables.html", content, "models/tables_page.html")


@for_leads
def download(request: Visit, project: Project, name: str) -> FileResponse:
    if not (report := settings.stored_tables(project)):
        raise Http404
    blocks = [block for page in _FIRST_MODEL for block in blocks_of(page, report)]
    make = dict(pages.files(View(report, {}), blocks)).get(name)
    if not (content := make and make()):
        raise Http404
    return FileResponse(io.BytesIO(content), as_attachment=True, filename=f"{project.slug}-{name}")


def _laid_out(request: Visit, page: str, report: dict[str, Any]) -> list[dict[str, Any]]:
    laid_out = []
    for block in blocks_of(page, report):
        every_row = block.all_rows(report) if isinstance(block, Table) else []
        rows = Paginator(every_row, ROWS_PER_PAGE).get_page(request.GET.get(block.name))
        if parts := pages.laid_out(block, View(report, {}), list(rows)):
            laid_out.append(parts | {"pager": rows if rows.has_other_pages() else None})
    return laid_out
