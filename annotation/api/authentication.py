from django.utils.translation import gettext as _
from rest_framework.authentication import SessionAuthentication, TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from annotation.models import User
from annotation.services import accounts


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = accounts.user_with_token(key)
        if user is None:
            raise AuthenticationFailed(_("This token is not valid."))
        return user, None


class BrowserAuthentication(SessionAuthentication):
    def enforce_csrf(self, request: Request) -> None:
        # Given DRF's wrapper, the check would have it parse the body, which the views do themselves.
        super().enforce_csrf(request._request)  # type: ignore[arg-type]
