from typing import Any

from django.core.management.base import CommandParser
from django.core.management.commands import migrate
from django.db import connection
from django.utils import timezone

from annotation.database import exclusive, has_pending_migrations
from annotation.management.base import errors_as_messages
from readerly.backups.layout import applied_migrations
from readerly.backups.writing import keep_safety_copy


class Command(migrate.Command):
    """Django's own, one process at a time and after a backup."""

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", dest="backup", action="store_false", help="do not back SQLite up first")

    def handle(self, *args: Any, **options: Any) -> None:
        with errors_as_messages(), exclusive("migrate"):
            applied = applied_migrations()
            only_looks = options["plan"] or options["check_unapplied"]
            may_change = not only_looks and (options["app_label"] or has_pending_migrations())
            if connection.vendor == "sqlite" and options["backup"] and applied and may_change:
                # A migration that fails at every start then writes one file a day, and replaces no earlier state.
                path = keep_safety_copy(f"before-migrating-{timezone.now():%Y%m%d}-schema-{len(applied)}")
                self.stderr.write(f"Backed the database up to {path} before migrating it.", style_func=str)
            super().handle(*args, **options)
