"""Jobs are rows, written in the transaction that makes them necessary. The scheduler tells workers about them."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime, timedelta
from threading import Event, Thread
from typing import Literal

from django.db import DatabaseError, connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from annotation.models import Job, Project
from annotation.outages import explain_outage
from annotation.prepared import insert, prepared
from annotation.services.locks import lock_project

logger = logging.getLogger(__name__)

QUEUES = ("default", "training")
HEARTBEAT_SECONDS = 1
STALLED_AFTER = timedelta(seconds=20)
# A message can be lost with its worker or its broker. A spare one finds nothing to do.
SEND_AGAIN_AFTER = timedelta(seconds=10)
LONGEST_REST = timedelta(seconds=30)
OVERDUE_AFTER = timedelta(seconds=60)
MAX_ATTEMPTS = 3


@dataclass(frozen=True)
class JobKind:
    handler: str  # A dotted path, so that only the worker that runs it imports it.
    queue: str
    delay: timedelta  # How long to let more changes arrive first.


@dataclass(frozen=True)
class JobStatus:
    state: Literal["idle", "working", "overdue", "failed"]
    error: str = ""
    progress: float | None = None
    step: str = ""


class JobCancelledError(Exception):
    """The running job's row is gone, or another worker has taken it over."""


@dataclass
class _Running:
    job: Job
    progress: float | None = None
    step: str = ""
    cancelled: bool = False


_kinds: dict[str, JobKind] = {}
_running: ContextVar[_Running | None] = ContextVar("running job", default=None)


def register(kind: str, handler: str, *, queue: str = "default", delay_seconds: float = 0) -> None:
    _kinds[kind] = JobKind(handler, queue, timedelta(seconds=delay_seconds))


def kinds() -> list[str]:
    return sorted(_kinds)


def queue_of(kind: str) -> str:
    return _kinds[kind].queue


def request(project: Project, kind: str) -> None:
    """Queue a job, unless one of this kind already waits. Call it with the project locked."""
    job = Job(project=project, kind=kind, send_at=timezone.now() + _kinds[kind].delay)
    insert(job, unless_present=True)


def withdraw(project: Project, kind: str) -> None:
    """Drop a waiting job that has nothing left to do. Call it with the project locked."""
    project.jobs.filter(kind=kind, state=Job.State.QUEUED).delete()


def status(project: Project, kind: str) -> JobStatus:
    rows = {job.state: job for job in project.jobs.filter(kind=kind)}
    if running := rows.get(Job.State.RUNNING):
        if running.heartbeat_at and timezone.now() - running.heartbeat_at > OVERDUE_AFTER:
            return JobStatus("overdue")  # Its worker died, and no scheduler is there to queue it again.
        return JobStatus("working", progress=running.progress, step=running.step)
    if queued := rows.get(Job.State.QUEUED):
        return JobStatus("overdue" if timezone.now() - queued.queued_at > OVERDUE_AFTER else "working")
    if failed := rows.get(Job.State.FAILED):
        return JobStatus("failed", failed.error)
    return JobStatus("idle")


@transaction.atomic
def retry(project: Project, kind: str) -> None:
    """Queue a failed job again. If it fails anew, it shows anew."""
    project = lock_project(project.id)
    project.jobs.filter(kind=kind, state=Job.State.FAILED).delete()
    request(project, kind)


@transaction.atomic
def cancel(project: Project, kind: str) -> None:
    """Drop a waiting job. A running one stops at its next report of progress."""
    lock_project(project.id)
    project.jobs.filter(kind=kind).delete()


def report_progress(share_done: float, step: str = "") -> None:
    """Cheap enough for a loop: the heartbeat stores it. Outside a job it does nothing."""
    if running := _running.get():
        if running.cancelled:
            raise JobCancelledError
        running.progress, running.step = share_done, step


def stop_if_cancelled() -> None:
    """Call it with the project locked before storing a result, since the heartbeat may not have noticed yet."""
    if (running := _running.get()) and not _still_ours(running.job).exists():
        raise JobCancelledError


def send_due(send: Callable[[int, str], None]) -> None:
    now = timezone.now()
    for job_id, kind in _due(now):
        send(job_id, _kinds[kind].queue)
        Job.objects.filter(id=job_id).update(send_at=now + SEND_AGAIN_AFTER)


