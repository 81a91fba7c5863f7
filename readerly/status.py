"""What an admin needs to know of the workers, the queues and the backups."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from annotation.models import Job
from annotation.services import jobs
from models_ml.apps import TRAINING_JOB
from models_ml.services.settings import ask_to_retrain
from readerly import presence
from readerly.models import Backup, Process

BACKUP_OLD_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Queue:
    name: str
    workers: int
    running: int
    waiting: int
    waiting_since: datetime | None


@dataclass(frozen=True)
class Status:
    workers: list[Process]
    schedulers: list[Process]
    queues: list[Queue]
    failed: list[Job]
    backup: Backup | None

    @property
    def backup_is_old(self) -> bool:
        return self.backup is not None and timezone.now() - self.backup.made_at > BACKUP_OLD_AFTER


def current_status() -> Status:
    processes = list(presence.running().order_by("role", "host", "pid"))
    rows = list(Job.objects.select_related("project").order_by("queued_at"))
    queues = []
    for name in jobs.QUEUES:
        own = [job for job in rows if jobs.queue_of(job.kind) == name]
        waiting = [job.queued_at for job in own if job.state == Job.State.QUEUED]
        running = sum(job.state == Job.State.RUNNING for job in own)
        workers = sum(process.role == name for process in processes)
        queues.append(Queue(name, workers, running, len(waiting), min(waiting, default=None)))
    return Status(
        workers=[process for process in processes if process.role != presence.SCHEDULER],
        schedulers=[process for process in processes if process.role == presence.SCHEDULER],
        queues=queues,
        failed=[job for job in rows if job.state == Job.State.FAILED],
        backup=Backup.objects.order_by("made_at").last(),
    )


@transaction.atomic
def retry(job_id: int) -> bool:
    """False if the job is no longer a failed one."""
    job = Job.objects.filter(id=job_id, state=Job.State.FAILED).select_related("project").first()
    if job is None:
        return False
    jobs.retry(job.project, job.kind)
    if job.kind == TRAINING_JOB:
        ask_to_retrain(job.project)  # Unasked, it would wait for new readings.
    return True
