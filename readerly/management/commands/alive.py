import socket
from argparse import ArgumentParser
from typing import Any

from annotation.errors import ConflictError
from annotation.management.base import ReaderlyCommand
from annotation.services import jobs
from readerly import presence


class Command(ReaderlyCommand):
    help = "A health check: succeed if the scheduler, or a worker for this queue, runs on this machine."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("role", choices=[*jobs.QUEUES, presence.SCHEDULER])

    def handle(self, *, role: str, **options: Any) -> None:
        process = presence.running().filter(role=role, host=socket.gethostname()).order_by("seen_at").last()
        if process is None:
            raise ConflictError(
                f"No {role} process on this machine has reported for {presence.SILENT_AFTER.seconds} s."
            )
        if process.trouble:
            raise ConflictError(process.trouble)
