from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

View = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def protective_headers(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        if response.status_code == 302 and request.headers.get("HX-Request"):
            # A panel whose login has ended must not be filled with the sign-in page.
            response = HttpResponse(headers={"HX-Refresh": "true"})
        # On a shared lab computer, Back must not show an annotator the lead's pages.
        response.setdefault("Cache-Control", "no-store")
        return response

    return middleware
