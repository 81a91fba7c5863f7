"""What the API's views are made of. Bodies are msgspec structs, which `extend_schema` takes as it does serializers."""

from collections.abc import Container, Sequence
from datetime import UTC, datetime
from typing import Annotated, Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django_filters.rest_framework import CharFilter, DjangoFilterBackend, FilterSet, IsoDateTimeFilter, NumberFilter
from msgspec import Meta
from rest_framework.generics import GenericAPIView
from rest_framework.mixins import ListModelMixin
from rest_framework.pagination import PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import InvalidInputError, quoted
from annotation.models import Project, User
from annotation.names import name_key
from annotation.paging import LazyCountPaginator
from annotation.services.access import project_for, signed_in

Text = Annotated[str, Meta(pattern=r"^[^\x00]*$")]  # PostgreSQL refuses a NUL.
Id = Annotated[int, Meta(ge=0, lt=2**53)]


class ApiView(GenericAPIView):
    """For anyone who is signed in."""

    user: User

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.user = signed_in(request.user)


class ProjectView(ApiView):
    """For the project's leads. Its handlers get `self.project` in place of the slug."""

    project: Project
    annotators_may_read = False

    def dispatch(self, request: Any, *args: Any, slug: str, **kwargs: Any) -> Any:
        self.slug = slug
        return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        is_open = self.annotators_may_read and request.method in ("GET", "HEAD")
        self.project = project_for(self.user, self.slug, lead=not is_open)


class Pages(PageNumberPagination):
    django_paginator_class = LazyCountPaginator
    page_size = 100
    page_size_query_param = "page_size"
    max_page_size = 1000


class Listing(ListModelMixin, ApiView):
    """GET gives a page of `get_queryset()`, filtered by `filterset_class`, as `show` makes its rows.

    Set `queryset` to an empty one of the model, for the schema.
    """

    pagination_class = Pages
    filter_backends = [DjangoFilterBackend]
    filterset_class: Any = None
    other_parameters: Sequence[str] = ()

    def show(self, rows: Sequence[Any]) -> Sequence[Any]:
        return rows

    def filter_queryset(self, queryset: Any) -> Any:
        return super().filter_queryset(queryset) if self.filterset_class else queryset

    def get(self, request: Request, **path: Any) -> Response:
        filters = self.filterset_class.base_filters if self.filterset_class else ()
        refuse_unknown(request.query_params, {"page", "page_size", *filters, *self.other_parameters})
        rows = self.paginate_queryset(self.filter_queryset(self.get_queryset()))
        return self.get_paginated_response(self.show(rows or []))


class Filters(FilterSet):  # type: ignore[misc]
    """django-filter has no types, so its classes are subclassed here only."""


class NameFilter(CharFilter):  # type: ignore[misc]
    """On a person's `name_key`, so that case does not matter."""

    def filter(self, rows: QuerySet, value: str) -> Any:
        return super().filter(rows, name_key(value))


class IdFilter(NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField


class TimeFilter(IsoDateTimeFilter):  # type: ignore[misc]
    def filter(self, rows: QuerySet, value: datetime | None) -> Any:
        try:
            return super().filter(rows, value and value.astimezone(UTC))  # PostgreSQL refuses some time zones.
        except OverflowError:
            raise InvalidInputError(_("this time is out of range")) from None


def refuse_unknown(given: Any, known: Container[str]) -> None:
    """A misspelt filter or option must not give, in silence, the answer to another question."""
    for name in given:
        if name not in known:
            raise InvalidInputError(_("%(name)s is not known here") % {"name": quoted(name)}, name)
