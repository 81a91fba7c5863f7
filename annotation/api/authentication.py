from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from annotation.models import User
from annotation.services import accounts


class HashedTokenAuthentication(TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = accounts.user_with_token(key)
        if user is None:
            raise AuthenticationFailed(_("This token is not valid."))
        return user, None
