from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie

from annotation.models import Project
from annotation.services import history, progress
from annotation.shortcuts import polarity_keys
from annotation.views.guards import Visit, for_members

READINGS_PER_PAGE = 25


@ensure_csrf_cookie
@for_members
def annotate(request: Visit, project: Project) -> HttpResponse:
    """The page holds the project's settings only. Its script asks the API for reviews."""
    context = editor_context(project)
    context["settings"] |= {
        "api": reverse("api-next", args=[project.slug]).removesuffix("next/"),
        "storagePrefix": f"readerly:{request.user.id}:{project.id}:",
        "progress": progress.own_progress(project, request.user),
        "recent": history.recent_keys(project, request.user),
    }
    context["new_replies"] = project.readings.filter(annotator=request.user, reply_is_new=True).count()
    return render(request, "workbench/page.html", context)


def editor_context(project: Project) -> dict[str, Any]:
    """What workbench/frame.html needs."""
    guidelines = project.guidelines.latest()
    settings = {
        "signIn": reverse("sign-in"),
        "edition": project.edition,
        "guidelines": guidelines.version,
        "scale": list(project.scale.points) if project.rates else None,
        "marksOpinions": project.marks_opinions,
        "marksTerms": project.marks_terms,
        "categories": list(project.categories.filter(retired=False).values("name", "description", "key")),
        "polarities": [{"name": name, "key": key} for name, key in polarity_keys(project.polarities).items()],
        "requires": [part for part in ("target", "category", "polarity") if getattr(project, f"requires_{part}")],
    }
    return {"project": project, "settings": settings, "guidelines": guidelines}


@for_members
def own_readings(request: Visit, project: Project) -> HttpResponse:
    page = Paginator(history.own_readings(project, request.user), READINGS_PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "project": project,
        "page": page,
        "readings": history.show_to_annotator(list(page)),
        "progress": progress.own_progress(project, request.user),
        "work": next(iter(progress.work_by_person(project, only=request.user)), None),
    }
    return render(request, "workbench/own_readings.html", context)
