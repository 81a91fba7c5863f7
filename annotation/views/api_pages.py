"""A person's API tokens, and the API's browsable reference."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotation.forms.accounts import TokenForm
from annotation.services import accounts
from annotation.views.guards import Visit, errors_shown, posted_number


def tokens(request: Visit) -> HttpResponse:
    if "revoke" in request.POST:
        accounts.revoke_token(request.user, posted_number(request, "revoke"))
        messages.success(request, _("The token is revoked."))
        return redirect(request.path)
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        with errors_shown(form):
            # Shown in this response only: a redirect would have to store it in a cookie or the session.
            secret, form = accounts.create_token(request.user, form.cleaned_data["name"]), TokenForm()
    context = {
        "form": form,
        "secret": secret,
        "tokens": request.user.tokens.order_by("-id"),
        "address": accounts.full_address("/api/v1/", request),
    }
    return render(request, "api/tokens.html", context)


def reference(request: Visit) -> HttpResponse:
    response = render(request, "api/reference.html")
    # Swagger UI's stylesheet holds its icons.
    response["Content-Security-Policy"] = f"{settings.CONTENT_SECURITY_POLICY}; img-src 'self' data:"
    return response
