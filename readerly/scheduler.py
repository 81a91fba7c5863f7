"""Turns due job rows into Celery messages. It is the only process that writes to the broker."""

import logging
import time
from threading import Event

from django.db import close_old_connections

from annotation.services import deletion, jobs, searching
from annotation.tasks import run_job
from readerly.celery import app
from readerly.presence import SCHEDULER, Presence

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.03
CHORES_EVERY_SECONDS = 1
RETRY_SECONDS = 3


def run_scheduler(stop: Event) -> None:
    presence = Presence([SCHEDULER])
    pause = chores_at = 0.0
    while not stop.wait(pause):
        try:
            if time.monotonic() > chores_at:
                jobs.requeue_stalled()
                deletion.queue_purges()
                searching.queue_indexing()
                chores_at = time.monotonic() + CHORES_EVERY_SECONDS
            jobs.send_due(_send)
            presence.trouble, pause = "", TICK_SECONDS
        except Exception as error:  # The broker or the database is away; the jobs wait in their rows.
            logger.warning("Cannot hand jobs to the workers, trying again: %s", error)
            presence.trouble = str(error)
            close_old_connections()
            pause = RETRY_SECONDS
    presence.end()


def _send(job_id: int, queue: str) -> None:
    app.send_task(run_job.name, args=[job_id], queue=queue, retry=False)
