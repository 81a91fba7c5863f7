"""Deleting a project: hidden at once, recoverable for 30 days, then purged."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from annotation import database
from annotation.errors import ConflictError
from annotation.models import Project, Review
from annotation.services import audit, jobs, removal, uploads
from annotation.services.locks import lock_project
from annotation.signals import project_purged

RECOVERABLE_FOR = timedelta(days=30)
PURGE_JOB = "purge"


@transaction.atomic
def delete(project: Project, typed_name: str) -> None:
    project = lock_project(project.id)
    removal.confirm(typed_name, project.name, "name")
    if not project.deleted_at:
        Project.objects.filter(id=project.id).update(deleted_at=timezone.now())
        audit.record(audit.Action.PROJECT_DELETED, project)


def recoverable() -> QuerySet[Project]:
    return Project.objects.filter(deleted_at__gt=timezone.now() - RECOVERABLE_FOR)


def recoverable_until(project: Project) -> datetime:
    return (project.deleted_at or timezone.now()) + RECOVERABLE_FOR


@transaction.atomic
def restore(project: Project) -> None:
    lock_project(project.id)
    if not recoverable().filter(id=project.id).update(deleted_at=None):
        raise ConflictError(gettext("This project is not deleted, or its 30 days are over."))
    audit.record(audit.Action.PROJECT_RESTORED, project)


def queue_purges() -> None:
    """For the scheduler. A purge that has failed waits for an admin, like any failed job."""
    for project_id in list(_expired().exclude(jobs__kind=PURGE_JOB).values_list("id", flat=True)):
        with transaction.atomic():
            jobs.request(lock_project(project_id), PURGE_JOB)


def purge(project: Project) -> None:
    """The job. It takes short turns so that other projects' saves go on, and is safe to run again."""
    if not _expired().filter(id=project.id).exists():
        return

    def delete_reviews(ids: Sequence[int]) -> None:
        with transaction.atomic():
            lock_project(project.id)
            removal.delete_reviews(ids)

    database.in_turns(list(Review.objects.filter(project=project).values_list("id", flat=True)), delete_reviews)
    for upload in project.imports.only("stored_names"):
        uploads.delete_files(upload)
    with transaction.atomic():
        project = lock_project(project.id)
        project.snapshots.only("id").delete()
        project.categories.update(merged_into=None)
        project.audit_entries.update(details={})
        audit.record(audit.Action.PROJECT_PURGED, project)
        project_purged.send(sender=Project, project=project)
        project.delete()
        removal.compact_afterwards()
    raise jobs.JobCancelledError  # Its own row went with the project.


def _expired() -> QuerySet[Project]:
    return Project.objects.filter(deleted_at__lte=timezone.now() - RECOVERABLE_FOR)
