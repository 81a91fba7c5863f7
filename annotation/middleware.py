from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from annotation.services import audit


def audit_as_visitor(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def middleware(request: HttpRequest) -> HttpResponse:
        with audit.acting(lambda: request.user):
            return get_response(request)

    return middleware
