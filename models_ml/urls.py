from django.urls import URLResolver, include, path

from models_ml import api
from models_ml.views import mistakes, overview, settings, tables

_pages = [
    path("", overview.overview, name="models"),
    path("panel/", overview.panel, name="models-panel"),
    path("control/", overview.control, name="model-control"),
    path("try/", overview.try_it, name="model-try"),
    path("versions/", overview.version_list, name="model-versions"),
    path("tables/<str:page>/", tables.tables, name="model-tables"),
    path("files/<str:name>", tables.download, name="model-download"),
    path("errors/", mistakes.mistake_list, {"kind": "errors"}, name="model-errors"),
    path("disputed/", mistakes.mistake_list, {"kind": "disputes"}, name="model-disputes"),
    path("suggestions/", settings.suggestions, name="model-suggestions"),
    path("settings/", settings.training, name="model-settings"),
    path("settings/remove-lexicon/", settings.remove_lexicon, name="model-lexicon"),
]

_api = [
    path("", api.Models.as_view(), name="api-models"),
    path("training/", api.Training.as_view(), name="api-training"),
    path("settings/", api.Settings.as_view(), name="api-training-settings"),
    path("versions/", api.VersionList.as_view(), name="api-versions"),
    path("use/", api.Use.as_view(), name="api-use-version"),
    path("lexicons/<slug:language>/", api.LexiconDetail.as_view(), name="api-lexicon"),
    path("tables/", api.Tables.as_view(), name="api-model-tables"),
    path("errors/<slug:model>/", api.MistakeList.as_view(kind="errors"), name="api-errors"),
    path("disputes/<slug:model>/", api.MistakeList.as_view(kind="disputes"), name="api-disputes"),
    path("predict/", api.Predict.as_view(), name="api-predict"),
]

urlpatterns: list[URLResolver] = [
    path("projects/<project:slug>/models/", include(_pages)),
    path("api/v1/projects/<project:slug>/models/", include(_api)),
]
