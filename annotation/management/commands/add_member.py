from argparse import ArgumentParser
from typing import Any

from annotation.management.base import ReaderlyCommand
from annotation.models import Membership
from annotation.services import accounts
from annotation.services.projects import get_project


class Command(ReaderlyCommand):
    help = "Add a person to a project, or change their role. Prints a link with which they choose a password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("user")
        parser.add_argument("--role", required=True, choices=Membership.Role.values)
        parser.add_argument("--token", action="store_true", help="print only a new API token")

    def handle(self, *, project: str, role: str, token: bool, **options: Any) -> None:
        chosen = get_project(project)
        user = accounts.get_or_create_user(options["user"])
        accounts.set_role(chosen, user, role)
        if not user.is_active:
            self.write_notices([f"{user} is deactivated, and cannot sign in until an admin reactivates the account."])
        self.stdout.write(
            accounts.create_token(user, "Made by add_member")
            if token
            else accounts.site_address() + accounts.invitation_link(user)
        )
