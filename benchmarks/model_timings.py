"""Times the models' commands, pages and API calls on a synthetic study. Loopback only.

python -m benchmarks.model_timings [--reviews 100 1000] [--annotators 3]
"""

import tempfile
from pathlib import Path

import requests

from benchmarks.corpus import write_study
from benchmarks.timings import READING, median_ms, print_columns, seconds
from tests.support.installation import Installation
from tests.support.tools import eventually

PAGES = ["", "tables/ratings/", "tables/opinions/", "errors/?model=crf", "versions/"]
REVIEW = {"text": "The room was lovely and quiet. The staff was very rude. We found the breakfast cold."}


def measure(reviews: int, annotators: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder))
        bare, whole = write_study(Path(folder), reviews, annotators)
        # In a language without a tagger, as in a base install.
        installation.run("import_data", "study", whole, "--readers", 20, "--language", "nl")
        commands = {
            "train, five models": ["train", "study"],
            "predict, as many reviews": ["predict", "study", bare],
            "evaluate, lexicon": ["evaluate", "study", "--model", "lexicon"],
        }
        results = {name: f"{seconds(installation.run, *arguments):.1f} s" for name, arguments in commands.items()}
        lead, annotator = installation.client("study", "lea", "lead"), installation.client("study", "ann")
        with installation.serving("--demo") as server:
            return results | time_served(server, lead, annotator)


def time_served(server, lead, annotator):
    def wait_for(job):
        eventually(lambda: lead.get(server.api("study", f"jobs/{job}/")).json()["state"] == "idle", 3600)

    def turn():
        asked = seconds(annotator.post, server.api("study", "next/"))
        key = annotator.post(server.api("study", "next/")).json()["key"]
        return asked, seconds(annotator.put, server.api("study", f"reviews/{key}/reading/"), json=READING)

    lead.post(server.api("study", "models/tables/"))
    results = {"Worker, all the tables": f"{seconds(wait_for, 'tables'):.0f} s"}
    lead.patch(server.api("study", ""), json={"suggests": True})
    wait_for("train")
    wait_for("suggest")
    body = {"reviews": [REVIEW]}
    predictions = [seconds(lead.post, server.api("study", "models/predict/"), json=body) for _ in range(15)]
    results |= {"API, first prediction": median_ms(predictions[:1]), "API, prediction": median_ms(predictions[1:])}
    lead.post(server.api("study", "models/training/"))
    asked, saved = zip(*(turn() for _ in range(60)), strict=True)
    results["API, next with suggestions, during training"] = median_ms(asked)
    results["API, save, during training"] = median_ms(saved)
    lead.delete(server.api("study", "models/training/"))
    browser = requests.Session()
    browser.get(server.links["Admin"])
    for path in PAGES:
        address = f"{server.address}/projects/study/models/{path}"
        results[f"Page, models/{path}"] = median_ms([seconds(browser.get, address) for _ in range(9)])
    return results


if __name__ == "__main__":
    print_columns(__doc__, measure, [100, 1000])
