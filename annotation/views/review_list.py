"""The list of reviews, for leads."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.forms.reviews import ReviewFilterForm
from annotation.models import Project
from annotation.paging import LazyCountPaginator
from annotation.services import browsing, rounds
from annotation.views.guards import Visit, for_leads

REVIEWS_PER_PAGE = 25


@for_leads
def review_list(request: Visit, project: Project) -> HttpResponse:
    form = ReviewFilterForm(request.GET)
    chosen = form.chosen()
    paginator = LazyCountPaginator(browsing.find_reviews(project, chosen), REVIEWS_PER_PAGE)
    page = paginator.get_page(request.GET.get("page"))
    reviews = list(page)
    compared = bool(reviews) and hasattr(reviews[0], "first")
    if compared:
        browsing.record_exposure(request.user, reviews)
    readers = browsing.count_readers(reviews)
    rows = [(review, readers[review.id]) for review in reviews]
    context = {"project": project, "form": form, "chosen": chosen, "page": page, "rows": rows, "compared": compared}
    return render(request, "reviews/list.html", context)


@require_POST
@for_leads
def send_back(request: Visit, project: Project) -> HttpResponse:
    """Start a new round on the reviews that the list's filter, in the query string, shows."""
    form = ReviewFilterForm(request.GET)
    if form.is_valid():
        chosen = form.chosen()
        reviews = browsing.find_reviews(project, chosen)
        sent = rounds.send_back(project, reviews, only=chosen.people, prefilled="prefilled" in request.POST)
        messages.success(request, _("Readings sent back to their annotators: %(count)s.") % {"count": sent})
    return redirect(f"{reverse('reviews', args=[project.slug])}?{request.GET.urlencode()}")
