"""The models on SemEval's official splits, and the time to retrain them.

python -m benchmarks.models FOLDER [--encoder default]

The folder holds the files named below, such as 2015-restaurants-en-train.xml. They are not part of this project.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import msgspec
from tabulate import tabulate

from annotation.records import ReviewRecord, StudyFacts
from models_ml.evaluation.trials import Experiment
from models_ml.examples import Example
from models_ml.questions import POLARITY, TARGETS, TooLittleDataError
from models_ml.text.toolkit import Toolkit
from tests.support.installation import Installation

# Target F1 and polarity accuracy of the best systems in each task (Pontiki et al., 2015 and 2016).
WINNERS = {
    "2015-restaurants-en": "70.05 / 78.69",
    "2016-restaurants-fr": "66.67 / 78.83",
    "2016-restaurants-nl": "56.99 / 77.81",
    "2015-laptops-en": "",
}


def cell(scores):
    return " / ".join("–" if score is None else f"{100 * score:.1f}" for score in scores)


def without_tagger(installation, name, recipe):
    """In this process, because a command uses whatever tagger is installed."""
    exports = (installation.run("export_data", f"{name}-{part}", "--format", "jsonl") for part in ("train", "test"))
    training, test = (
        [Example(msgspec.json.decode(line, type=ReviewRecord), StudyFacts()) for line in export.stdout.splitlines()]
        for export in exports
    )
    for question in (TARGETS, POLARITY):
        try:
            yield Experiment.testing(question, training, test).run(question.learner(recipe, Toolkit())).score().value
        except TooLittleDataError:  # The laptops have no targets.
            yield None


def by_command(installation, name, encoder):
    for model in ("crf", "logistic"):
        if model == "crf" and "laptops" in name:
            yield None
            continue
        options = ["--model", model, "--test", f"{name}-test", "--encoder", encoder, "--quick", "--json"]
        yield json.loads(installation.run("evaluate", f"{name}-train", *options).stdout)["headline"]["value"]


def retraining(installation, name, *options):
    started = time.perf_counter()
    installation.run("train", f"{name}-train", *options)
    return f"{time.perf_counter() - started:.0f} s"


def measure(installation, folder, name, encoder):
    for part in ("train", "test"):
        installation.run("import_data", f"{name}-{part}", folder / f"{name}-{part}.xml", "--language", name[-2:])
    column = {
        "The papers' configurations": cell(without_tagger(installation, name, "published")),
        "Base install": cell(without_tagger(installation, name, "default")),
        "SemEval's winners": WINNERS[name],
        "Retraining, base": retraining(installation, name),
    }
    if encoder:
        column["Retraining, first with the encoder"] = retraining(installation, name, "--encoder", encoder)
        column["Retraining, again with the encoder"] = retraining(installation, name)
        column["With the encoder"] = cell(by_command(installation, name, encoder))
    return column


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--encoder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        installation = Installation(Path(home))
        columns = {name: measure(installation, options.folder.resolve(), name, options.encoder) for name in WINNERS}
    rows = sorted(next(iter(columns.values())), key=lambda row: (row.startswith("Retraining"), "winners" in row))
    lines = [[row, *(column[row] for column in columns.values())] for row in rows]
    print(tabulate(lines, ["Target F1 / polarity accuracy", *columns], tablefmt="github"))


if __name__ == "__main__":
    main()
