"""JSON in and out, and the one shape of an error: {"detail", "field"}."""

import re
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import RequestDataTooBig
from rest_framework.exceptions import ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import ConflictError, InvalidInputError, ReaderlyError

T = TypeVar("T")

_FIELD_IN_MESSAGE = re.compile(r" - at `\$\.?(.*)`$|(?:(?<=required field)|(?<=unknown field)) `(\w+)`$")


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


class AlwaysFirstRenderer(DefaultContentNegotiation):
    """A call has one kind of answer, whatever the Accept header. This also leaves `format` to exports."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def as_struct(row: object, kind: type[T]) -> T:
    return msgspec.convert(row, kind, from_attributes=True)


def parse_body(request: Request, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.body or b"{}", type=kind)
    except RequestDataTooBig:
        raise InvalidInputError("The request is larger than 2.5 MB.") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        named = _FIELD_IN_MESSAGE.search(str(error))
        raise InvalidInputError(
            _FIELD_IN_MESSAGE.sub("", str(error)), (named[1] or named[2]) if named else ""
        ) from None


def error_response(error: Exception, context: dict[str, Any]) -> Response | None:
    # Imported late: DRF's views import this module through the settings.
    from rest_framework.views import exception_handler

    if isinstance(error, ValidationError):
        error = _first_fault(error.detail)
    if isinstance(error, ReaderlyError):
        status = 409 if isinstance(error, ConflictError) else 400
        return Response({"detail": str(error), "field": getattr(error, "field", "") or None}, status=status)
    response = exception_handler(error, context)
    if response is not None:
        response.data = {"detail": str(response.data["detail"]), "field": None}
    return response


def _first_fault(detail: Any, field: str = "") -> InvalidInputError:
    """Of the nested messages that a serializer or a filter gives."""
    if isinstance(detail, dict):
        name, inner = next(iter(detail.items()))
        return _first_fault(inner, f"{field}[{name}]" if field else str(name))
    return _first_fault(detail[0], field) if isinstance(detail, list) else InvalidInputError(str(detail), field)
