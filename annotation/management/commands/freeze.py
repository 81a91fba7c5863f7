from argparse import ArgumentParser
from typing import Any

from annotation.management.base import ReaderlyCommand
from annotation.services import snapshots
from annotation.services.projects import get_project


class Command(ReaderlyCommand):
    help = "Freeze a project's readings under a name, and print their SHA-256 hash."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("name")

    def handle(self, *, project: str, name: str, **options: Any) -> None:
        self.stdout.write(snapshots.freeze(get_project(project), name).digest)
