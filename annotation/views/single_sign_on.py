"""Signing in through the provider, which opens only an account that was connected to it by its owner."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from annotation.errors import ReaderlyError
from annotation.models import Link, User
from annotation.services import accounts
from annotation.views.accounts import sign_in
from annotation.views.guards import Visit, errors_shown

_PURPOSE = "provider purpose"


@login_not_required
@require_POST
def start(request: HttpRequest) -> HttpResponse:
    """To sign in, or to accept the invitation whose secret is sent."""
    if "invitation" not in request.POST:
        return _leave(request, next=request.POST.get("next", ""))
    link = accounts.find_link(request.POST["invitation"])
    if link is None or link.purpose != Link.Purpose.INVITATION:
        return render(request, "accounts/dead_link.html", status=404)
    return _leave(request, link=link.id)


@require_POST
def connect(request: Visit) -> HttpResponse:
    """It asks for the password, so that a browser left open gives nobody a lasting way in."""
    if not request.user.check_password(request.POST.get("password", "")):
        messages.error(request, _("That is not your password."))
    elif request.POST.get("action") == "disconnect":
        accounts.set_identity(request.user, None)
        messages.success(request, _("Disconnected. From now on, sign in with your password."))
    else:
        return _leave(request, user=request.user.id)
    return redirect("password")


@login_not_required
@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    provider, purpose = _provider(), request.session.pop(_PURPOSE, {})
    with errors_shown(request):
        identity = provider.finish(request)
        if isinstance(request.user, User) and purpose.get("user") == request.user.id:
            accounts.set_identity(request.user, identity)
            messages.success(request, _("Connected. You can sign in either way."))
            return redirect("password")
        if "link" in purpose:
            link = accounts.live_links().filter(id=purpose["link"]).first()
            if link is None:
                return render(request, "accounts/dead_link.html", status=404)
            accounts.use_link(link, identity=identity)
        user = accounts.user_with_identity(identity)
        if user is None:
            raise ReaderlyError(
                _(
                    "No active account here is connected to that sign-in. Open your invitation link, "
                    "or sign in with your password and connect it under your name."
                )
            )
        sign_in(request, user)
        wanted = purpose.get("next", "")
        is_ours = wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)
        return redirect(wanted if is_ours else "home")
    return redirect("password" if "user" in purpose else "sign-in")


def _leave(request: HttpRequest, **purpose: Any) -> HttpResponse:
    with errors_shown(request):
        address = _provider().begin(request)
        request.session[_PURPOSE] = purpose
        # No redirect, since the Content-Security-Policy lets a form lead only to this site.
        response = render(request, "accounts/leaving.html", {"address": address})
        response["Refresh"] = f"0; url={address}"
        return response
    return redirect("password" if "user" in purpose else "sign-in")


def _provider() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    from annotation import provider  # Authlib is slow to import, and most installations never need it.

    return provider
