"""Times imports of each kind of file, their peak memory, and an annotator's saves during one. Loopback only.

python -m benchmarks.imports [--reviews 10000] [--formats jsonl xlsx]
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from benchmarks.corpus import write_study
from tests.support.installation import Installation

# Each is exported from the synthetic study, and imported into a new project.
ENDINGS = {
    "ratings-csv": "csv",
    "xlsx": "xlsx",
    "xml": "xml",
    "label-studio": "json",
    "doccano": "zip",
    "brat": "zip",
}


def start(installation: Installation, *arguments) -> subprocess.Popen:
    command = [installation.program, *map(str, arguments)]
    return subprocess.Popen(command, env=installation.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def time_command(installation: Installation, *arguments) -> list[str]:
    started = time.perf_counter()
    process = start(installation, *arguments)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{arguments} failed")
    return [f"{time.perf_counter() - started:.1f} s", f"{usage.ru_maxrss / 1024:.0f} MB"]


def time_saves(installation: Installation, bare: Path, whole: Path) -> list[list[str]]:
    """One annotator saves a draft ten times a second, in the project that the import goes into."""
    (first := bare.with_name("first.csv")).write_text("id,text,annotator,rating\nfirst,A first review.,a0,7\n")
    installation.run("import_data", "live", first)
    client = installation.client("live", "timed")
    rows = []
    with installation.serving() as server:
        given = client.post(server.api("live", "next/")).json()
        url, version = server.api("live", f"reviews/{given['key']}/reading/"), 0
        for label, arguments in [
            ("an import", ["import_data", "live", whole]),
            ("its undoing", ["undo_import", "live"]),
        ]:
            process, waits = start(installation, *arguments), []
            while process.poll() is None:
                started = time.perf_counter()
                response = client.put(url, json={"state": "draft", "version": version, "rating": version % 2 + 1})
                waits.append(time.perf_counter() - started)
                response.raise_for_status()
                version = response.json()["version"]
                time.sleep(0.1)
            if process.returncode:
                raise RuntimeError(f"{arguments} failed")
            figures = [statistics.median(waits), statistics.quantiles(waits, n=20, method="inclusive")[-1], max(waits)]
            rows.append([f"During {label}", len(waits), *(f"{seconds * 1000:.0f} ms" for seconds in figures)])
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=10_000)
    parser.add_argument(
        "--formats", nargs="*", choices=ENDINGS, default=list(ENDINGS), help="besides CSV and JSON Lines"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        installation = Installation(folder)
        bare, whole = write_study(folder, options.reviews, annotators=3)
        installation.run("migrate")
        rows = []

        def timed(label: str, project: str, file: Path) -> None:
            size = f"{file.stat().st_size / 2**20:.0f} MB"
            rows.append([label, size, *time_command(installation, "import_data", project, file)])

        timed("CSV of reviews", "bare", bare)
        timed("JSON Lines with readings", "study", whole)
        timed("The same again", "study", whole)
        for format_name in options.formats:
            file = folder / f"{format_name}.{ENDINGS[format_name]}"
            installation.run("export_data", "study", "--format", format_name, "--output", file)
            timed(format_name, format_name, file)
        print(tabulate(rows, [f"{options.reviews:,} reviews", "File", "Time", "Peak memory"], "github"), end="\n\n")
    with tempfile.TemporaryDirectory() as name:
        saves = time_saves(Installation(Path(name)), *write_study(Path(name), options.reviews, annotators=3))
        print(tabulate(saves, ["A save", "Saves", "Median", "95th percentile", "Longest"], "github"))


if __name__ == "__main__":
    main()
