"""Snapshots, and the report as files."""

import io
import zipfile

from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from analytics import storage
from analytics.apps import SNAPSHOT_JOB
from analytics.display import document, pages
from analytics.display.blocks import Report, View
from analytics.display.heat import heat_of
from analytics.models import SnapshotReport, StoredReport
from analytics.views.dashboard import heat_blocks
from annotation.database import snapshot
from annotation.models import Project, Snapshot
from annotation.services import audit, jobs, snapshots
from annotation.views.guards import Visit, errors_shown, for_leads


@for_leads
def report_page(request: Visit, project: Project) -> HttpResponse:
    if request.method == "POST":
        with errors_shown(request):
            snapshots.freeze(project, request.POST.get("name", ""))
        return redirect(request.path)
    stored = StoredReport.objects.filter(project=project).defer("heat").first()
    frozen = list(project.snapshots.order_by("-id").values("id", "name", "digest", "created_at", "report"))
    context = {
        "project": project,
        "pages": pages.pages_of(vars(project)),
        "report": stored.summary if stored else None,
        "snapshots": frozen,
        "waiting": any(each["report"] is None for each in frozen),
        "status": jobs.status(project, SNAPSHOT_JOB),
    }
    return render(request, "dashboard/taking_away.html", context)


@for_leads
def download(request: Visit, project: Project, name: str, snapshot_id: int | None = None) -> FileResponse:
    frozen: Snapshot | None = None
    lengths: dict[str, int] = {}
    if snapshot_id is None:
        report, heat, lengths = _stored_for(project, name)
    else:
        frozen = get_object_or_404(project.snapshots.defer("gzipped_jsonl"), id=snapshot_id)
        report = get_object_or_404(SnapshotReport, snapshot=frozen).body
        heat = heat_of(report)
    content: bytes | None
    if name == "report.html":
        content = document.html_report(View(report, heat), lengths)
    elif name == "report.zip":
        with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for file_name, file in document.every_file(report):
                archive.writestr(file_name, file)
        content = packed.getvalue()
    else:
        make = dict(pages.files(View(report, heat, blocks=heat_blocks(request)))).get(name)
        content = make() if make else None
    if content is None:
        raise Http404
    audit.record(audit.Action.EXPORTED, project, file=name, **{"snapshot": frozen.name} if frozen else {})
    return FileResponse(
        io.BytesIO(content), as_attachment=True, filename=f"{snapshots.file_stem(project, frozen)}-{name}"
    )


def _stored_for(project: Project, name: str) -> tuple[Report, Report, dict[str, int]]:
    """The report with only the rows that this file shows, its heat, and the lengths of tables that are cut short."""
    stem = name.rpartition(".")[0]
    lengths: dict[str, int] = {}
    wanted = {pages.long_table(block) for page in pages.PAGES.values() for block in page.blocks if block.name == stem}

    def rows_of(table: str) -> list[Report]:
        if name == "report.html":
            lengths[table] = (rows := storage.table_rows(stored, table)).count()
            return list(rows[: storage.SHORT_TABLE])
        return storage.all_rows(stored, table) if name == "report.zip" or table in wanted else []

    with snapshot():
        stored = get_object_or_404(StoredReport, project=project)
        return storage.with_rows(stored, project, rows_of), stored.heat, lengths
