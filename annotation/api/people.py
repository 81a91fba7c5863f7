"""A project's members, every account, and your own tokens."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Annotated, Any, Literal

from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from msgspec import UNSET, Meta, Struct, UnsetType
from rest_framework.request import Request
from rest_framework.response import Response

from annotation.api.base import ApiView, Filters, Listing, NameFilter, ProjectView
from annotation.api.responses import as_struct, parse_body
from annotation.models import ApiToken, Membership, User
from annotation.services import accounts, members
from annotation.services.access import require_admin

Role = Literal["annotator", "lead"]


class Member(Struct):
    id: Annotated[int, Meta(description="Of the account.")]
    username: str
    role: Role
    quota: int | None
    is_active: bool
    has_password: bool
    invitation: Annotated[str, Meta(description="For a new person: the link to send them.")] | UnsetType = UNSET


class NewMember(Struct, forbid_unknown_fields=True):
    username: str
    role: Role = "annotator"
    existing: Annotated[bool, Meta(description="Confirms that you mean the person who has this name already.")] = False


class MemberChange(Struct, forbid_unknown_fields=True):
    role: Role | UnsetType = UNSET
    quota: Annotated[int, Meta(ge=0, le=members.LARGEST_QUOTA)] | UnsetType | None = UNSET


class Invitation(Struct):
    invitation: Annotated[str, Meta(description="It works once, for 7 days, and lets them choose a password.")]


class MemberFilter(Filters):
    username = NameFilter("user__name_key")

    class Meta:
        model = Membership
        fields = ["role"]


def _member(membership: Any) -> Member:
    user = membership.user
    return Member(user.id, user.username, membership.role, membership.quota, user.is_active, user.has_usable_password())


@extend_schema(responses=Member)
class MemberList(Listing, ProjectView):
    """The people in the project."""

    queryset = Membership.objects.none()
    filterset_class = MemberFilter

    def get_queryset(self) -> QuerySet[Membership]:
        return self.project.memberships.select_related("user").order_by("user__name_key")

    def show(self, rows: Sequence[Membership]) -> Sequence[Member]:
        return [_member(membership) for membership in rows]

    @extend_schema(request=NewMember, responses={201: Member})
    def post(self, request: Request) -> Response:
        """Add a person. 409 if someone has that name already, unless you send `existing`."""
        new = parse_body(request, NewMember)
        user, link = members.add(self.project, self.user, new.username, new.role, means_existing=new.existing)
        member = _member(self.get_queryset().get(user=user))
        member.invitation = accounts.full_address(link, request) if link else UNSET
        return Response(member, status=201)


class _MemberView(ProjectView):
    def membership(self, user_id: int) -> Membership:
        return get_object_or_404(self.project.memberships, user__id=user_id)


class MemberDetail(_MemberView):
    @extend_schema(request=MemberChange, responses=Member)
    def patch(self, request: Request, user_id: int) -> Response:
        """Change a person's role or quota. A null quota is the project's."""
        user, change = self.membership(user_id).user, parse_body(request, MemberChange)
        if change.role is not UNSET:
            members.change_role(self.project, self.user, user, change.role)
        if change.quota is not UNSET:
            members.set_quota(self.project, user, change.quota)
        return Response(_member(self.membership(user_id)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, user_id: int) -> Response:
        """Remove a person from the project. Their readings stay."""
        members.remove(self.project, self.user, self.membership(user_id).user)
        return Response(status=204)


class MemberInvitation(_MemberView):
    @extend_schema(request=None, responses=Invitation)
    def post(self, request: Request, user_id: int) -> Response:
        """A new link for a person who has no password yet. It replaces their earlier one."""
        link = members.invite(self.user, self.membership(user_id).user)
        return Response(Invitation(accounts.full_address(link, request)))


class Account(Struct):
    id: int
    username: str
    is_admin: bool
    is_active: bool


class AccountChange(Struct, forbid_unknown_fields=True):
    is_admin: bool | UnsetType = UNSET
    is_active: bool | UnsetType = UNSET


class AccountFilter(Filters):
    username = NameFilter("name_key")

    class Meta:
        model = User
        fields = ["is_admin", "is_active"]


class OwnAccount(ApiView):
    @extend_schema(responses=Account)
    def get(self, request: Request) -> Response:
        """Whose token or login this is."""
        return Response(as_struct(self.user, Account))


@extend_schema(responses=Account)
class AccountList(Listing):
    """For admins: every account."""

    queryset = User.objects.none()
    filterset_class = AccountFilter

    def get_queryset(self) -> Any:
        require_admin(self.user)
        return User.objects.values(*Account.__struct_fields__)


class AccountDetail(ApiView):
    @extend_schema(request=AccountChange, responses=Account)
    def patch(self, request: Request, user_id: int) -> Response:
        """For admins: deactivate an account, or make it an admin."""
        require_admin(self.user)
        user, change = get_object_or_404(User, id=user_id), parse_body(request, AccountChange)
        members.refuse_own_account(self.user, user)
        with transaction.atomic():
            if change.is_active is not UNSET:
                accounts.set_active(user, change.is_active)
            if change.is_admin is not UNSET:
                accounts.set_admin(user, change.is_admin)
        return Response(as_struct(User.objects.get(id=user.id), Account))


class AccountInvitation(ApiView):
    @extend_schema(request=None, responses=Invitation)
    def post(self, request: Request, user_id: int) -> Response:
        """For admins: a link with which the person chooses a new password."""
        require_admin(self.user)
        link = members.invite(self.user, get_object_or_404(User, id=user_id))
        return Response(Invitation(accounts.full_address(link, request)))


class Token(Struct):
    id: int
    name: str
    created_at: datetime
    last_used_on: date | None


@extend_schema(responses=Token)
class TokenList(Listing):
    """Your tokens. A token cannot make another, so that revoking one that has leaked is enough."""

    queryset = ApiToken.objects.none()

    def get_queryset(self) -> Any:
        return self.user.tokens.order_by("id").values(*Token.__struct_fields__)


class TokenDetail(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        """Revoke one of your tokens."""
        accounts.revoke_token(self.user, token_id)
        return Response(status=204)
