from argparse import ArgumentParser
from typing import Any

from tabulate import tabulate

from annotation.management.base import ReaderlyCommand
from annotation.services.projects import get_project
from models_ml import training
from models_ml.apps import NAIVE_BAYES


class Command(ReaderlyCommand):
    help = "Cross-validate a model on the readers' labels, or train it on one project and test it on another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--model", required=True, choices=[NAIVE_BAYES], help="nb: naive Bayes on ratings")
        parser.add_argument("--test", metavar="PROJECT", help="test on this project instead of cross-validating")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, project: str, test: str | None, **options: Any) -> None:
        report = training.evaluate(get_project(project), get_project(test) if test else None)
        if options["json"]:
            self.write_json(report)
            return
        rows = [[row["name"], str(row["accuracy"]), row["accuracy"].n] for row in report["rows"]]
        self.stdout.write(
            tabulate(rows, [report["method"], "Accuracy [95% interval]", "Reviews"], disable_numparse=True)
        )
        self.stdout.write(f"Left out, because their readers are evenly split: {report['ties']:,} reviews.")
