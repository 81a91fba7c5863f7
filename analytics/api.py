"""The API's calls for agreement and gold."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from analytics import adjudication, storage
from analytics.apps import CONSENSUS_JOB
from analytics.reporting.choices import ASSISTED_CHOICES
from analytics.views.selections import in_order
from annotation.api.base import Filters, Listing, ProjectView, refuse_unknown
from annotation.api.jobs import JobRow, job_row
from annotation.api.responses import parse_body
from annotation.errors import InvalidInputError
from annotation.models import Gold, Review
from annotation.records import Opinion
from annotation.services import browsing, gold
from annotation.services.codebook import Codebook

_in_gold = extend_schema(tags=["gold"])


class Agreement(ProjectView):
    @extend_schema(
        tags=["agreement"],
        responses={200: OpenApiTypes.OBJECT, 202: OpenApiResponse(OpenApiTypes.OBJECT, "No report exists yet.")},
    )
    def get(self, request: Request) -> Response:
        """The stored report, with `computed_at`, `age_seconds`, and `stale` while newer readings wait for a worker."""
        report = storage.whole_report(self.project, decoded=False)
        if report is None:
            return Response({"detail": _("No report has been computed yet. Ask again shortly."), "field": None}, 202)
        return Response(report)


class RatingAgreement(ProjectView):
    @extend_schema(
        tags=["agreement"],
        parameters=[OpenApiParameter("assisted", enum=list(ASSISTED_CHOICES), default="exclude")],
        responses={
            200: OpenApiTypes.OBJECT,
            409: OpenApiResponse(OpenApiTypes.OBJECT, "The study is too large. Use the stored report."),
        },
    )
    def get(self, request: Request) -> Response:
        """The report's `ratings`, with all its intervals, computed now from the readings."""
        from analytics import reports  # Late, so that the server starts without NumPy.

        refuse_unknown(request.query_params, {"assisted"})
        assisted = request.query_params.get("assisted", "exclude")
        if assisted not in ASSISTED_CHOICES:
            raise InvalidInputError(_("choose from %(choices)s") % {"choices": ", ".join(ASSISTED_CHOICES)}, "assisted")
        return Response(reports.compute_ratings(self.project, assisted, in_request=True))


class GoldRow(Struct):
    review_number: int
    review_id: Annotated[str, Meta(description="The review's id, as imported.")]
    version: int
    rating: int | None
    opinions: list[Opinion] | None
    by_hand: Annotated[bool, Meta(description="False where the consensus rule made it.")]
    decided_by: str | None
    flagged: Annotated[bool, Meta(description="Whether a reading has changed since it was decided.")]


class Decided(Struct):
    version: int


class Undecided(Struct):
    review_number: int
    review_id: str


class GoldFilter(Filters):
    class Meta:
        model = Gold
        fields = ["by_hand"]


class _GoldView(ProjectView):
    queryset = Gold.objects.none()

    def get_queryset(self) -> QuerySet[Gold]:
        rows = Gold.objects.filter(review__project=self.project).order_by("review")
        return rows.prefetch_related("review", "decided_by")

    def show(self, rows: Sequence[Gold]) -> Sequence[GoldRow]:
        reviews, codebook = [row.review for row in rows], Codebook(self.project)
        browsing.record_exposure(self.user, reviews)
        flagged = set(gold.flagged(self.project).filter(review__in=reviews).values_list("review", flat=True))
        return [
            GoldRow(
                review_number=row.review_id,
                review_id=row.review.external_id,
                version=row.version,
                rating=row.rating,
                opinions=codebook.unpack(row.opinions),
                by_hand=row.by_hand,
                decided_by=row.decided_by.username if row.decided_by else None,
                flagged=row.review_id in flagged,
            )
            for row in rows
        ]


@extend_schema(tags=["gold"], responses=GoldRow)
class GoldList(_GoldView, Listing):
    """The gold readings. You are then assisted on their reviews."""

    filterset_class = GoldFilter


@_in_gold
class GoldDetail(_GoldView):
    @extend_schema(responses=GoldRow)
    def get(self, request: Request, review_number: int) -> Response:
        """A review's gold. You are then assisted on the review."""
        return Response(self.show([get_object_or_404(self.get_queryset(), review__id=review_number)])[0])

    @extend_schema(request=gold.Decision, responses=Decided)
    def put(self, request: Request, review_number: int) -> Response:
        """Decide a review's gold. 409 if someone else has decided it since `version`."""
        review = get_object_or_404(self.project.reviews, id=review_number)
        decided = gold.decide(self.project, self.user, review.id, parse_body(request, gold.Decision))
        return Response(Decided(decided.version))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, review_number: int) -> Response:
        """Remove a review's gold."""
        gold.copy_reading(self.project, self.user, get_object_or_404(self.project.reviews, id=review_number), None)
        return Response(status=204)


@extend_schema(tags=["gold"], responses=Undecided)
class GoldQueue(Listing, ProjectView):
    """Reviews with several readings and no gold, worst disagreement first."""

    queryset = Review.objects.none()

    def get_queryset(self) -> Any:
        return adjudication.waiting(self.project)

    def show(self, rows: Sequence[int]) -> Sequence[Undecided]:
        return [Undecided(review.id, review.external_id) for review in in_order(self.project, list(rows))]


@_in_gold
class Consensus(ProjectView):
    @extend_schema(request=None, responses={202: JobRow})
    def post(self, request: Request) -> Response:
        """Start the job that gives consensus gold to every review with none decided by hand."""
        adjudication.request_consensus(self.project)
        return Response(job_row(self.project, CONSENSUS_JOB), status=202)
