"""A project's reviews, for its leads."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from msgspec.structs import asdict
from rest_framework.request import Request
from rest_framework.response import Response

from annotation import database
from annotation.api.base import Listing, ProjectView, refuse_unknown
from annotation.api.responses import parse_body
from annotation.api.schema import form_parameters
from annotation.forms.errors import require_valid
from annotation.forms.reviews import ReviewFilterForm
from annotation.models import Project, Review
from annotation.records import ReviewRecord, Section, Span
from annotation.services import browsing, loading, mending, rounds


class ReviewRow(Struct):
    number: Annotated[int, Meta(description="As in addresses.")]
    id: Annotated[str, Meta(description="As imported.")]
    text: str
    language: str
    meta: dict[str, Any]
    sections: list[Section]
    sentences: list[Span]
    readers: Annotated[int, Meta(description="How many readings count.")]


class WholeReview(ReviewRecord, kw_only=True):
    """A line of JSON Lines, with the review's number."""

    number: int


class Sentences(Struct, forbid_unknown_fields=True):
    lines: Annotated[str, Meta(description="The review's text with one sentence on each line.")]


class NewRound(Struct, forbid_unknown_fields=True):
    prefilled: Annotated[bool, Meta(description="Whether each person starts from their earlier answer.")] = True


class SentBack(Struct):
    readings: int


def _chosen(request: Request) -> browsing.ReviewFilter:
    form = ReviewFilterForm(request.query_params)
    require_valid(form)
    return form.chosen()


def _rows(project: Project, reviews: Sequence[Review]) -> list[ReviewRow]:
    readers = browsing.count_readers(reviews)
    return [
        ReviewRow(
            number=review.id,
            id=review.external_id,
            text=review.text,
            language=review.language or project.language,
            meta=review.meta,
            sections=review.sections,
            sentences=review.sentences,
            readers=readers[review.id],
        )
        for review in reviews
    ]


@extend_schema(responses=ReviewRow, parameters=form_parameters(ReviewFilterForm))
class ReviewList(Listing, ProjectView):
    """Reviews in import order, without any rating. With two raters, the widest gap between them comes first."""

    queryset = Review.objects.none()
    other_parameters = list(ReviewFilterForm.base_fields)

    def get_queryset(self) -> QuerySet[Review]:
        return browsing.find_reviews(self.project, _chosen(self.request))

    def show(self, rows: Sequence[Review]) -> Sequence[ReviewRow]:
        if rows and hasattr(rows[0], "first"):
            browsing.record_exposure(self.user, rows)
        return _rows(self.project, rows)


class ReviewDetail(ProjectView):
    @extend_schema(responses=WholeReview)
    def get(self, request: Request, review_number: int) -> Response:
        """A review with the writer's rating, the readings that count and its gold. You are then assisted on it."""
        review = get_object_or_404(self.project.reviews, id=review_number)
        browsing.record_exposure(self.user, [review])
        with database.snapshot():
            only = self.project.reviews.filter(id=review.id)
            [record] = loading.load_records(self.project, self.project.readings.filter(counts=True), only)
        return Response(WholeReview(number=review.id, **asdict(record)))


class ReviewSentences(ProjectView):
    @extend_schema(request=Sentences, responses=ReviewRow)
    def put(self, request: Request, review_number: int) -> Response:
        """Mend where the review's sentences part. No span moves."""
        review = get_object_or_404(self.project.reviews, id=review_number)
        mending.mend_sentences(self.project, review.id, parse_body(request, Sentences).lines)
        review.refresh_from_db()
        return Response(_rows(self.project, [review])[0])


class SendBack(ProjectView):
    @extend_schema(request=NewRound, responses=SentBack, parameters=form_parameters(ReviewFilterForm))
    def post(self, request: Request) -> Response:
        """Start a new round of the readings of the reviews that these filters give."""
        refuse_unknown(request.query_params, ReviewFilterForm.base_fields)
        chosen, wanted = _chosen(request), parse_body(request, NewRound)
        reviews = browsing.find_reviews(self.project, chosen)
        return Response(
            SentBack(rounds.send_back(self.project, reviews, only=chosen.people, prefilled=wanted.prefilled))
        )
