from django.urls import include, path
from django.views.decorators.cache import cache_control
from django.views.i18n import JavaScriptCatalog

from readerly import views

handler500 = views.server_error

urlpatterns = [
    path("healthz", views.health, name="health"),
    path("status/", views.status_page, name="status"),
    path("status/retry/", views.retry_job, name="retry-job"),
    path(
        "translations.js",
        cache_control(max_age=3600)(JavaScriptCatalog.as_view(packages=["annotation"])),
        name="translations",
    ),
    path("", include("annotation.urls")),
    path("", include("analytics.urls")),
    path("", include("models_ml.urls")),
]
