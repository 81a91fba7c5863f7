"""The annotator's calls. Everything that an annotator is sent about a review is built here, from a list of what is allowed."""

from typing import Any

from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.responses import parse_body
from annotation.models import Project, Reading
from annotation.services import queue, readings
from annotation.services.access import project_for, signed_in
from annotation.services.codebook import Codebook


@api_view(["POST"])
def next_review(request: Request, slug: str) -> Response:
    user = signed_in(request.user)
    project = project_for(user, slug)
    reading = queue.next_reading(project, user)
    return Response(status=204) if reading is None else Response(_assignment(project, reading))


@api_view(["GET", "PUT"])
def own_reading(request: Request, slug: str, key: str) -> Response:
    user = signed_in(request.user)
    project = project_for(user, slug)
    if request.method == "GET":
        return Response(_assignment(project, readings.find_own(project, user, key)))
    try:
        reading = readings.save_reading(project, user, key, parse_body(request, readings.Change))
    except readings.StaleReadingError as error:
        return Response(
            {"detail": str(error), "field": "version", "reading": _answer(project, error.reading)}, status=409
        )
    return Response({"version": reading.version, "state": reading.state})


def _assignment(project: Project, reading: Reading) -> dict[str, Any]:
    review = reading.review
    return {
        "key": reading.key,
        "text": review.text,
        "language": review.language or project.language,
        "sentences": review.sentences,
        "sections": review.sections,
        "meta": {key: review.meta[key] for key in project.shown_meta if key in review.meta},
        "reading": _answer(project, reading),
    }


def _answer(project: Project, reading: Reading) -> dict[str, Any]:
    return {
        "version": reading.version,
        "state": reading.state,
        "rating": reading.rating,
        "opinions": reading.opinions and Codebook(project).unpack(reading.opinions),
        "seconds": reading.seconds,
        "note": reading.note,
    }
