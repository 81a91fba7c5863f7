"""Workers and schedulers say through the database that they run, so it works with any broker and without one."""

import logging
import os
import socket
from collections.abc import Callable
from datetime import timedelta
from threading import Event, Thread
from typing import Any

from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.utils import timezone

from readerly.models import Process

logger = logging.getLogger(__name__)

SCHEDULER = "scheduler"
REPORT_SECONDS = 10
SILENT_AFTER = timedelta(seconds=30)


def running() -> QuerySet[Process]:
    return Process.objects.filter(seen_at__gt=timezone.now() - SILENT_AFTER)


class Presence:
    """Reports this process, from a thread of its own, until `end`."""

    def __init__(self, roles: list[str]) -> None:
        self.trouble = ""
        self._roles = roles
        self._identity: dict[str, Any] = {"host": socket.gethostname(), "pid": os.getpid()}
        self._ended = Event()
        self._thread = Thread(target=self._keep_reporting, daemon=True)
        self._thread.start()

    def end(self) -> None:
        self._ended.set()
        self._thread.join(1)

    def _keep_reporting(self) -> None:
        _write(lambda: Process.objects.filter(seen_at__lt=timezone.now() - SILENT_AFTER).delete())
        while not self._ended.is_set():
            _write(self._report)
            self._ended.wait(REPORT_SECONDS)
        _write(Process.objects.filter(**self._identity).delete)

    def _report(self) -> None:
        news = {"seen_at": timezone.now(), "trouble": self.trouble}
        for role in self._roles:
            Process.objects.update_or_create(news, role=role, **self._identity)


def _write(change: Callable[[], object]) -> None:
    try:
        change()
    except DatabaseError as error:
        logger.warning("Cannot report to the status page: %s", error)
        connection.close()
