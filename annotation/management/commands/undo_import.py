from argparse import ArgumentParser
from typing import Any

from annotation.errors import InvalidInputError
from annotation.management.base import ReaderlyCommand
from annotation.models import Import
from annotation.services import import_undo
from annotation.services.projects import get_project


class Command(ReaderlyCommand):
    help = (
        "Take back the project's latest import, if nobody has worked on its reviews. Run it again for the one before."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")

    def handle(self, **options: Any) -> None:
        project = get_project(options["project"])
        log = project.imports.filter(state=Import.State.DONE, finished_at__isnull=False).order_by("finished_at").last()
        if log is None:
            raise InvalidInputError(f"{project.slug} has no import to undo.")
        import_undo.undo(log)
        import_undo.clear_away(project)
        self.stdout.write(f"Undid the import of {log} into {project.slug}.")
