"""The annotator's calls. All that an annotator is sent about a review is built here, by naming what is allowed."""

from typing import Any

from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.annotating_schema import Assignment, NextAssignment, SavedReading
from annotation.api.responses import parse_body
from annotation.models import Project, Reading
from annotation.services import calibration, queue, readings, suggestions
from annotation.services.access import project_for, signed_in
from annotation.services.answers import Change
from annotation.services.codebook import Codebook


class NextOptions(Struct):
    upcoming: bool = False


@extend_schema(request=NextOptions, responses={200: NextAssignment, 204: None})
@api_view(["POST"])
def next_review(request: Request, slug: str) -> Response:
    """The review to read, which stays the same until it is submitted or skipped. 204 when nothing is left."""
    user = signed_in(request.user)
    project = project_for(user, slug)
    options = parse_body(request, NextOptions) if "json" in request.content_type else NextOptions()
    wants_upcoming = options.upcoming or request.query_params.get("upcoming") in ("1", "true")
    given = [_assignment(project, reading) for reading in queue.next_readings(project, user, 1 + wants_upcoming)]
    if not given:
        return Response(status=204)
    return Response(given[0] | ({"upcoming": given[1] if given[1:] else None} if wants_upcoming else {}))


@extend_schema(methods=["GET"], responses=Assignment)
@extend_schema(methods=["PUT"], request=Change, responses=SavedReading)
@api_view(["GET", "PUT"])
def own_reading(request: Request, slug: str, key: str) -> Response:
    """Your reading of a review. Saving the same again changes nothing, and a stale `version` is a 409."""
    user = signed_in(request.user)
    project = project_for(user, slug)
    if request.method == "GET":
        reading = readings.find_own(project, user, key)
        return Response(_assignment(project, reading) | _feedback(project, reading))
    try:
        reading = readings.save_reading(project, user, key, parse_body(request, Change))
    except readings.StaleReadingError as error:
        return Response(
            {"detail": str(error), "field": "version", "reading": _answer(project, error.reading)}, status=409
        )
    return Response({"version": reading.version, "state": reading.state} | _feedback(project, reading))


def _feedback(project: Project, reading: Reading) -> dict[str, Any]:
    gold = calibration.feedback(project, reading)
    return {"gold": gold} if gold else {}


def _assignment(project: Project, reading: Reading) -> dict[str, Any]:
    review, suggestion = reading.review, suggestions.shown_with(project, reading)
    return {
        "key": reading.key,
        "text": review.text,
        "language": review.language or project.language,
        "sentences": review.sentences,
        "split": len(review.earlier_splits),
        "edition": project.edition,
        "practice": reading.kind == Reading.Kind.PRACTICE,  # Checks and repeats look like any other.
        "sections": review.sections,
        "meta": {key: review.meta[key] for key in project.shown_meta if key in review.meta},
        "reading": _answer(project, reading),
    } | ({"suggestion": suggestion} if suggestion else {})


def _answer(project: Project, reading: Reading) -> dict[str, Any]:
    return {
        "version": reading.version,
        "state": reading.state,
        "rating": reading.rating,
        "opinions": reading.opinions and Codebook(project).unpack(reading.opinions),
        "seconds": reading.seconds,
        "note": reading.note,
    }
