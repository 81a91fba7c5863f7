from typing import Any

from annotation.errors import ConflictError
from annotation.management.base import ReaderlyCommand
from annotation.services import accounts


class Command(ReaderlyCommand):
    help = "Print a one-time link that creates the first admin. `serve` does this by itself."

    def handle(self, **options: Any) -> None:
        if accounts.admin_exists():
            raise ConflictError("There is an admin already. For a lost password, run: readerly invite USER")
        self.stdout.write(accounts.site_address() + accounts.first_admin_link())
