from typing import Any

from django.db.models import F, QuerySet

from annotation.models import Project
from annotation.prepared import prepared, prepared_update
from annotation.signals import readings_changed


def lock_project(project_id: int) -> Project:
    """The project as it is now, held until the transaction ends.

    Every change to a project's readings, slots, labels or jobs takes this lock first. That makes the cap on readers
    exact on PostgreSQL, as SQLite's single writer does, and leaves no order of locks to get wrong.
    """
    for project in _locked(project_id):
        return project
    raise Project.DoesNotExist


def announce_change(project: Project) -> None:
    """Say, with the project locked, that its figures are out of date."""
    _raise_revision(project.id)
    readings_changed.send(sender=Project, project=project)


def announce_edition(project: Project) -> None:
    """Say that open annotation pages have old guidelines, labels or rules."""
    Project.objects.filter(id=project.id).update(edition=F("edition") + 1)


@prepared
def _locked(project_id: int) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(id=project_id).order_by()


@prepared_update
def _raise_revision(project_id: int) -> tuple[QuerySet[Project], dict[str, Any]]:
    return Project.objects.filter(id=project_id), {"revision": F("revision") + 1}
