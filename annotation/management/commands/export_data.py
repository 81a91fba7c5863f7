import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.errors import InvalidInputError
from annotation.formats.writers import EXPORT_FORMATS
from annotation.management.base import ReaderlyCommand, add_snapshot_option
from annotation.names import EVERYONE
from annotation.services import snapshots
from annotation.services.exporting import export_project
from annotation.services.projects import get_project


class Command(ReaderlyCommand):
    help = "Export a project's reviews and submitted study readings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--format", required=True, choices=EXPORT_FORMATS)
        parser.add_argument("--output", type=Path, metavar="PATH", help="default: standard output")
        parser.add_argument("--labels", default=EVERYONE, metavar="NAME", help="an annotator, gold or all (default)")
        parser.add_argument(
            "--everything", action="store_true", help="also drafts, skips and every other kind of reading"
        )
        add_snapshot_option(parser)

    def handle(self, *, project: str, output: Path | None, labels: str, everything: bool, **options: Any) -> None:
        chosen = get_project(project)
        frozen = snapshots.find(chosen, options["snapshot"])
        # A failed export must not cut short the file of an earlier one.
        with tempfile.TemporaryFile() as whole:
            result = export_project(
                chosen, whole, options["format"], labels=labels, everything=everything, frozen=frozen
            )
            self.write_notices(result.notices)
            whole.seek(0)
            if result.file_name.endswith(".zip"):
                if output is None and sys.stdout.isatty():
                    raise InvalidInputError(
                        "Several annotators make a zip file. Give --output, or one name as --labels."
                    )
                self.write_notices(["This is a zip with a file for each annotator. --labels NAME gives one alone."])
            if output is None:
                shutil.copyfileobj(whole, sys.stdout.buffer)
                sys.stdout.buffer.flush()
            else:
                with output.open("wb") as destination:
                    shutil.copyfileobj(whole, destination)
