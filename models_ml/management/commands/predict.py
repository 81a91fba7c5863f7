from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotation.formats import intake
from annotation.formats.findings import Findings
from annotation.formats.sources import ReadOptions, Source
from annotation.management.base import ReaderlyCommand, add_file_options
from annotation.services.projects import get_project
from models_ml.management.terminal import steps_to
from models_ml.services import predicting, settings


class Command(ReaderlyCommand):
    help = "Give the models' rating and opinions for each review in a file, as JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("file", type=Path)
        add_file_options(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        project = get_project(options["project"])
        findings = Findings()
        entries = intake.gather([Source.from_path(file)], ReadOptions(options["format"], options["encoding"]), findings)
        findings.stop_if_faulty()
        self.write_notices(findings.notices)
        if settings.changes_until_due(project) == 0:  # No worker has got to it.
            from models_ml.services import retraining

            retraining.retrain(project, steps_to(self.stderr))
        records = (entry.record for entry in entries.values())
        for prediction in predicting.predict(project, records, predicting.required_versions(project)):
            self.write_json(prediction)
