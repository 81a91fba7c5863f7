from argparse import ArgumentParser
from typing import Any

from annotation.errors import InvalidInputError, quoted
from annotation.management.base import ReaderlyCommand
from annotation.services import accounts


class Command(ReaderlyCommand):
    help = "Print a one-time link with which a person chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")

    def handle(self, **options: Any) -> None:
        user = accounts.find_user(options["user"])
        if user is None or not user.is_active:
            raise InvalidInputError(f"There is no active account named {quoted(options['user'])}.")
        self.stdout.write(accounts.site_address() + accounts.invitation_link(user))
