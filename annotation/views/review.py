"""One review, for leads: its readings side by side, their history, its gold and its sentences."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.models import Gold, Project
from annotation.sentences import as_lines
from annotation.services import browsing, gold, mending, readings
from annotation.services.codebook import Codebook
from annotation.views.guards import Visit, errors_shown, for_leads, posted_number
from annotation.views.marked_text import show_opinions, side_by_side


@for_leads
def detail(request: Visit, project: Project, review_id: int) -> HttpResponse:
    review = get_object_or_404(project.reviews, id=review_id)
    browsing.record_exposure(request.user, [review])
    context = {
        "project": project,
        "review": review,
        "aligned": side_by_side(project, [review])[0],
        "readings": review.readings.filter(version__gt=0).select_related("annotator").order_by("annotator", "id"),
        "gold": Gold.objects.filter(review=review).first(),
        "gold_is_flagged": gold.flagged(project).filter(review=review).exists(),
    }
    return render(request, "reviews/detail.html", context)


@require_POST
@for_leads
def change_gold(request: Visit, project: Project, review_id: int) -> HttpResponse:
    review = get_object_or_404(project.reviews, id=review_id)
    with errors_shown(request):
        gold.copy_reading(
            project, request.user, review, posted_number(request, "reading") if "reading" in request.POST else None
        )
    return redirect("review", project.slug, review.id)


@for_leads
def sentences(request: Visit, project: Project, review_id: int) -> HttpResponse:
    review = get_object_or_404(project.reviews, id=review_id)
    lines = request.POST.get("lines", as_lines(review.text, review.sentences))
    if request.method == "POST":
        with errors_shown(request):
            mending.mend_sentences(project, review.id, lines)
            messages.success(request, _("Saved."))
            return redirect(request.path)  # Not to the review's page, which would show its ratings.
    return render(request, "reviews/sentences.html", {"project": project, "review": review, "lines": lines})


@for_leads
def reading_history(request: Visit, project: Project, reading_id: int) -> HttpResponse:
    reading = get_object_or_404(project.readings.select_related("review", "annotator"), id=reading_id)
    if request.method == "POST":
        with errors_shown(request):
            readings.restore(project, request.user, reading.id, posted_number(request, "version"))
            messages.success(request, _("Restored, as a new version."))
        return redirect(request.path)
    browsing.record_exposure(request.user, [reading.review])
    codebook = Codebook(project)
    versions = [reading, *reading.history.select_related("replaced_by").order_by("-version")]
    rows = [(version, show_opinions(reading.review, codebook.unpack(version.opinions))) for version in versions]
    return render(request, "reviews/history.html", {"project": project, "reading": reading, "rows": rows})
