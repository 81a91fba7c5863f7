import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.archive.writing import write_archive
from annotation.errors import InvalidInputError
from annotation.management.base import ReaderlyCommand
from annotation.management.output import add_output_option, whole_output
from annotation.services.projects import get_project


class Command(ReaderlyCommand):
    help = "Write a whole project as one zip, which import_archive opens on any installation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        add_output_option(parser)

    def handle(self, *, project: str, output: Path | None, **options: Any) -> None:
        if output is None and sys.stdout.isatty():
            raise InvalidInputError("An archive is a zip file. Give --output.")
        with whole_output(output) as file:
            write_archive(get_project(project), file)
