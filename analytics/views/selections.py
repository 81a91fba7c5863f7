"""The reviews behind a cell or a bar."""

from collections.abc import Sequence

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from analytics.display.charts import STAGES
from analytics.selected import Selected
from annotation.models import Project, Review
from annotation.services import browsing
from annotation.views.guards import Visit, for_leads
from annotation.views.marked_text import side_by_side

REVIEWS_PER_PAGE = 10

_TITLES = {
    "readers": _("Reviews that a reader rated"),
    "writer": _("Reviews that the writer rated"),
    "rating": _("Reviews that two readers rated"),
    "mismatched": _("The writer against the readers, widest gap first"),
    "funnel": _("Reviews whose opinions part at"),
    "category": _("Targets given the categories"),
    "polarity": _("Targets given the polarities"),
    "boundary": _("Targets that differ by"),
    "calibration": _("Reviews compared"),
}


@for_leads
def figure(request: Visit, project: Project) -> HttpResponse:
    key = request.GET.get("figure", "")
    kind, *parts = key.split("|")
    page = Paginator(Selected(project, key), REVIEWS_PER_PAGE).get_page(request.GET.get("page"))
    reviews = in_order(project, list(page))
    browsing.record_exposure(request.user, reviews)
    words = [str(STAGES.get(part, part)) if kind == "funnel" else part.replace("_class", " classes") for part in parts]
    context = {
        "project": project,
        "title": _TITLES.get(kind, _("Reviews with")),
        "parts": words,
        "page": page,
        "reviews": side_by_side(project, reviews),
    }
    return render(request, "dashboard/selection.html", context)


def in_order(project: Project, numbers: Sequence[int]) -> list[Review]:
    """Those of these reviews that are still there."""
    found = project.reviews.in_bulk(numbers)
    return [found[number] for number in numbers if number in found]
