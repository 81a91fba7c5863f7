import os
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command

from annotation.management.base import ReaderlyCommand
from readerly.backups.restoring import restore_backup


class Command(ReaderlyCommand):
    help = "Make this installation what a backup holds. Stop the server and the workers first."
    migrates_first = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="PATH", help="a file that `backup` wrote, or - for standard input")
        parser.add_argument(
            "--overwrite", "--force", action="store_true", help="replace the projects and accounts that are here"
        )

    def handle(self, *, path: str, overwrite: bool, **options: Any) -> None:
        with tempfile.TemporaryFile() if path == "-" else Path(path).open("rb") as file:
            if path == "-":
                shutil.copyfileobj(sys.stdin.buffer, file)  # A zip is read from its end.
            restored = restore_backup(file, "The input" if path == "-" else path, overwrite=overwrite)
        if restored.safety_copy:
            self.stderr.write(f"What was here is kept in {restored.safety_copy}")
        if os.environ.get("READERLY_SECRET_KEY", "") not in ("", restored.secret_key):
            self.stderr.write(
                "READERLY_SECRET_KEY is not the backup's key, so exports will give people other pseudonyms. "
                f"To keep them, set it to the text in {settings.SECRET_KEY_FILE}"
            )
        call_command("migrate", verbosity=0, skip_checks=True, backup=False)
        self.stdout.write(f"Restored the backup of {restored.manifest.made_at:%Y-%m-%d %H:%M} UTC.")
