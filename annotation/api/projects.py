"""Projects, with their settings, categories, guidelines, snapshots and progress."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import Id, Listing, ProjectView, Text, refuse_unknown
from annotation.api.responses import as_struct, parse_body
from annotation.models import Category, Guidelines, Project, Snapshot
from annotation.presets import BLANK, PRESETS
from annotation.services import categories, progress, projects, snapshots
from annotation.services.access import leads, project_for, require_admin, visible_projects
from annotation.services.progress import Forecast, Progress, Work

# The rest would tell of hidden checks and repeats, and of what others do.
_ANNOTATORS_SEE = (
    *("slug", "name", "description", "role", "language", "paused", "edition", "rates", "scale_low", "scale_high"),
    *("marks_opinions", "marks_terms", "polarities", "requires_target", "requires_category", "requires_polarity"),
)


class ProjectSerializer(serializers.ModelSerializer):
    """An annotator is given only the settings that their page uses."""

    slug = serializers.CharField(read_only=True)  # Its pattern, as JSON Schema reads it, would allow only ASCII.
    role = serializers.ChoiceField(["annotator", "lead"], read_only=True)
    polarities = serializers.ListField(child=serializers.CharField(), required=False)
    shown_meta = serializers.ListField(child=serializers.CharField(trim_whitespace=False), required=False)

    class Meta:
        model = Project
        exclude = ["id", "revision", "created_at", "deleted_at"]
        read_only_fields = ["edition"]

    def to_representation(self, instance: Project) -> dict[str, Any]:
        shown: dict[str, Any] = super().to_representation(instance)
        return shown if leads(instance) else {name: shown[name] for name in _ANNOTATORS_SEE}


class NewProjectSerializer(ProjectSerializer):
    preset = serializers.ChoiceField(list(PRESETS), default=BLANK.name, write_only=True)


def _settings(request: Request, kind: type[ProjectSerializer], *, partial: bool) -> dict[str, Any]:
    sent = parse_body(request, dict[str, Any])
    serializer = kind(data=sent, partial=partial)
    refuse_unknown(sent, serializer.fields)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)


class ProjectList(Listing):
    """Your projects. An admin leads them all."""

    queryset = Project.objects.none()
    serializer_class = ProjectSerializer

    def get_queryset(self) -> QuerySet[Project]:
        return visible_projects(self.user)

    def show(self, rows: Sequence[Project]) -> Sequence[Any]:
        return [ProjectSerializer(project).data for project in rows]

    @extend_schema(request=NewProjectSerializer, responses={201: ProjectSerializer})
    def post(self, request: Request) -> Response:
        """For admins: create a project. Its slug comes from its name."""
        require_admin(self.user)
        settings = _settings(request, NewProjectSerializer, partial=False)
        settings["preset"] = PRESETS[settings["preset"]]
        project = projects.create_project(slug=projects.free_slug(settings["name"]), **settings)
        return Response(ProjectSerializer(project_for(self.user, project.slug)).data, status=201)


class ProjectDetail(ProjectView):
    annotators_may_read = True
    serializer_class = ProjectSerializer

    def get(self, request: Request) -> Response:
        """The project's settings."""
        return Response(ProjectSerializer(self.project).data)

    def patch(self, request: Request) -> Response:
        """Change settings, or pause the project."""
        projects.update_project(self.project, **_settings(request, ProjectSerializer, partial=True))
        return Response(ProjectSerializer(project_for(self.user, self.slug)).data)


class CategoryRow(Struct):
    id: int
    name: str
    description: str
    key: str
    retired: bool
    merged_into_id: int | None = msgspec.field(name="merged_into")


class NewCategory(Struct, forbid_unknown_fields=True):
    name: str
    description: Annotated[Text, Meta(max_length=500)] = ""
    key: Annotated[str, Meta(max_length=1)] = ""


class CategoryChange(Struct, forbid_unknown_fields=True):
    name: str | UnsetType = UNSET
    description: Annotated[Text, Meta(max_length=500)] | UnsetType = UNSET
    key: Annotated[str, Meta(max_length=1)] | UnsetType = UNSET
    retired: bool | UnsetType = UNSET
    merged_into: Id | UnsetType | None = UNSET