@prepared
def _due(now: datetime) -> QuerySet[Job, tuple[int, str]]:
    running = Job.objects.filter(project=OuterRef("project"), kind=OuterRef("kind"), state=Job.State.RUNNING)
    due = Job.objects.filter(~Exists(running), state=Job.State.QUEUED, send_at__lte=now)
    return due.values_list("id", "kind")


def requeue_stalled() -> None:
    stalled = Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=timezone.now() - STALLED_AFTER)
    for job in list(stalled):
        with transaction.atomic():
            lock_project(job.project_id)
            if not stalled.filter(id=job.id).exists():
                continue
            if job.attempts >= MAX_ATTEMPTS:
                _move(job, Job.State.FAILED, error=f"The worker stopped during this job {job.attempts} times.")
            else:
                _move(job, Job.State.QUEUED, send_at=timezone.now())


def run(job_id: int) -> None:
    """Do the job, unless it is done already or another worker has it."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()
    job = _claim(job_id)
    if job is None:
        return
    started = time.monotonic()
    error = None
    try:
        with _heartbeat(job):
            import_string(_kinds[job.kind].handler)(job.project)
    except JobCancelledError:
        return
    except Exception as raised:
        logger.exception("The %s job of project %s failed.", job.kind, job.project.slug)
        error = raised
    _finish(job, error, timedelta(seconds=time.monotonic() - started))


def run_queued(project: Project, queues: Sequence[str] = QUEUES) -> None:
    """Do the project's waiting jobs in this process."""
    for job_id, kind in list(project.jobs.filter(state=Job.State.QUEUED).values_list("id", "kind")):
        if _kinds[kind].queue in queues:
            run(job_id)


@transaction.atomic
def _claim(job_id: int) -> Job | None:
    job = Job.objects.filter(id=job_id).first()
    if job is None:
        return None
    # Waits for any save that counted on this queued job, so that the job sees it.
    job.project = lock_project(job.project_id)
    if _siblings(job).filter(state=Job.State.RUNNING).exists():
        return None
    job.attempts += 1
    queued = Job.objects.filter(id=job_id, state=Job.State.QUEUED)
    claimed = queued.update(state=Job.State.RUNNING, attempts=job.attempts, heartbeat_at=timezone.now())
    return job if claimed else None


@transaction.atomic
def _finish(job: Job, error: Exception | None, duration: timedelta) -> None:
    lock_project(job.project_id)
    if not _still_ours(job).exists():
        return
    if error is None:
        _siblings(job).exclude(state=Job.State.QUEUED).delete()
        # Resting as long as it worked leaves half the processor to the annotators during a long burst.
        rested = timezone.now() + min(duration, LONGEST_REST)
        _siblings(job).filter(send_at__lt=rested).update(send_at=rested, queued_at=rested)
    elif (isinstance(error, DatabaseError) or explain_outage(error)) and job.attempts < MAX_ATTEMPTS:
        _move(job, Job.State.QUEUED, send_at=timezone.now() + SEND_AGAIN_AFTER)
    else:
        _move(job, Job.State.FAILED, error=explain_outage(error) or f"{type(error).__name__}: {error}")


def _move(job: Job, state: str, **changes: object) -> None:
    _siblings(job).filter(state=state).delete()
    Job.objects.filter(id=job.id).update(state=state, progress=None, step="", **changes)


def _siblings(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(project=job.project_id, kind=job.kind)


def _still_ours(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(id=job.id, state=Job.State.RUNNING, attempts=job.attempts)


@contextmanager
def _heartbeat(job: Job) -> Iterator[None]:
    done, running = Event(), _Running(job)

    def beat() -> None:
        while not done.wait(HEARTBEAT_SECONDS):
            try:
                news = {"heartbeat_at": timezone.now(), "progress": running.progress, "step": running.step}
                running.cancelled = not _still_ours(job).update(**news)
            except DatabaseError as error:
                logger.warning("Missed a heartbeat: %s", error)
                connection.close()
        connection.close()

    if not connection.in_atomic_block:  # Otherwise another connection cannot see the job, and takes it for cancelled.
        Thread(target=beat, daemon=True).start()
    token = _running.set(running)
    try:
        yield
    finally:
        _running.reset(token)
        done.set()
