"""A model's errors, and the readings that it disputes."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render

from annotation.models import Project, Review
from annotation.views.guards import Visit, for_leads
from annotation.views.marked_text import pieces
from models_ml import catalogue
from models_ml.services import mistakes
from models_ml.views.parts import chosen_model

MISTAKES_PER_PAGE = 20
LONGEST_PASSAGE = 600


@for_leads
def mistake_list(request: Visit, project: Project, kind: str) -> HttpResponse:
    chosen, present = chosen_model(request, project, catalogue.TRAINED if kind == "errors" else catalogue.CLASSIFIERS)
    found = mistakes.stored(project, chosen, kind)
    page = Paginator(found["surest"], MISTAKES_PER_PAGE).get_page(request.GET.get("page"))
    rows = [_shown(*row) for row in mistakes.reveal(project, request.user, list(page))]
    context = {"project": project, "kind": kind, "chosen": chosen, "present": present, "count": found["count"]}
    return render(request, "models/mistakes.html", context | {"page": page, "rows": rows})


def _shown(mistake: dict[str, Any], review: Review) -> dict[str, Any]:
    def in_words(side: str | list[Any]) -> list[str]:
        return (
            [side]
            if isinstance(side, str)
            else [each if isinstance(each, str) else review.text[slice(*each)] for each in side]
        )

    sides = [side for side in (mistake["labelled"], mistake["guessed"]) if isinstance(side, list)]
    marks = [mark for mark in [mistake["target"], *(each for side in sides for each in side)] if isinstance(mark, list)]
    start, end = mistake["passage"]
    shown_end = min(end, max([start + LONGEST_PASSAGE, *(mark[1] for mark in marks)]))
    return mistake | {
        "review": review,
        "pieces": pieces(review.text, (start, shown_end), [(mark[0], mark[1]) for mark in marks]),
        "is_cut": shown_end < end,
        "confidence": min(mistake["confidence"], 0.99),  # Rounding must not make it certain.
        "is_set": bool(sides),
        "labelled": in_words(mistake["labelled"]),
        "guessed": in_words(mistake["guessed"]),
    }
