from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse, JsonResponse

View = Callable[[HttpRequest], HttpResponse]


def https_unless_the_proxy_denies(get_response: View) -> View:
    """Behind an https: address, a proxy that does not name the scheme must not be redirected without end."""
    if not settings.SECURE_SSL_REDIRECT:
        raise MiddlewareNotUsed

    def middleware(request: HttpRequest) -> HttpResponse:
        request.META.setdefault("HTTP_X_FORWARDED_PROTO", "https")
        return get_response(request)

    return middleware


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        if response.status_code == 302 and request.headers.get("HX-Request"):
            # A panel whose login has ended must not be filled with the sign-in page.
            response = HttpResponse(headers={"HX-Refresh": "true"})
        # On a shared lab computer, Back must not show an annotator the lead's pages.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware


def api_errors_as_json(get_response: View) -> View:
    """Django answers an unknown address, an unreadable request or a crash with a page."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.status_code >= 400 and request.path.startswith("/api/v1/") and "html" in response["Content-Type"]:
            return JsonResponse({"detail": f"{response.reason_phrase}.", "field": None}, status=response.status_code)
        return response

    return middleware
