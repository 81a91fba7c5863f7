"""JSON in and out, and the one shape of an error: {"detail", "field"}."""

import re
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import RequestDataTooBig
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.errors import ConflictError, InvalidInputError

T = TypeVar("T")

_FIELD_IN_MESSAGE = re.compile(r" - at `\$\.?(.*)`$|(?<=missing required field) `(\w+)`$")


class JsonRenderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, accepted_media_type: str | None = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else msgspec.json.encode(data)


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

    if isinstance(error, InvalidInputError):
        return Response({"detail": str(error), "field": error.field or None}, status=400)
    if isinstance(error, ConflictError):
        return Response({"detail": str(error), "field": None}, status=409)
    response = exception_handler(error, context)
    if response is not None:
        response.data = {"detail": str(response.data["detail"]), "field": None}
    return response
