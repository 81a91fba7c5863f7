from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.archive.restoring import restore_archive
from annotation.management.base import ReaderlyCommand


class Command(ReaderlyCommand):
    help = "Make a new project from an archive that export_archive or the Export page wrote."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", default="", help="default: the name that it had")

    def handle(self, *, file: Path, name: str, **options: Any) -> None:
        with file.open("rb") as content:
            summary = restore_archive(file.name, content, name=name).summary
        self.write_notices(summary.notices)
        self.stdout.write(
            f"Made the project {summary.project}. "
            f"Reviews: {summary.reviews:,}. Readings: {summary.readings:,}. Gold: {summary.gold:,}."
        )
