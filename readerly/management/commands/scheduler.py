import signal
from threading import Event
from typing import Any

from annotation.management.base import ReaderlyCommand
from readerly.scheduler import run_scheduler


class Command(ReaderlyCommand):
    help = "Hand due jobs to the workers, and queue stalled ones again. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        stop = Event()
        signal.signal(signal.SIGTERM, lambda *_: stop.set())  # A container's first process ignores it otherwise.
        run_scheduler(stop)
