"""The OpenID Connect provider. Authlib checks the state, the nonce, and the token's signature, issuer and audience."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext

from annotation.errors import ReaderlyError
from annotation.services import accounts

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10


def begin(request: HttpRequest) -> str:
    """The address at which the visitor signs in."""
    with _failures_told():
        back = accounts.full_address(reverse("provider-return"), request)
        return str(_client(settings.OIDC_ISSUER).authorize_redirect(request, back).url)


def finish(request: HttpRequest) -> str:
    """The identity of the visitor who has come back."""
    with _failures_told():
        claims = _client(settings.OIDC_ISSUER).authorize_access_token(request)["userinfo"]
        return accounts.identity_of(claims["iss"], claims["sub"])


@lru_cache(maxsize=1)  # It keeps the provider's addresses and keys.
def _client(issuer: str) -> Any:
    return OAuth().register(
        "provider",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{issuer}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid", "code_challenge_method": "S256", "default_timeout": TIMEOUT_SECONDS},
    )


@contextmanager
def _failures_told() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, OSError, KeyError) as error:  # Refused; not reached; an answer that lacks a part.
        logger.warning("Signing in through the provider failed: %r", error)
        message = gettext("Signing in with %(provider)s did not work. Try again, or ask an admin.")
        raise ReaderlyError(message % {"provider": settings.OIDC_NAME}) from None
