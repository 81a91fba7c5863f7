"""The audit log, and removing things on request."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ApiView, Listing, ProjectView
from annotation.api.people import Account
from annotation.api.responses import as_struct, parse_body
from annotation.api.schema import form_parameters
from annotation.forms.audit import AuditFilterForm
from annotation.models import AuditEntry, Project, User
from annotation.services import anonymising, audit, deletion, erasure
from annotation.services.access import require_admin


class AuditRow(Struct):
    id: int
    at: datetime
    actor: Annotated[str, Meta(description="Null for a command or a worker.")] | None
    action: str
    project: str | None
    person: str | None
    details: Annotated[dict[str, Any], Meta(description='By name: a value, or {"from", "to"}.')]


class _Log(Listing):
    queryset = AuditEntry.objects.none()
    other_parameters = list(AuditFilterForm.base_fields)

    def filter_queryset(self, queryset: Any) -> Any:
        return AuditFilterForm(self.request.query_params).narrow(queryset)

    def show(self, rows: Sequence[AuditEntry]) -> Sequence[AuditRow]:
        return [
            AuditRow(
                id=row.id,
                at=row.at,
                actor=row.actor.username if row.actor else None,
                action=row.action,
                project=row.project_slug or None,
                person=row.person.username if row.person else None,
                details=row.details,
            )
            for row in rows
        ]


@extend_schema(responses=AuditRow, parameters=form_parameters(AuditFilterForm))
class WholeLog(_Log):
    """For admins: the whole audit log, latest first."""

    def get_queryset(self) -> QuerySet[AuditEntry]:
        require_admin(self.user)
        return audit.entries()


@extend_schema(responses=AuditRow, parameters=form_parameters(AuditFilterForm))
class ProjectLog(_Log, ProjectView):
    """The project's audit log, latest first."""

    def get_queryset(self) -> QuerySet[AuditEntry]:
        return audit.entries(self.project)


class ProjectName(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(description="The project's, to confirm.")]


class DeleteProject(ProjectView):
    @extend_schema(request=ProjectName, responses={204: None})
    def post(self, request: Request) -> Response:
        """For admins: delete the project. It can be restored for 30 days."""
        require_admin(self.user)
        deletion.delete(self.project, parse_body(request, ProjectName).name)
        return Response(status=204)


class DeletedProject(Struct):
    slug: str
    name: str
    recoverable_until: datetime


@extend_schema(responses=DeletedProject)
class DeletedProjects(Listing):
    """For admins: the projects that can be restored."""

    queryset = Project.objects.none()

    def get_queryset(self) -> QuerySet[Project]:
        require_admin(self.user)
        return deletion.recoverable()

    def show(self, rows: Sequence[Project]) -> Sequence[DeletedProject]:
        return [DeletedProject(row.slug, row.name, deletion.recoverable_until(row)) for row in rows]


class RestoreProject(ApiView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str) -> Response:
        """For admins: bring a deleted project back as it was."""
        require_admin(self.user)
        deletion.restore(get_object_or_404(Project, slug=slug))
        return Response(status=204)


class ReviewId(Struct, forbid_unknown_fields=True):
    id: Annotated[str, Meta(description="The review's own, to confirm.")]


class EraseReview(ProjectView):
    @extend_schema(request=ReviewId, responses={204: None})
    def post(self, request: Request, review_number: int) -> Response:
        """For admins: erase a review for good. Its readings and history go too, and it leaves snapshots and models."""
        require_admin(self.user)
        review = get_object_or_404(self.project.reviews, id=review_number)
        erasure.erase(self.project, review.id, parse_body(request, ReviewId).id)
        return Response(status=204)


class Anonymisation(Struct, forbid_unknown_fields=True):
    username: Annotated[str, Meta(description="Theirs, to confirm.")]
    replace_mentions: Annotated[bool, Meta(description="Needed if the name is written in any text.")] | None = None


class NameMention(Struct):
    place: str
    passage: str


class NameMentions(Struct):
    mentions: list[NameMention]


class Anonymise(ApiView):
    def person(self, user_id: int) -> User:
        require_admin(self.user)
        return get_object_or_404(User, id=user_id)

    @extend_schema(responses=NameMentions)
    def get(self, request: Request, user_id: int) -> Response:
        """For admins: where the person's name is written, in notes and other texts."""
        return Response(
            NameMentions([as_struct(one, NameMention) for one in anonymising.mentions_of(self.person(user_id))])
        )

    @extend_schema(request=Anonymisation, responses=Account)
    def post(self, request: Request, user_id: int) -> Response:
        """For admins: anonymise a person for good. Their account is closed, and their readings get a random name."""
        person, wanted = self.person(user_id), parse_body(request, Anonymisation)
        person = anonymising.anonymise(self.user, person, wanted.username, replace_mentions=wanted.replace_mentions)
        return Response(as_struct(person, Account))
