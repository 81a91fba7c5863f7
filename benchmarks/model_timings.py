"""Times the models' commands, pages and API calls on a synthetic study. Loopback only."""

from benchmarks.grid import Shape, duration, median_seconds, print_grid, seconds, time_and_memory
from benchmarks.peers.client import Client
from benchmarks.timings import API, READERS, await_job, clients_of, time_turns

PAGES = ["", "tables/ratings/", "errors/?model=crf", "disputed/?model=nb", "versions/", "suggestions/", "settings/"]
REVIEW = {"text": "The room was lovely and quiet. The staff was very rude. We found the breakfast cold."}


def measure(shape: Shape):
    with shape.installation() as installation:
        # In a language without a tagger, as in a base install.
        whole = shape.write_study(installation.home)[1]
        installation.run("import_data", "study", whole, "--readers", READERS, "--language", "nl")
        (folder := installation.home / "new").mkdir()
        commands = {
            "train, five models": ["train", "study"],
            "evaluate, nb": ["evaluate", "study", "--model", "nb"],
            "evaluate, lexicon": ["evaluate", "study", "--model", "lexicon"],
            "predict 1,000 short reviews": ["predict", "study", Shape(1000).write_study(folder)[0]],
        }
        for name, arguments in commands.items():
            yield name, time_and_memory(installation, *arguments)
        with installation.serving("--demo") as server:
            yield from time_served(*clients_of(installation, server, ["lead", "alone"]))


def time_served(people: dict[str, Client], browser: Client):
    lead = people["lead"]
    lead.patch(API, {"suggests": True})
    prediction = lead.post, API + "models/predict/", {"reviews": [REVIEW]}
    await_job(lead, "suggest")
    yield "First prediction by API", duration(seconds(*prediction))
    yield "Prediction by API", duration(median_seconds(*prediction))
    slowest = max(median_seconds(browser.get, f"/projects/study/models/{path}") for path in PAGES)
    yield "Slowest page", duration(slowest)
    yield from ((f"{name}, with suggestions", figure) for name, figure in time_turns(people["alone"]))


if __name__ == "__main__":
    print_grid(__doc__, measure, ["100", "1000"])
