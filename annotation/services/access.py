"""Who may see which project. Pages and the API both ask here."""

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import F, Q, QuerySet, Value
from django.http import Http404
from django.utils.translation import gettext

from annotation.models import Membership, Project, User
from annotation.prepared import prepared


def visible_projects(user: User) -> QuerySet[Project]:
    """Each with the person's `role` in it. An admin leads every project."""
    return _all_led() if user.is_admin else _with_member(user)


def project_for(user: User, slug: str, *, lead: bool = False) -> Project:
    """To an outsider, a project looks as if it did not exist."""
    project = next(iter(_led_with_slug(slug) if user.is_admin else _with_member_and_slug(user, slug)), None)
    if project is None:
        raise Http404(gettext("There is no such project."))
    if lead and not leads(project):
        raise PermissionDenied(gettext("Only the project's leads can do this."))
    return project


def require_admin(user: User) -> None:
    if not user.is_admin:
        raise PermissionDenied(gettext("Only an admin can do this."))


def people_at_work(project: Project) -> QuerySet[User]:
    """Those who can annotate in the project now."""
    return User.objects.filter(Q(id__in=project.memberships.values("user")) | Q(is_admin=True), is_active=True)


def leads(project: Project) -> bool:
    """Whether the person for whom the project was looked up leads it."""
    return getattr(project, "role", None) == Membership.Role.LEAD


def signed_in(user: User | AnonymousUser) -> User:
    if not isinstance(user, User):
        raise PermissionDenied(gettext("Sign in first."))
    return user


def _all_led() -> QuerySet[Project]:
    return Project.objects.filter(deleted_at=None).annotate(role=Value(Membership.Role.LEAD.value))


def _with_member(user: User) -> QuerySet[Project]:
    return Project.objects.filter(deleted_at=None, memberships__user=user).annotate(role=F("memberships__role"))


@prepared
def _led_with_slug(slug: str) -> QuerySet[Project]:
    return _all_led().filter(slug=slug)


@prepared
def _with_member_and_slug(user: User, slug: str) -> QuerySet[Project]:
    return _with_member(user).filter(slug=slug)
