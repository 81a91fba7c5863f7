from argparse import ArgumentParser
from typing import Any

from tabulate import tabulate

from annotation.management.base import ReaderlyCommand
from annotation.services.projects import get_project
from models_ml import catalogue
from models_ml.management.terminal import figure, steps_to
from models_ml.services import comparing

_COLUMNS = {"accuracy": "Accuracy", "f1": "F1", "precision": "Precision", "recall": "Recall", "tied": "Ties"}


class Command(ReaderlyCommand):
    help = "Cross-validate a model on the readers' labels, or train it on one project and test it on another."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument(
            "--model",
            required=True,
            choices=[catalogue.LEXICON, *catalogue.TRAINED],
            help="lexicon and nb: the rating's class; crf: targets; logistic: polarity",
        )
        parser.add_argument("--test", metavar="PROJECT", help="test on this project instead of cross-validating")
        parser.add_argument(
            "--encoder", metavar="NAME", help="default, none, a hub name or a folder. Otherwise the project's"
        )
        parser.add_argument(
            "--labels", default=catalogue.CONSENSUS, metavar="NAME", help="whose ratings: writer, or one reader"
        )
        parser.add_argument("--quick", action="store_true", help="leave out the published configurations")
        parser.add_argument("--json", action="store_true")

    def handle(self, *, project: str, test: str | None, **options: Any) -> None:
        report = comparing.evaluate(
            get_project(project),
            options["model"],
            test=get_project(test) if test else None,
            encoder=options["encoder"],
            labels=options["labels"],
            published=not options["quick"],
            progress=steps_to(self.stderr),
        )
        if options["json"]:
            self.write_json(report)
            return
        measure = report["measure"]
        rows = [*report["rows"], {"name": "two readers' agreement", measure: report["human_agreement"]}]
        columns = [column for column in _COLUMNS if column in rows[0]]
        lines = [[row["name"], *(figure(row.get(column)) for column in columns), row[measure].n] for row in rows]
        self.stdout.write(
            tabulate(lines, [report["method"], *map(_COLUMNS.__getitem__, columns), "n"], disable_numparse=True)
        )
        self.stdout.write(f"Intervals are 95%. Left out, because their readers are evenly split: {report['ties']:,}.")
