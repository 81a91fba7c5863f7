"""The audit log. A service records its own change, in the same transaction."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from django.db.models import Q, QuerySet

from annotation.models import AuditEntry, Project, User
from annotation.names import name_key

Action = AuditEntry.Action

# Asked late, since the API learns who is calling only after the middleware has run.
_who: ContextVar[Callable[[], object]] = ContextVar("who is acting", default=lambda: None)


@contextmanager
def acting(who: Callable[[], object]) -> Iterator[None]:
    token = _who.set(who)
    try:
        yield
    finally:
        _who.reset(token)


def record(action: str, project: Project | None = None, person: User | None = None, /, **details: Any) -> None:
    actor = _who.get()()
    AuditEntry.objects.create(
        actor_id=actor.id if isinstance(actor, User) else None,
        action=action,
        project=project,
        project_slug=project.slug if project else "",
        person=person,
        details=details,
    )


def record_changes(
    action: str,
    project: Project | None,
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    person: User | None = None,
) -> None:
    """Saving a form as it was leaves no entry."""
    changes = {name: {"from": before.get(name), "to": new} for name, new in after.items() if before.get(name) != new}
    if changes:
        record(action, project, person, **changes)


def entries(project: Project | None = None) -> QuerySet[AuditEntry]:
    """Latest first, of one project or of the whole installation."""
    rows = project.audit_entries.all() if project else AuditEntry.objects.all()
    return rows.select_related("actor", "person").order_by("-id")


def matching(rows: QuerySet[AuditEntry], *, action: str, person: str, project: str) -> QuerySet[AuditEntry]:
    """`person` did it or underwent it. An empty value matches everything."""
    if action:
        rows = rows.filter(action=action)
    if person:
        rows = rows.filter(Q(actor__name_key=name_key(person)) | Q(person__name_key=name_key(person)))
    return rows.filter(project_slug=project) if project else rows


def redactions(project: Project) -> int:
    """Goes up whenever something is removed on request, which a copy begun before then must not bring back."""
    return project.audit_entries.filter(action__in=[Action.PERSON_ANONYMISED, Action.REVIEW_ERASED]).count()
