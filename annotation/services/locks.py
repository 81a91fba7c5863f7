from django.db.models import F

from annotation.models import Project
from annotation.signals import readings_changed


def lock_project(project_id: int) -> Project:
    """The project as it is now, held until the transaction ends.

    Every change to a project's readings, slots, labels or jobs takes this lock first. That makes the cap on readers
    exact on PostgreSQL, as SQLite's single writer does, and leaves no order of locks to get wrong.
    """
    return Project.objects.select_for_update(no_key=True).get(id=project_id)


def announce_change(project: Project) -> None:
    """Say, with the project locked, that its figures are out of date."""
    Project.objects.filter(id=project.id).update(revision=F("revision") + 1)
    readings_changed.send(sender=Project, project=project)


def announce_edition(project: Project) -> None:
    """Say that open annotation pages have old guidelines, labels or rules."""
    Project.objects.filter(id=project.id).update(edition=F("edition") + 1)
