"""Times the pages and API calls of `readerly serve` as shipped, and an annotator while it is busy. Loopback only."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from annotation.formats.limits import MAX_FILE_BYTES
from benchmarks.grid import Shape, duration, median_seconds, print_grid, seconds, start_command, time_and_memory
from benchmarks.peers.client import Client
from benchmarks.peers.readerly import await_follow_up_jobs
from benchmarks.peers.study import NEWCOMERS, reading_of
from tests.support.tools import eventually

API = "/api/v1/projects/study/"
SITE_PAGES = ["/", "/accounts/", "/audit/", "/status/", "/tokens/", "/api/", "/new-project/", "/open-archive/"]
PAGES = [
    *("", "annotate/", "my-readings/", "progress/", "notes/", "people/", "import/", "export/"),
    *("export/contents/?format=jsonl", "reviews/", "reviews/1/", "reviews/1/sentences/", "readings/1/"),
    *("reviews/?search=shower", "reviews/?status=unread", "reviews/?status=shared", "reviews/?reader=a1"),
    *("reviews/?meta=site=a", "reviews/?rater=a0&rater=a1", "agreement/ratings/", "agreement/opinions/"),
    *(
        "agreement/annotators/",
        "agreement/writer/",
        "agreement/slices/",
        "figure/?figure=funnel%7Ccategory",
        "report/",
        "report/report.html",
        "gold/",
    ),
    *("gold/next/", "gold/50/", "settings/", "settings/assignment/", "settings/categories/", "settings/guidelines/"),
    *("settings/audit/", "settings/delete/", "models/"),
]
CALLS = [
    *("", "categories/", "guidelines/", "members/", "jobs/", "imports/", "snapshots/", "audit/", "progress/"),
    *("reviews/", "reviews/1/", "readings/", "readings/1/", "my-readings/", "agreement/", "gold/", "gold/queue/"),
]
TURNS = 60
LOAD_SECONDS = 8
READERS = 30  # Leaves work for everyone, even in a small study.
PATIENCE_SECONDS = 3600


def measure(shape: Shape):
    with shape.installation() as installation:
        files = within_the_limit(shape.write_study(installation.home)[1])
        yield "import_data", time_and_memory(installation, "import_data", "study", *files, "--readers", READERS)
        names = ["lead", "alone", "exporting", "importing", "training", *NEWCOMERS]
        with installation.serving("--demo") as server:
            people, browser = clients_of(installation, server, names)
            lead = people["lead"]
            lead.delete(API + "models/training/")  # Annotating sets it off again.
            yield "Wait for the first report", duration(seconds(await_job, lead, "agreement"))
            await_follow_up_jobs(installation)
            for path in [*SITE_PAGES, *(f"/projects/study/{path}" for path in PAGES)]:
                name = path.removeprefix("/projects/study/") or "dashboard"
                yield f"Page {name}", duration(median_seconds(browser.get, path))
            for path in CALLS:
                yield f"GET {path or 'the project'}", duration(median_seconds(lead.get, API + path))
            yield from time_turns(people["alone"])
            yield from time_crowd(people)
            yield from time_beside_other_work(installation, people)
            yield from time_changes(lead)
        yield "export_data, jsonl", time_and_memory(installation, "export_data", "study", "--format", "jsonl")


def within_the_limit(whole: Path) -> list[Path]:
    files = []
    with whole.open("rb") as lines:
        while part := lines.readlines(MAX_FILE_BYTES // 2):
            files.append(whole.with_stem(f"part{len(files)}"))
            files[-1].write_bytes(b"".join(part))
    whole.unlink()
    return files


def clients_of(installation, server, names: list[str]) -> tuple[dict[str, Client], Client]:
    """One with a lead's token for each name, and one that is signed in as the admin."""
    port = int(server.address.rpartition(":")[2])
    sessions = installation.clients("study", names, "lead")
    browser = Client(port)
    browser.get(server.links["Admin"].removeprefix(server.address))
    return {
        name: Client(port, {"Authorization": one.headers["Authorization"]}) for name, one in sessions.items()
    }, browser


def await_job(lead: Client, kind: str) -> None:
    eventually(lambda: lead.get(f"{API}jobs/{kind}/").json()["state"] == "idle", PATIENCE_SECONDS)


def turn(client: Client) -> tuple[float, float] | None:
    """The seconds of asking and of saving. None when there is no work left."""
    started = time.perf_counter()
    answer = client.post(API + "next/")
    asked = time.perf_counter() - started
    if answer.status == 204:
        return None
    given = answer.json()
    reading = reading_of(given["text"]) | {"version": 0, "state": "submitted"}
    return asked, seconds(client.put, f"{API}reviews/{given['key']}/reading/", reading)


def time_turns(client: Client):
    asked, saved = zip(*(turn(client) for _ in range(TURNS)), strict=True)
    yield "Next review", duration(statistics.median(asked))
    yield "Save", duration(statistics.median(saved))


def time_crowd(people):
    started = time.perf_counter()

    def work(name):
        done = 0
        while time.perf_counter() - started < LOAD_SECONDS and turn(people[name]):
            done += 1
        return done

    with ThreadPoolExecutor(len(NEWCOMERS)) as pool:
        done = sum(pool.map(work, NEWCOMERS))
    yield "16 annotators, reviews a second", f"{done / (time.perf_counter() - started):.0f}"


def saves_while(is_running, client: Client) -> str:
    """One draft is saved 20 times a second."""
    address, waits = f"{API}reviews/{client.post(API + 'next/').json()['key']}/reading/", []
    while is_running() or not waits:
        waits.append(
            seconds(client.put, address, {"state": "draft", "version": len(waits), "rating": len(waits) % 2 + 1})
        )
        time.sleep(0.05)
    return f"{duration(statistics.median(waits))} / {duration(max(waits))}"


def time_beside_other_work(installation, people):
    lead = people["lead"]
    lead.post(API + "models/training/")
    eventually(lambda: lead.get(API + "jobs/train/").json()["state"] == "working")
    until = time.monotonic() + 5
    yield "Save during training, median / longest", saves_while(lambda: time.monotonic() < until, people["training"])

    with ThreadPoolExecutor(1) as pool:
        download = pool.submit(seconds, lead.get, API + "export/", format="jsonl")
        yield "Save during a download, median / longest", saves_while(lambda: not download.done(), people["exporting"])
        yield "That download, JSON Lines", duration(download.result())

    (folder := installation.home / "more").mkdir()
    with start_command(installation, "import_data", "more", Shape(10_000).write_study(folder)[1]) as process:
        yield (
            "Save during an import, median / longest",
            saves_while(lambda: process.poll() is None, people["importing"]),
        )
        assert process.wait() == 0, process.stderr.read()


def time_changes(lead: Client):
    """Once each, since a repeat would have nothing to do."""
    changes = {
        "Decide gold": partial(lead.put, API + "gold/50/", {"version": 0, "rating": 5, "opinions": []}),
        "Add a category": partial(lead.post, API + "categories/", {"name": "new"}),
        "Change the guidelines": partial(lead.post, API + "guidelines/", {"text": "Read twice."}),
        "Send a person's readings back": partial(lead.post, API + "reviews/send-back/?reader=alone"),
        "Rename the project": partial(lead.patch, API, {"name": "Renamed"}),
        "Change the readers per review": partial(lead.patch, API, {"readers_per_review": READERS + 1}),
    }
    for name, change in changes.items():
        yield name, duration(seconds(change))


if __name__ == "__main__":
    print_grid(__doc__, measure, ["100", "10000", "10000,postgresql"])