@extend_schema(responses=CategoryRow)
class CategoryList(Listing, ProjectView):
    """The project's categories. An annotator gets those in use."""

    annotators_may_read = True
    queryset = Category.objects.none()

    def get_queryset(self) -> QuerySet[Category]:
        return self.project.categories.filter(**{} if leads(self.project) else {"retired": False})

    def show(self, rows: Sequence[Category]) -> Sequence[CategoryRow]:
        return [_category(category) for category in rows]

    @extend_schema(request=NewCategory, responses={201: CategoryRow})
    def post(self, request: Request) -> Response:
        """Add a category."""
        change = msgspec.to_builtins(parse_body(request, NewCategory))
        with transaction.atomic():
            categories.save_categories(self.project, [change])
            return Response(_category(self.project.categories.latest("id")), status=201)


class CategoryDetail(ProjectView):
    @extend_schema(request=CategoryChange, responses=CategoryRow)
    def patch(self, request: Request, category_id: int) -> Response:
        """Rename, retire or merge a category. No reading is rewritten, so `"merged_into": null` undoes a merge."""
        category = get_object_or_404(self.project.categories, id=category_id)
        change = msgspec.to_builtins(parse_body(request, CategoryChange))
        into = change.pop("merged_into", category.merged_into_id)
        with transaction.atomic():
            if into is None and category.merged_into_id:
                categories.merge(self.project, category.id, None)
            if change:
                categories.save_categories(self.project, [change | {"id": category.id}])
            if into not in (None, category.merged_into_id):
                categories.merge(self.project, category.id, into)
        return Response(_category(self.project.categories.get(id=category.id)))


def _category(row: Category) -> CategoryRow:
    return CategoryRow(row.id, row.name, row.description, row.key, row.retired, row.merged_into_id)


class GuidelinesVersion(Struct):
    version: int
    text: str
    created_at: datetime


class NewGuidelines(Struct, forbid_unknown_fields=True):
    text: Annotated[Text, Meta(max_length=200_000, description="Markdown.")]


@extend_schema(responses=GuidelinesVersion)
class GuidelinesList(Listing, ProjectView):
    """The versions of the guidelines, latest first. An annotator gets the latest."""

    annotators_may_read = True
    queryset = Guidelines.objects.none()

    def get_queryset(self) -> Any:
        versions = self.project.guidelines.order_by("-version").values(*GuidelinesVersion.__struct_fields__)
        return versions if leads(self.project) else versions[:1]

    @extend_schema(request=NewGuidelines, responses=GuidelinesVersion)
    def post(self, request: Request) -> Response:
        """Set the guidelines. A changed text becomes a new version."""
        projects.set_guidelines(self.project, parse_body(request, NewGuidelines).text)
        return Response(self.get_queryset().first())


class SnapshotRow(Struct):
    name: str
    digest: Annotated[str, Meta(description="SHA-256 of its JSON Lines.")]
    created_at: datetime


class NewSnapshot(Struct, forbid_unknown_fields=True):
    name: str


@extend_schema(responses=SnapshotRow)
class SnapshotList(Listing, ProjectView):
    """The project's snapshots, latest first."""

    queryset = Snapshot.objects.none()

    def get_queryset(self) -> Any:
        return self.project.snapshots.order_by("-id").values(*SnapshotRow.__struct_fields__)

    @extend_schema(request=NewSnapshot, responses={201: SnapshotRow})
    def post(self, request: Request) -> Response:
        """Freeze the readings under a name."""
        frozen = snapshots.freeze(self.project, parse_body(request, NewSnapshot).name)
        return Response(as_struct(frozen, SnapshotRow), status=201)


class StudyProgress(Struct):
    progress: Progress
    forecast: Forecast
    people: list[Work]


class ProgressView(ProjectView):
    @extend_schema(responses=StudyProgress)
    def get(self, request: Request) -> Response:
        """How far the study has come, when it will end at this pace, and who did how much."""
        done = progress.project_progress(self.project)
        return Response(
            StudyProgress(done, progress.forecast(self.project, done), progress.work_by_person(self.project))
        )
