from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from scipy.special import expit

from annotation.formats import intake
from annotation.formats.findings import Findings
from annotation.formats.sources import ReadOptions, Source
from annotation.management.base import ReaderlyCommand, add_file_options
from annotation.scales import TWO_CLASSES
from annotation.services.projects import get_project
from models_ml import training
from models_ml.classifiers.naive_bayes import LemmaCounts
from models_ml.lemmas import lemmas


class Command(ReaderlyCommand):
    help = "Classify the reviews in a file with the project's naive Bayes model, as JSON Lines."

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
        records = [entry.record for entry in entries.values()]
        counts = LemmaCounts.of([lemmas(record.text, record.language or project.language) for record in records])
        for record, odds in zip(records, training.current_model(project).log_odds(counts).tolist(), strict=True):
            prediction = {"class": TWO_CLASSES[odds > 0], "positive_probability": round(float(expit(odds)), 4)}
            self.write_json({"id": record.id, "text": record.text, **prediction})
