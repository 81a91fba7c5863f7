"""Uploading files, correcting their preview, importing them and undoing that."""

import io
from typing import Any

import msgspec
from django.conf import settings
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotation.errors import Fault
from annotation.formats.fault_list import write_faults
from annotation.formats.limits import MAX_FILE_BYTES
from annotation.forms.imports import FORMATS, ChoicesForm, UploadForm
from annotation.models import Import, Project
from annotation.services import import_undo, jobs, uploads
from annotation.services.import_options import ImportOptions, ImportSummary
from annotation.views.guards import Visit, errors_shown, for_leads

IMPORTS_SHOWN = 20
FAULTS_SHOWN = 10
_ACTIONS = {"stop": uploads.stop, "discard": uploads.discard, "undo": import_undo.undo}


@for_leads
def upload(request: Visit, project: Project) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        with errors_shown(form):
            queued = uploads.queue_upload(project, request.user, form.cleaned_data["uploads"], {}, preview=True)
            return redirect("upload", project.slug, queued.id)
    imports = list(project.imports.defer("faults").select_related("uploaded_by").order_by("-id")[:IMPORTS_SHOWN])
    context = {
        "project": project,
        "form": form,
        "imports": imports,
        "busy": any(log.is_busy for log in imports),
        "most_bytes": MAX_FILE_BYTES,
        "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
    }
    return render(request, "data/imports.html" if request.headers.get("HX-Request") else "data/upload.html", context)


@for_leads
def detail(request: Visit, project: Project, import_id: int) -> HttpResponse:
    log = get_object_or_404(project.imports.defer("faults"), id=import_id)
    is_fragment = bool(request.headers.get("HX-Request"))
    action, form = request.POST.get("action"), None
    if action in _ACTIONS:
        with errors_shown(request):
            _ACTIONS[action](log)
        return redirect(request.path) if log.id else redirect("import", project.slug)
    if action and log.is_open:
        sent = ChoicesForm(request.POST, uploads.options_of(log), _summary(log))
        if action != "reset" and not sent.is_valid():
            form = sent
        else:
            with errors_shown(request):
                _choose(log, ImportOptions() if action == "reset" else sent.options(), starts=action == "import")
            if not is_fragment:
                return redirect(request.path)
    context = _context(project, log, form)
    if is_fragment and log.is_busy and not form:
        # The rest stays as it is, with whatever is being typed or clicked in it, until the worker has finished.
        response = render(request, "data/import_progress.html", context)
        response["HX-Retarget"] = "#import-progress"
        return response
    return render(request, "data/import_body.html" if is_fragment else "data/import.html", context)


@for_leads
def faults(request: Visit, project: Project, import_id: int) -> FileResponse:
    output = io.BytesIO()
    write_faults(_faults(get_object_or_404(project.imports, id=import_id)), output)
    output.seek(0)
    return FileResponse(output, as_attachment=True, filename="faulty-rows.csv")


def _choose(log: Import, options: ImportOptions, *, starts: bool) -> None:
    if starts:
        uploads.start(log, msgspec.to_builtins(options))
    elif options != uploads.options_of(log):
        uploads.preview(log, msgspec.to_builtins(options))


def _summary(log: Import) -> ImportSummary:
    return uploads.summary_of(log) or ImportSummary(log.project.slug)


def _faults(log: Import, most: int | None = None) -> list[Fault]:
    return msgspec.convert(log.faults[:most], list[Fault])


def _counts(summary: ImportSummary) -> list[tuple[str, int, bool]]:
    """Each with whether it is shown when it is 0."""
    return [
        (_("Readings"), summary.readings, True),
        (_("Opinions"), summary.opinions, False),
        (_("Gold"), summary.gold, False),
        (_("Reviews already there"), summary.known_reviews, False),
        (_("Readings already there"), summary.known_readings, False),
        (_("Existing ones added to"), summary.amended, False),
        (_("Empty rows"), summary.empty, True),
        (_("Duplicate rows"), summary.duplicates, True),
        (_("Same text, kept"), summary.same_text, False),
        (_("Faulty rows"), summary.faulty, True),
        (_("Not in the sample"), summary.not_sampled, False),
    ]


def _context(project: Project, log: Import, form: ChoicesForm | None) -> dict[str, Any]:
    summary, options = _summary(log), uploads.options_of(log)
    formats = set(summary.layout.formats)
    listed = _faults(log, FAULTS_SHOWN) if summary.faulty and not log.is_busy else []
    is_editable = log.is_open and (log.summary is not None or not log.is_busy)
    return {
        "project": project,
        "log": log,
        "summary": summary,
        "form": (form or ChoicesForm(None, options, summary)) if is_editable else None,
        "counts": _counts(summary),
        "files": [(file, FORMATS.get(file.format, file.format.upper())) for file in summary.layout.files],
        "more_files": summary.layout.file_count - len(summary.layout.files),
        "has_header": bool(formats & {"csv", "tsv", "xlsx", "ods"}),
        "is_text": not formats or not formats <= {"xlsx", "ods"},
        "hides_unread": bool(formats & {"doccano", "brat"}),
        "faults": listed,
        "problem": "" if listed and log.error.startswith(str(listed[0])) else log.error,
        "needs_skipping": summary.faulty and not options.skip_faulty,
        "adds_nothing": not (summary.reviews or summary.readings or summary.gold or summary.amended),
        "obstacle": import_undo.obstacle(log) if log.state == Import.State.DONE else "",
        "status": jobs.status(project, "import"),
    }
