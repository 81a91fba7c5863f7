from argparse import ArgumentParser
from typing import Any

from tabulate import tabulate

from annotation.errors import ReaderlyError
from annotation.management.base import ReaderlyCommand
from annotation.services.projects import get_project
from models_ml import catalogue
from models_ml.management.terminal import figure, steps_to
from models_ml.models import TrainingSettings, Version
from models_ml.services import retraining, settings, versions


class Command(ReaderlyCommand):
    help = "Retrain a project's models now. The options change its settings for later runs too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--encoder", metavar="NAME", help="default, none, a hub name or a folder")
        parser.add_argument("--recipe", choices=TrainingSettings.Recipe.values)
        parser.add_argument("--labels", choices=TrainingSettings.Labels.values, help="whose ratings to learn from")

    def handle(self, **options: Any) -> None:
        project = get_project(options["project"])
        changes = {name: options[name] for name in ("encoder", "recipe", "labels") if options[name] is not None}
        retraining.retrain_now(project, changes, steps_to(self.stderr))
        self.write_notices(settings.state_of(project).problems.values())
        listed = versions.listed(project)
        latest = listed.filter(trained_at__in=listed.values("trained_at")[:1]) | listed.filter(in_use=True)
        lines = [
            [
                version.model,
                version.number,
                version.scores["measure"],
                figure(version.scores["score"]),
                _outcome(version),
            ]
            for version in sorted(latest, key=lambda version: catalogue.TRAINED.index(version.model))
        ]
        if not lines:
            raise ReaderlyError("No model could be trained.")
        self.stdout.write(
            tabulate(lines, ["Model", "Version", "Measure", "Cross-validated", ""], disable_numparse=True)
        )


def _outcome(version: Version) -> str:
    if version.in_use:
        return "in use, as a lead chose" if version.is_pinned else "in use"
    return "not used: it scored worse" if version.scores.get("is_worse") else "not used"
