"""Tells django-axes, which counts failed sign-ins in the database, whose attempt it is."""

from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from annotation.names import name_key

_UNKNOWN = "0.0.0.0"


def hashed_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """One count for all spellings of a name. Hashed, since people type their password there by mistake."""
    typed = (credentials or {}).get("username") or ""
    return salted_hmac("sign-in attempts", name_key(typed), algorithm="sha256").hexdigest()


def client_address(request: HttpRequest) -> str:
    """Each proxy adds the address that it saw. Whatever stands before those, the visitor wrote."""
    hops = [*filter(None, request.headers.get("X-Forwarded-For", "").split(",")), request.META.get("REMOTE_ADDR", "")]
    try:
        address = ip_address(hops[-1 - settings.PROXIES :][0].strip())
    except ValueError:
        return _UNKNOWN
    if isinstance(address, IPv6Address):  # One subscriber has a whole /64.
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False).network_address)
    return str(address)


def too_many_attempts(request: HttpRequest, *_: Any) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    response = render(request, "accounts/too_many_attempts.html", {"minutes": seconds // 60}, status=429)
    response["Retry-After"] = str(seconds)
    return response
