"""The reviews behind the dashboard's numbers, for leads."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from annotation.forms.reviews import ReviewFilterForm
from annotation.models import Gold, Project, Reading
from annotation.records import GOLD
from annotation.services import browsing
from annotation.services.codebook import Codebook
from annotation.views.guards import Visit, for_leads
from annotation.views.marked_text import pieces, show_opinions

REVIEWS_PER_PAGE = 25


@for_leads
def review_list(request: Visit, project: Project) -> HttpResponse:
    form = ReviewFilterForm(request.GET)
    chosen = form.chosen()
    page = Paginator(browsing.find_reviews(project, chosen), REVIEWS_PER_PAGE).get_page(request.GET.get("page"))
    reviews = list(page)
    compared = bool(reviews) and hasattr(reviews[0], "first")
    if compared:
        browsing.record_exposure(request.user, reviews)
    read = list(Reading.objects.filter(review__in=reviews, counts=True).values_list("review", flat=True))
    rows = [(review, read.count(review.id)) for review in reviews]
    context = {"project": project, "form": form, "chosen": chosen, "page": page, "rows": rows, "compared": compared}
    return render(request, "reviews/list.html", context)


@for_leads
def review_detail(request: Visit, project: Project, review_id: int) -> HttpResponse:
    review = get_object_or_404(project.reviews, id=review_id)
    browsing.record_exposure(request.user, [review])
    codebook = Codebook(project)
    readings = list(review.readings.filter(version__gt=0).select_related("annotator").order_by("annotator", "id"))
    gold = Gold.objects.filter(review=review).first()
    answers = [(reading.annotator.username, reading.opinions) for reading in readings if reading.counts]
    marked = [
        (name, codebook.unpack(packed) or []) for name, packed in answers + ([(GOLD, gold.opinions)] if gold else [])
    ]
    targets = [opinion.target for _, opinions in marked for opinion in opinions if opinion.target]
    shown = [(name, opinion) for name, opinions in marked for opinion in show_opinions(review, opinions)]
    sentences = [
        (pieces(review.text, span, targets), [(name, opinion) for name, opinion in shown if opinion.sentence == index])
        for index, span in enumerate(review.sentences)
    ]
    context = {
        "project": project,
        "review": review,
        "readings": readings,
        "gold": gold,
        "sentences": sentences,
        "of_whole_review": [(name, opinion) for name, opinion in shown if opinion.sentence is None],
    }
    return render(request, "reviews/detail.html", context)
