from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from annotation.scripts import PAGES, script_of


@login_not_required
@require_safe
@gzip_page
def serve(request: HttpRequest, script: str) -> HttpResponse:
    if script not in PAGES:
        raise Http404
    code, digest = script_of(script)
    response = HttpResponse(code, content_type="text/javascript; charset=utf-8")
    if request.GET.get("v") == digest:  # During an upgrade, a page and its script can come from different releases.
        response["Cache-Control"] = "max-age=31536000, immutable"
    return response
