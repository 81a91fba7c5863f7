"""The pages about the installation itself."""

import sys

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext
from django.views import defaults
from django.views.decorators.http import require_POST, require_safe

from annotation.outages import explain_outage
from annotation.views.guards import Visit, for_admins, posted_number
from readerly import status


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.", content_type="text/plain", status=503)
    return HttpResponse("ok", content_type="text/plain")


@for_admins
@require_safe
def status_page(request: Visit) -> HttpResponse:
    return render(request, "operating/status.html", {"status": status.current_status()})


@for_admins
@require_POST
def retry_job(request: Visit) -> HttpResponse:
    if status.retry(posted_number(request, "job")):
        messages.success(request, gettext("The job is queued again."))
    else:
        messages.info(request, gettext("That job has been queued again already."))
    return redirect("status")


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, whether a view or a middleware raised it."""
    outage = explain_outage(sys.exception())
    if outage is None:
        return defaults.server_error(request)
    advice = gettext("The fault is on the server. What was saved before is safe. Tell an admin if it lasts.")
    if request.path.startswith("/api/v1/"):
        return JsonResponse({"detail": f"{outage} {advice}", "field": None}, status=503)
    # Without the request, whose user is in the database.
    return HttpResponse(render_to_string("503.html", {"outage": outage, "advice": advice}), status=503)
