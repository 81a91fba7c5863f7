"""Everyone's readings, for leads, and each person's own."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django_filters.rest_framework import BooleanFilter, CharFilter
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Filters, Id, IdFilter, Listing, NameFilter, ProjectView, TimeFilter
from annotation.api.responses import parse_body
from annotation.errors import InvalidInputError
from annotation.models import PastReading, Reading
from annotation.models.readings import NEEDS_REPLY
from annotation.records import Kind, Opinion, State
from annotation.services import browsing, history, loading, readings
from annotation.services.codebook import Codebook


class Version(Struct):
    version: int
    state: State
    rating: int | None
    opinions: list[Opinion] | None
    note: str


class ReadingRow(Version):
    number: Annotated[int, Meta(description="As in addresses.")]
    review_number: int
    review_id: Annotated[str, Meta(description="The review's id, as imported.")]
    annotator: str
    kind: Kind
    round: int
    counts: Annotated[bool, Meta(description="Whether it is the person's latest submitted study reading.")]
    assisted: bool
    seconds: float | None
    guidelines: int | None
    submitted_at: datetime | None
    reply: str | None


class PastVersion(Version):
    replaced_by: str | None
    replaced_at: datetime


class WholeReading(ReadingRow):
    history: list[PastVersion]


class OwnReading(Version):
    key: str
    text: str
    reply: str | None


class Reply(Struct, forbid_unknown_fields=True):
    reply: Annotated[str, Meta(max_length=2000, description="An empty one only takes the note off the list.")]


class Restoring(Struct, forbid_unknown_fields=True):
    version: Id


class ReadingFilter(Filters):
    annotator = NameFilter("annotator__name_key")
    review_number = IdFilter("review__id")
    review_id = CharFilter("review__external_id", help_text="The review's id, as imported.")
    submitted_after = TimeFilter("submitted_at", "gt")
    needs_reply = BooleanFilter(method="by_need_of_reply", help_text="Notes and skips that wait for a lead.")

    class Meta:
        model = Reading
        fields = ["state", "kind", "counts", "assisted"]

    def by_need_of_reply(self, rows: QuerySet[Reading], name: str, value: bool) -> QuerySet[Reading]:
        return rows.filter(NEEDS_REPLY if value else ~NEEDS_REPLY)


def _version(stored: Reading | PastReading, codebook: Codebook) -> dict[str, Any]:
    same = {name: getattr(stored, name) for name in Version.__struct_fields__}
    return same | {"opinions": codebook.unpack(stored.opinions)}


def _fields(reading: Reading, codebook: Codebook) -> dict[str, Any]:
    same = ("kind", "round", "counts", "assisted", "seconds", "submitted_at", "reply")
    return {
        **_version(reading, codebook),
        **{name: getattr(reading, name) for name in same},
        "number": reading.id,
        "review_number": reading.review_id,
        "review_id": reading.review.external_id,
        "annotator": reading.annotator.username,
        "guidelines": reading.guidelines_version,
    }


class _ReadingsView(ProjectView):
    queryset = Reading.objects.none()

    def get_queryset(self) -> QuerySet[Reading]:
        return loading.saved_readings(self.project).prefetch_related("review", "annotator").order_by("id")

    def whole(self, reading_number: int) -> Response:
        reading, codebook = get_object_or_404(self.get_queryset(), id=reading_number), Codebook(self.project)
        browsing.record_exposure(self.user, [reading.review])
        past = [
            PastVersion(
                **_version(version, codebook),
                replaced_by=version.replaced_by.username if version.replaced_by else None,
                replaced_at=version.replaced_at,
            )
            for version in reading.history.select_related("replaced_by").order_by("-version")
        ]
        return Response(WholeReading(**_fields(reading, codebook), history=past))


@extend_schema(responses=ReadingRow)
class ReadingList(_ReadingsView, Listing):
    """Readings of every state and kind; `counts=true` gives the study's. You are then assisted on their reviews."""

    filterset_class = ReadingFilter

    def show(self, rows: Sequence[Reading]) -> Sequence[ReadingRow]:
        browsing.record_exposure(self.user, [row.review for row in rows if row.annotator_id != self.user.id])
        codebook = Codebook(self.project)
        return [ReadingRow(**_fields(reading, codebook)) for reading in rows]


class ReadingDetail(_ReadingsView):
    @extend_schema(responses=WholeReading)
    def get(self, request: Request, reading_number: int) -> Response:
        """A reading with its earlier versions. You are then assisted on its review."""
        return self.whole(reading_number)


class ReadingReply(_ReadingsView):
    @extend_schema(request=Reply, responses={204: None})
    def put(self, request: Request, reading_number: int) -> Response:
        """Answer a reading's note, or the reason for a skip."""
        reading = get_object_or_404(self.project.readings, id=reading_number)
        if not history.answer_note(self.project, reading.id, parse_body(request, Reply).reply):
            raise InvalidInputError(_("This reading has no note to answer."))
        return Response(status=204)


class ReadingRestore(_ReadingsView):
    @extend_schema(request=Restoring, responses=WholeReading)
    def post(self, request: Request, reading_number: int) -> Response:
        """Make an earlier submitted version the present one."""
        reading = get_object_or_404(self.project.readings, id=reading_number)
        readings.restore(self.project, self.user, reading.id, parse_body(request, Restoring).version)
        return self.whole(reading.id)


@extend_schema(responses=OwnReading)
class OwnReadingList(Listing, ProjectView):
    """Your own readings, with the key that revises each. New replies come first, then the latest."""

    annotators_may_read = True
    queryset = Reading.objects.none()

    def get_queryset(self) -> QuerySet[Reading]:
        return history.own_readings(self.project, self.user)

    def show(self, rows: Sequence[Reading]) -> Sequence[OwnReading]:
        codebook = Codebook(self.project)
        return [
            OwnReading(**_version(row, codebook), key=row.key or "", text=row.review.text, reply=row.reply)
            for row in history.show_to_annotator(list(rows))
        ]
