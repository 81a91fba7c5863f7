"""Running a team: progress, hours, pausing, and the notes and skips to answer."""

import io

from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from annotation.formats.cells import defuse
from annotation.formats.table_writer import write_csv
from annotation.models import Project
from annotation.services import audit, history, progress, projects
from annotation.views.guards import Visit, for_leads, posted_number

ROWS_PER_PAGE = 25


@for_leads
def progress_page(request: Visit, project: Project) -> HttpResponse:
    so_far = progress.project_progress(project)
    context = {
        "project": project,
        "progress": so_far,
        "forecast": progress.forecast(project, so_far),
        "page": Paginator(progress.work_by_person(project), ROWS_PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "team/progress.html", context)


@for_leads
def hours(request: Visit, project: Project) -> FileResponse:
    rows = [
        [
            *(defuse(work.name), work.study, work.other, work.skipped, round(work.hours, 3)),
            work.seconds_each and round(work.seconds_each, 1),
            work.last_submit and work.last_submit.isoformat(timespec="seconds"),
        ]
        for work in progress.work_by_person(project)
    ]
    header = ["annotator", "study_readings", "other_readings", "skipped", "hours", "mean_seconds", "last_submit"]
    write_csv(file := io.BytesIO(), header, rows)
    file.seek(0)
    audit.record(audit.Action.EXPORTED, project, file="hours.csv")
    return FileResponse(file, as_attachment=True, filename=f"{project.slug}-hours.csv")


@require_POST
@for_leads
def pause(request: Visit, project: Project) -> HttpResponse:
    projects.set_paused(project, request.POST.get("action") == "pause")
    return redirect("progress", project.slug)


@for_leads
def notes(request: Visit, project: Project) -> HttpResponse:
    if request.method == "POST":
        history.answer_note(project, posted_number(request, "reading"), request.POST.get("reply", "")[:2000])
        return redirect(request.get_full_path())
    answered = "answered" in request.GET
    page = Paginator(history.notes(project, answered=answered), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "team/notes.html", {"project": project, "page": page, "answered": answered})
