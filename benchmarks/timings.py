"""Times what people wait for, through the commands, the API and the pages of `readerly serve`. Loopback only.

python -m benchmarks.timings [--reviews 100 10000] [--annotators 3]
"""

import argparse
import shutil
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import requests
from playwright.sync_api import sync_playwright
from tabulate import tabulate

from benchmarks.corpus import write_study
from tests.support.installation import Installation
from tests.support.pages import CHROMIUM_FLAGS, Desk
from tests.support.tools import eventually

PAGES = [
    *("", "agreement/ratings/", "agreement/opinions/", "figure/?figure=funnel%7Ccategory", "report/report.html"),
    *("gold/", "gold/next/", "progress/", "reviews/", "reviews/?search=never+clean+pool"),
    *("reviews/?rater=a0&rater=a1", "annotate/", "settings/", "export/"),
]
READING = {"version": 0, "state": "submitted", "rating": 7, "opinions": [{"target": [0, 2], "category": "room"}] * 2}
LOAD_SECONDS = 8

# From the key press to the frame that shows the next review.
_SUBMIT_TO_NEXT = """() => new Promise((resolve) => {
  const started = performance.now();
  const drawn = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  new MutationObserver(drawn).observe(document.getElementById("text"), {childList: true});
  document.getElementById("text").dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", bubbles: true}));
})"""


def seconds(act, *arguments, **options) -> float:
    started = time.perf_counter()
    result = act(*arguments, **options)
    if isinstance(result, requests.Response):
        result.raise_for_status()
    return time.perf_counter() - started


def median_ms(samples) -> str:
    return f"{statistics.median(samples) * 1000:.1f} ms"


def time_commands(installation, bare, whole):
    installation.run("migrate")
    commands = {
        "import_data, CSV of reviews": ["import_data", "bare", bare],
        "import_data, JSON Lines with readings": ["import_data", "study", whole],
        **{
            f"export_data, {name}": ["export_data", "study", "--format", name, "--output", "export"]
            for name in ("jsonl", "ratings-csv", "opinions-csv", "xml", "semeval")
        },
        "agreement, with intervals": ["agreement", "study", "--json"],
        "freeze": ["freeze", "study", "timed"],
    }
    return {name: f"{seconds(installation.run, *arguments):.2f} s" for name, arguments in commands.items()}


def time_api(server, clients):
    def one_review(client):
        started = time.perf_counter()
        given = client.post(server.api("study", "next/"))
        asked = time.perf_counter() - started
        if given.status_code == 204:
            return None
        return asked, seconds(client.put, server.api("study", f"reviews/{given.json()['key']}/reading/"), json=READING)

    alone = [one_review(clients[0]) for _ in range(60)]
    started = time.perf_counter()

    def work(client):
        done = 0
        while time.perf_counter() - started < LOAD_SECONDS and one_review(client):
            done += 1
        return done

    with ThreadPoolExecutor(len(clients)) as pool:
        done = sum(pool.map(work, clients))
    return {
        "API, next review": median_ms([pair[0] for pair in alone]),
        "API, save a reading": median_ms([pair[1] for pair in alone]),
        "API, 16 annotators without pauses": f"{done / (time.perf_counter() - started):.0f} reviews/s",
    }


def time_pages(server):
    browser = requests.Session()
    browser.get(server.links["Admin"])
    base = f"{server.address}/projects/study/"
    results = {
        f"Page, {path or 'dashboard'}": median_ms([seconds(browser.get, base + path) for _ in range(9)])
        for path in PAGES
    }
    return results | {"Page, download JSON Lines": f"{seconds(browser.get, base + 'export/?format=jsonl'):.2f} s"}


def time_browser(server):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_FLAGS).new_page()
        page.goto(server.links["Admin"])
        page.add_init_script(
            "new MutationObserver(() => document.querySelector('#text p') && (window.shown ??= performance.now()))"
            ".observe(document, {childList: true, subtree: true})"
        )
        page.goto(f"{server.address}/projects/study/annotate/")
        desk = Desk(page)
        interactive = page.evaluate("window.shown")
        script = page.evaluate(
            "performance.getEntriesByType('resource').filter((r) => r.name.endsWith('.js'))"
            ".reduce((sum, r) => sum + r.decodedBodySize, 0)"
        )
        turns = []
        for _ in range(9):
            desk.press("7", "Enter")  # The second Enter confirms that there are no opinions.
            turns.append(page.evaluate(_SUBMIT_TO_NEXT) / 1000)
            desk.saved()
            page.wait_for_timeout(200)
    return {
        "Browser, first review on screen": f"{interactive:.0f} ms",
        "Browser, submit to next review": median_ms(turns),
        "Browser, script on the page": f"{script / 1000:.0f} kB",
    }


def measure(reviews: int, annotators: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder))
        bare, whole = write_study(Path(folder), reviews, annotators)
        results = time_commands(installation, bare, whole)
        installation.run("import_data", "study", whole, "--readers", 20)  # Leaves work for every timing.
        clients = [installation.client("study", f"timed{number}", "lead") for number in range(16)]
        started = time.perf_counter()
        with installation.serving():
            results["serve, start to first page"] = f"{time.perf_counter() - started:.1f} s"
        with installation.serving("--demo") as server:
            eventually(lambda: clients[0].get(server.api("study", "agreement/")).json().get("stale") is False, 900)
            results |= time_pages(server) | time_browser(server) | time_api(server, clients)
    return results


def print_columns(description: str, measure, usual_sizes: list[int]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--reviews", type=int, nargs="+", default=usual_sizes)
    parser.add_argument("--annotators", type=int, default=3)
    options = parser.parse_args()
    columns = [measure(reviews, options.annotators) for reviews in options.reviews]
    rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
    print(tabulate(rows, ["", *(f"{reviews:,} reviews" for reviews in options.reviews)], "github"))


if __name__ == "__main__":
    print_columns(__doc__, measure, [100, 10_000])
