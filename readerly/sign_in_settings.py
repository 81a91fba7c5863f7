"""The settings that decide who signs in, and how."""

from datetime import timedelta

import environ

_env = environ.Env()

SIGN_IN_APPS = ["axes"]
SIGN_IN_MIDDLEWARE = ["annotation.middleware.audit_as_visitor", "axes.middleware.AxesMiddleware"]

AUTH_USER_MODEL = "annotation.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]

# Readerly serves no HTTPS itself, so such an address means that a proxy stands before it.
PROXIES = _env.int("READERLY_PROXIES", default=int(_env.str("READERLY_URL", "").startswith("https:")))

# Counted for a name and an address together, so that a stranger's guesses shut out only the stranger.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_USERNAME_FORM_FIELD = "username"
AXES_USERNAME_CALLABLE = "annotation.throttling.hashed_name"
AXES_CLIENT_IP_CALLABLE = "annotation.throttling.client_address"
AXES_LOCKOUT_CALLABLE = "annotation.throttling.too_many_attempts"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

OIDC_ISSUER = _env.str("READERLY_OIDC_ISSUER", "").rstrip("/")
OIDC_NAME = _env.str("READERLY_OIDC_NAME", "") or "single sign-on"
OIDC_CLIENT_ID = _env.str("READERLY_OIDC_CLIENT_ID") if OIDC_ISSUER else ""
OIDC_CLIENT_SECRET = _env.str("READERLY_OIDC_CLIENT_SECRET") if OIDC_ISSUER else ""
