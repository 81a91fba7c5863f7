import os
import sys
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from annotation.database import migrate_if_needed
from annotation.errors import InvalidInputError, ReaderlyError
from annotation.formats.readers import READERS
from annotation.outages import explain_outage

T = TypeVar("T")


@contextmanager
def errors_as_messages() -> Iterator[None]:
    try:
        yield
    except ReaderlyError as error:
        raise CommandError(str(error)) from error
    except DatabaseError as error:
        if outage := explain_outage(error):
            raise CommandError(f"{outage} ({str(error).strip()})") from error
        raise
    except BrokenPipeError:  # As after `| head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        raise CommandError(f"{error.filename or 'Cannot read or write'}: {error.strerror}") from error


class ReaderlyCommand(BaseCommand):
    """Migrates first, and turns the errors that people can fix into a message without a traceback."""

    migrates_first = True
    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stderr.style_func = None  # Notices are not errors, so they are not red.
        with errors_as_messages():
            if self.migrates_first:
                migrate_if_needed()
            return super().execute(*args, **options)

    def write_json(self, value: Any) -> None:
        self.stdout.write(msgspec.json.encode(value).decode())

    def write_notices(self, notices: Iterable[str]) -> None:
        for notice in notices:
            self.stderr.write(notice)


def add_file_options(parser: ArgumentParser | CommandParser) -> None:
    parser.add_argument(
        "--format",
        choices=READERS,
        metavar="F",
        help=f"{', '.join(READERS)} (default: by each file's name and content)",
    )
    parser.add_argument("--encoding", help="needed unless it is UTF-8, UTF-16 or Windows-1252")


def add_snapshot_option(parser: ArgumentParser) -> None:
    parser.add_argument("--snapshot", default="", metavar="NAME", help="use the readings frozen under this name")


def argument(parse: Callable[[str], T]) -> Callable[[str], T]:
    """Lets argparse show our message for a value that cannot be read."""

    def parse_argument(text: str) -> T:
        try:
            return parse(text)
        except InvalidInputError as error:
            raise ArgumentTypeError(error.message) from None

    return parse_argument
