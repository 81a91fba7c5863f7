"""People, their roles, and the secrets that let them in."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext

from annotation.errors import ConflictError
from annotation.models import ApiToken, Link, Membership, Project, User
from annotation.names import clean_name, clean_username, name_key
from annotation.prepared import prepared
from annotation.services import audit, slots
from annotation.services.audit import Action
from annotation.services.locks import announce_change, lock_project

LINK_LIFETIME = timedelta(days=7)
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def find_user(username: str) -> User | None:
    return User.objects.filter(name_key=name_key(username)).first()


def ids_by_name_key() -> dict[str, int]:
    return dict(User.objects.values_list("name_key", "id"))


def get_or_create_user(username: str) -> User:
    """A new account has no password, so nobody can sign in to it yet."""
    username = clean_username(username)
    defaults = {"username": username, "password": make_password(None)}
    return User.objects.get_or_create(name_key=name_key(username), defaults=defaults)[0]


@transaction.atomic
def set_role(project: Project, user: User, role: str) -> None:
    _record_role(project := lock_project(project.id), user, role)
    Membership.objects.update_or_create(project=project, user=user, defaults={"role": role})
    _announce_team(project)


@transaction.atomic
def remove_member(project: Project, user: User) -> None:
    """Their readings stay. The review that they had open goes back to the queue."""
    _record_role(project := lock_project(project.id), user, None)
    project.memberships.filter(user=user).delete()
    _announce_team(project)
    slots.release(project, project.readings.filter(annotator=user))


@transaction.atomic
def set_active(user: User, active: bool) -> None:
    """A deactivated person cannot sign in or use a token. Their readings stay."""
    _set_flag(user, "is_active", active)
    if not active:
        user.links.all().delete()
    leased = user.readings.filter(lease_until__isnull=False)
    theirs = Project.objects.filter(Q(id__in=leased.values("project")) | Q(id__in=user.memberships.values("project")))
    for project_id in theirs.order_by("id").values_list("id", flat=True):
        project = lock_project(project_id)
        _announce_team(project)
        if not active:
            slots.release(project, project.readings.filter(annotator=user))


@transaction.atomic
def set_admin(user: User, is_admin: bool) -> None:
    _set_flag(user, "is_admin", is_admin)
    if is_admin:
        user.links.all().delete()  # A lead may hold one, and it would now open every project.


def may_invite(inviter: User, user: User) -> bool:
    """Whoever holds an invitation gets the account, so a lead's must open nothing that the lead cannot."""
    if inviter.is_admin:
        return True
    if user.is_admin or user.is_claimed:
        return False
    led = Project.objects.filter(memberships__user=inviter, memberships__role=Membership.Role.LEAD)
    return not user.memberships.exclude(project__in=led).exists()


def admin_exists() -> bool:
    return any(admin.is_claimed for admin in User.objects.filter(is_admin=True, is_active=True))


def first_admin_link() -> str:
    return create_link(Link.Purpose.FIRST_ADMIN, None)


@transaction.atomic
def invitation_link(user: User) -> str:
    audit.record(Action.LINK_MADE, None, user)
    return create_link(Link.Purpose.INVITATION, user)


@transaction.atomic
def create_link(purpose: str, user: User | None) -> str:
    """The path of a new link, which replaces the person's earlier one."""
    Link.objects.filter(Q(purpose=purpose, user=user) | Q(expires_at__lt=timezone.now())).delete()
    secret = secrets.token_urlsafe(32)
    Link.objects.create(digest=_digest(secret), purpose=purpose, user=user, expires_at=timezone.now() + LINK_LIFETIME)
    return reverse("link", args=[secret])


def live_links() -> QuerySet[Link]:
    return Link.objects.filter(expires_at__gt=timezone.now()).exclude(user__is_active=False).select_related("user")


def find_link(secret: str) -> Link | None:
    return live_links().filter(digest=_digest(secret)).first()


def use_link(link: Link, *, password: str | None = None, identity: str | None = None, username: str = "") -> User:
    """Give the invited person their only way in, or create the first admin. The link works once."""
    hashed = make_password(password)  # Slow on purpose, so done outside the transaction.
    with transaction.atomic():
        if not Link.objects.filter(id=link.id).delete()[0]:
            raise ConflictError(gettext("This link has been used already."))
        user = link.user or get_or_create_user(username)
        if link.purpose == Link.Purpose.FIRST_ADMIN:
            set_admin(user, True)
            set_active(user, True)
        user.refresh_from_db()
        if user.is_claimed:
            user.tokens.all().delete()  # Whoever had the old password could have made them.
        user.password = hashed
        user.save(update_fields=["password"])
        with audit.acting(lambda: user):
            audit.record(Action.LINK_USED, None, user)
            set_identity(user, identity)
    return user


def identity_of(issuer: str, subject: str) -> str:
    """Only this pair says who someone is: at many providers, people choose their own name and e-mail address."""
    return _digest(f"{issuer} {subject}")


def user_with_identity(identity: str) -> User | None:
    return User.objects.filter(identity=identity, is_active=True).first()


@transaction.atomic
def set_identity(user: User, identity: str | None) -> None:
    if identity and User.objects.filter(identity=identity).exclude(id=user.id).exists():
        raise ConflictError(gettext("That sign-in belongs to another account here."))
    if identity != user.identity:
        audit.record(Action.ACCOUNT_CHANGED, None, user, single_sign_on="connected" if identity else "disconnected")
        user.identity = identity
        user.save(update_fields=["identity"])


@transaction.atomic
def create_token(user: User, name: str) -> str:
    secret = secrets.token_hex(20)
    ApiToken.objects.create(digest=_digest(secret), user=user, name=clean_name(name, "name"))
    audit.record(Action.TOKEN_MADE, None, user)
    return secret


@transaction.atomic
def revoke_token(user: User, token_id: int) -> None:
    if not user.tokens.filter(id=token_id).delete()[0]:
        raise Http404(gettext("You have no such token."))
    audit.record(Action.TOKEN_REVOKED, None, user)


def user_with_token(secret: str) -> User | None:
    token = next(iter(_live_tokens(_digest(secret))), None)
    if token is None:
        return None
    if token.last_used_on != (today := timezone.now().date()):  # By the day, so that reading hardly ever writes.
        ApiToken.objects.filter(id=token.id).update(last_used_on=today)
    return token.user


@prepared
def _live_tokens(digest: str) -> QuerySet[ApiToken]:
    return ApiToken.objects.filter(digest=digest, user__is_active=True).select_related("user")


def full_address(path: str, request: HttpRequest) -> str:
    return settings.PUBLIC_ADDRESS + path if settings.PUBLIC_ADDRESS else request.build_absolute_uri(path)


def site_address() -> str:
    """Where links that a command prints should point."""
    last = settings.LAST_ADDRESS_FILE
    return settings.PUBLIC_ADDRESS or (last.read_text() if last.exists() else DEFAULT_ADDRESS)


def _announce_team(project: Project) -> None:
    """Where everyone reads everything, who is in the team decides how much is left."""
    if project.assignment == Project.Assignment.EVERYONE:
        announce_change(project)


def _record_role(project: Project, user: User, role: str | None) -> None:
    before = project.memberships.filter(user=user).values_list("role", flat=True).first()
    audit.record_changes(Action.ROLE_CHANGED, project, {"role": before}, {"role": role}, user)


def _set_flag(user: User, name: str, value: bool) -> None:
    if User.objects.filter(id=user.id).exclude(**{name: value}).update(**{name: value}):
        audit.record_changes(Action.ACCOUNT_CHANGED, None, {name: not value}, {name: value}, user)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
