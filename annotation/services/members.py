"""What a lead may do to a project's members, and an admin to accounts."""

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext

from annotation.errors import ConflictError
from annotation.models import Project, User
from annotation.services import accounts, audit

LARGEST_QUOTA = 10**9


class NameTakenError(ConflictError):
    def __init__(self, user: User) -> None:
        message = gettext("Someone already has the username %(name)s. Confirm that you mean them, or choose another.")
        super().__init__(message % {"name": user})
        self.user = user


def add(project: Project, lead: User, username: str, role: str, *, means_existing: bool) -> tuple[User, str | None]:
    """The person, and the path of their invitation if they are new."""
    user = accounts.get_or_create_user(username)
    _refuse_own_membership(lead, user)
    if project.memberships.filter(user=user).exists():
        raise ConflictError(gettext("%(name)s is in the project already.") % {"name": user})
    # Two projects can each have a Maria, and the wrong one must not be let in unnoticed.
    is_taken = user.is_claimed or user.is_admin or user.memberships.exists()
    if is_taken and not means_existing:
        raise NameTakenError(user)
    accounts.set_role(project, user, role)
    return user, None if is_taken else accounts.invitation_link(user)


def change_role(project: Project, lead: User, user: User, role: str) -> None:
    _refuse_own_membership(lead, user)
    accounts.set_role(project, user, role)


@transaction.atomic
def set_quota(project: Project, user: User, quota: int | None) -> None:
    membership = project.memberships.filter(user=user)
    before = membership.values_list("quota", flat=True).first()
    if membership.update(quota=quota):
        audit.record_changes(audit.Action.QUOTA_CHANGED, project, {"quota": before}, {"quota": quota}, user)


def remove(project: Project, lead: User, user: User) -> None:
    _refuse_own_membership(lead, user)
    accounts.remove_member(project, user)


def invite(inviter: User, user: User) -> str:
    """The path of a link that lets its holder choose the person's password."""
    refuse_own_account(inviter, user)
    if not accounts.may_invite(inviter, user):
        raise PermissionDenied(gettext("Only an admin can make a link for this person."))
    return accounts.invitation_link(user)


def refuse_own_account(actor: User, user: User) -> None:
    if user == actor:
        raise ConflictError(gettext("Another admin must change your own account."))


def _refuse_own_membership(lead: User, user: User) -> None:
    if user == lead and not user.is_admin:
        raise ConflictError(gettext("Another lead or an admin must change your own role."))
