"""Times each export with its peak memory, the project archive, and the lead's calls to the API. Loopback only.

python -m benchmarks.exports [--reviews 1000 10000] [--annotators 3]
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from annotation.formats.writers import EXPORT_FORMATS
from benchmarks.corpus import write_study
from benchmarks.timings import median_ms, print_columns, seconds
from tests.support.installation import Installation
from tests.support.tools import eventually

CALLS = [
    *("", "members/", "jobs/", "progress/", "reviews/", "reviews/?search=never+clean+pool", "reviews/1/"),
    *("readings/", "readings/?annotator=a1&counts=true", "gold/queue/", "export/contents/?format=jsonl"),
    "export/contents/?format=conll&split=80/10/10",
]


def time_and_memory(installation, *arguments) -> str:
    started = time.perf_counter()
    with subprocess.Popen(
        [installation.program, *arguments],
        env=installation.environment,
        cwd=installation.home,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(errors.decode())
    return f"{time.perf_counter() - started:.2f} s, {usage.ru_maxrss / 1024:.0f} MB"


def measure(reviews: int, annotators: int) -> dict[str, str]:
    export = ["export_data", "study", "--output", "export", "--format"]
    commands = {
        **{f"export_data, {name}": [*export, name] for name in EXPORT_FORMATS},
        "export_data, jsonl split with pseudonyms": [*export, "jsonl", "--split", "80/10/10", "--pseudonyms"],
        "export_archive": ["export_archive", "study", "--output", "archive.zip"],
        "import_archive": ["import_archive", "archive.zip", "--name", "copy"],
    }
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder))
        installation.run("import_data", "study", write_study(Path(folder), reviews, annotators)[1])
        results = {name: time_and_memory(installation, *arguments) for name, arguments in commands.items()}
        lead = installation.client("study", "lead", "lead")
        with installation.serving() as server:
            for project in ("study", "copy"):
                wait_for_workers(server, installation.client(project, "lead", "lead"), project)
            for path in CALLS:
                samples = [seconds(lead.get, server.api("study", path)) for _ in range(5)]
                results[f"API, GET {path or 'the project'}"] = median_ms(samples)
    return results


def wait_for_workers(server, lead, project) -> None:
    lead.delete(server.api(project, "models/training/"))  # It would take minutes.
    eventually(lambda: lead.get(server.api(project, "jobs/agreement/")).json()["state"] == "idle", 900)


if __name__ == "__main__":
    print_columns(__doc__, measure, [1000, 10_000])
