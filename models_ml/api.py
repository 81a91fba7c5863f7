"""Training, the versions, the papers' tables, and predictions."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Filters, Listing, ProjectView, Text
from annotation.api.jobs import JobRow, job_row
from annotation.api.responses import as_struct, parse_body
from annotation.formats.sources import Source
from annotation.records import ReviewRecord
from models_ml import catalogue
from models_ml.apps import TABLES_JOB, TRAINING_JOB
from models_ml.models import Version
from models_ml.prediction import Prediction
from models_ml.services import answering, mistakes, settings, versions


class VersionRow(Struct):
    model: str
    number: int
    trained_at: datetime
    in_use: bool
    is_pinned: bool
    is_whole: Annotated[bool, Meta(description="False where only its record is kept.")]
    settings: dict[str, Any]
    data: dict[str, Any]
    scores: dict[str, Any]


class ModelsInUse(Struct):
    models: list[VersionRow]
    problems: Annotated[dict[str, str], Meta(description="Why the last run could not train a model.")]
    failure: str
    training: JobRow
    sway: list[dict[str, Any]] | None


class Models(ProjectView):
    @extend_schema(responses=ModelsInUse)
    def get(self, request: Request) -> Response:
        """The versions in use, with their scores."""
        used, state = versions.in_use(self.project), settings.state_of(self.project)
        rows = [as_struct(used[name], VersionRow) for name in catalogue.TRAINED if name in used]
        return Response(
            ModelsInUse(rows, state.problems, state.failure, job_row(self.project, TRAINING_JOB), state.sway)
        )


class Training(ProjectView):
    @extend_schema(request=None, responses={202: JobRow})
    def post(self, request: Request) -> Response:
        """Retrain now."""
        settings.ask_to_retrain(self.project)
        return Response(job_row(self.project, TRAINING_JOB), status=202)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Cancel training, and the computing of tables."""
        settings.cancel(self.project)
        return Response(status=204)


class VersionFilters(Filters):
    class Meta:
        model = Version
        fields = ["model", "in_use"]


@extend_schema(responses=VersionRow)
class VersionList(Listing, ProjectView):
    """Every version, latest first."""

    queryset = Version.objects.none()
    filterset_class = VersionFilters

    def get_queryset(self) -> QuerySet[Version]:
        return versions.listed(self.project)

    def show(self, rows: Sequence[Version]) -> Sequence[VersionRow]:
        return [as_struct(row, VersionRow) for row in rows]


class ChosenVersion(Struct, forbid_unknown_fields=True):
    model: Literal["nb", "crf", "logistic", "category", "terms", "untargeted"]
    number: Annotated[int, Meta(ge=1, lt=2**31)]


class Use(ProjectView):
    @extend_schema(request=ChosenVersion, responses=VersionRow)
    def post(self, request: Request) -> Response:
        """Put a version in use. One from an earlier run stays until another is chosen."""
        chosen = parse_body(request, ChosenVersion)
        versions.use(self.project, chosen.model, chosen.number)
        return Response(as_struct(versions.in_use(self.project)[chosen.model], VersionRow))


class TrainingChoices(Struct, forbid_unknown_fields=True):
    recipe: Literal["default", "published"] | UnsetType = UNSET
    labels: Literal["all", "writer"] | UnsetType = UNSET
    retrain_after: int | UnsetType | None = UNSET
    encoder: Annotated[Text, Meta(description="Only an admin can change it.")] | UnsetType = UNSET


class Settings(ProjectView):
    @extend_schema(responses=TrainingChoices)
    def get(self, request: Request) -> Response:
        """How the models are trained. Suggestions are among the project's settings."""
        return Response(as_struct(settings.settings_of(self.project), TrainingChoices))

    @extend_schema(request=TrainingChoices, responses=TrainingChoices)
    def patch(self, request: Request) -> Response:
        """Change them, which retrains the models."""
        settings.change_settings(self.project, self.user, **msgspec.to_builtins(parse_body(request, TrainingChoices)))
        return self.get(request)


class NewLexicon(Struct, forbid_unknown_fields=True):
    table: Annotated[str, Meta(description="The text of a lexicon file.")]


class LexiconRow(Struct):
    language: str
    file_name: str
    words: int
    notices: list[str] = []


class LexiconDetail(ProjectView):
    @extend_schema(responses=LexiconRow)
    def get(self, request: Request, language: str) -> Response:
        """The lexicon that was uploaded for this language."""
        return Response(as_struct(get_object_or_404(self.project.lexicons, language=language, in_use=True), LexiconRow))

    @extend_schema(request=NewLexicon, responses=LexiconRow)
    def put(self, request: Request, language: str) -> Response:
        """Use this lexicon in place of the built-in one."""
        source = Source("table", parse_body(request, NewLexicon).table.encode())
        notices = settings.upload_lexicon(self.project, language, source, "utf-8")
        return Response(
            msgspec.structs.replace(as_struct(self.project.lexicons.latest("id"), LexiconRow), notices=notices)
        )

    @extend_schema(responses={204: None})
    def delete(self, request: Request, language: str) -> Response:
        """Go back to the built-in lexicon."""
        settings.remove_lexicon(self.project, language)
        return Response(status=204)


class Tables(ProjectView):
    @extend_schema(responses=dict[str, Any])
    def get(self, request: Request) -> Response:
        """The papers' tables and the learning curves, as last computed."""
        if (tables := settings.stored_tables(self.project)) is None:
            raise Http404(_("The tables have not been computed yet."))
        return Response(tables | {"computed_at": settings.state_of(self.project).tables_at})

    @extend_schema(request=None, responses={202: JobRow})
    def post(self, request: Request) -> Response:
        """Compute them again."""
        settings.ask_for_tables(self.project)
        return Response(job_row(self.project, TABLES_JOB), status=202)


class MistakeRow(Struct):
    review: str
    passage: tuple[int, int]
    target: tuple[int, int] | None
    labelled: Any
    guessed: Any
    confidence: float
    annotators: list[str] = []
    others: Annotated[int, Meta(description="How many readers said what the model does.")] = 0


@extend_schema(responses=MistakeRow)
class MistakeList(Listing, ProjectView):
    """Out-of-fold guesses that differ from the label (errors) or from a reading (disputes), the surest first."""

    queryset = Version.objects.none()
    kind = ""

    def get(self, request: Request, model: str) -> Response:  # type: ignore[override]
        if model not in catalogue.TRAINED:
            raise Http404
        self.found = mistakes.stored(self.project, model, self.kind)["surest"]
        return super().get(request)

    def get_queryset(self) -> Any:
        return self.found

    def show(self, rows: Sequence[Any]) -> Sequence[MistakeRow]:
        return [msgspec.convert(mistake, MistakeRow) for mistake, _ in mistakes.reveal(self.project, self.user, rows)]


class NewReview(Struct, forbid_unknown_fields=True):
    text: str
    id: str = ""
    language: Annotated[str, Meta(description="By default the project's.")] = ""


class NewReviews(Struct, forbid_unknown_fields=True):
    reviews: list[NewReview]


class Predictions(Struct):
    predictions: list[Prediction]


class Predict(ProjectView):
    @extend_schema(request=NewReviews, responses=Predictions)
    def post(self, request: Request) -> Response:
        """A rating and whole opinions for up to 100 reviews. 409 while there is no model."""
        reviews = parse_body(request, NewReviews).reviews
        records = [ReviewRecord(id=review.id, text=review.text, language=review.language) for review in reviews]
        return Response(Predictions(answering.answer(self.project, records)))
