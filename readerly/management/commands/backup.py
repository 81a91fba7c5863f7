import os
import socket
import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

from django.db import DatabaseError
from django.utils import timezone

from annotation.errors import InvalidInputError
from annotation.management.base import ReaderlyCommand
from annotation.management.output import whole_output
from readerly.backups import layout
from readerly.backups.writing import write_backup
from readerly.models import Backup


class Command(ReaderlyCommand):
    help = "Write the whole installation to one file, while people go on working."
    migrates_first = False  # A backup before an upgrade must be of the database as it is.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", help="a file, a folder for a dated file, or - for standard output")

    def handle(self, *, path: str, **options: Any) -> None:
        destination = _destination(path)
        with whole_output(destination, private=True) as file:
            write_backup(file)
            size = file.tell()
        if destination:
            self.stdout.write(str(destination))
        try:
            Backup.objects.create(place=f"{socket.gethostname()}: {destination or 'standard output'}", size=size)
        except DatabaseError as error:
            self.write_notices([f"The backup is whole, but the status page will not show it: {error}"])


def _destination(given: str) -> Path | None:
    if given == "-":
        if sys.stdout.isatty():
            raise InvalidInputError("A backup is a zip file. Give a path, or send it to a file or a pipe.")
        return None
    path = Path(given).absolute()
    if path.is_dir() or given.endswith(os.sep):
        return path / f"readerly-{timezone.now():%Y%m%d-%H%M%S}.zip"
    if path.is_file() and path.stat().st_size and not _is_backup(path):
        raise InvalidInputError(f"{given} exists and is not a Readerly backup. Choose another name.")
    return path


def _is_backup(path: Path) -> bool:
    if not is_zipfile(path):
        return False
    with ZipFile(path) as archive:
        return layout.MANIFEST in archive.namelist()
