"""Adjudication."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from msgspec import to_builtins

from analytics import adjudication
from analytics.apps import CONSENSUS_JOB
from analytics.views.selections import in_order
from annotation.models import Gold, Project
from annotation.services import browsing, gold, jobs
from annotation.views.guards import Visit, for_leads
from annotation.views.workbench import editor_context

REVIEWS_PER_PAGE = 20
_HIDE_NAMES = "hide_names"


@for_leads
def queue(request: Visit, project: Project) -> HttpResponse:
    if request.method == "POST":
        adjudication.request_consensus(project)
        return redirect(request.path)
    page = Paginator(adjudication.waiting(project), REVIEWS_PER_PAGE).get_page(request.GET.get("page"))
    decided = dict(Gold.objects.filter(review__project=project).values_list("by_hand").annotate(Count("review")))
    flagged = list(gold.flagged(project).order_by("-by_hand", "review").values_list("review", flat=True))
    context = {
        "project": project,
        "page": page,
        "reviews": in_order(project, list(page)),
        "by_hand": decided.get(True, 0),
        "by_consensus": decided.get(False, 0),
        "flagged": in_order(project, flagged[:REVIEWS_PER_PAGE]),
        "flagged_count": len(flagged),
        "status": jobs.status(project, CONSENSUS_JOB),
    }
    return render(request, "gold/queue.html", context)


@for_leads
def next_case(request: Visit, project: Project, review_id: int | None = None) -> HttpResponse:
    review = adjudication.next_review(project, after=project.reviews.filter(id=review_id or 0).first())
    return redirect("adjudicate", project.slug, review.id) if review else redirect("adjudication", project.slug)


@ensure_csrf_cookie
@for_leads
def adjudicate(request: Visit, project: Project, review_id: int) -> HttpResponse:
    review = get_object_or_404(project.reviews, id=review_id)
    if "names" in request.GET:
        request.session[_HIDE_NAMES] = request.GET["names"] == "hide"
    hide_names = request.session.get(_HIDE_NAMES, False)
    browsing.record_exposure(request.user, [review])
    case = to_builtins(adjudication.case(project, review, hide_names=hide_names))
    if "afresh" in request.GET:
        case["gold"] = None
    case["addresses"] = {
        name: reverse(name, args=[project.slug, review.id]) for name in ("api-gold", "adjudicate-after")
    }
    context = editor_context(project) | {
        "review": review,
        "case": case,
        "hide_names": hide_names,
        "is_flagged": gold.flagged(project).filter(review=review).exists(),
    }
    return render(request, "gold/adjudicate.html", context)
