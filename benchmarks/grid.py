"""Runs a benchmark on studies of several shapes, and prints a column for each."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tabulate import tabulate

from benchmarks.corpus import write_study
from tests.support.installation import Installation, PostgreSQL

_HELP = "a number of reviews, then any of annotators=N, words=N and postgresql, as in 10000,annotators=150,postgresql"
# A process's peak memory starts from its parent's, so a small one stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Shape:
    reviews: int
    annotators: int = 3
    words: int = 70
    postgresql: bool = False

    @classmethod
    def parse(cls, text: str) -> "Shape":
        reviews, *options = text.split(",")
        pairs = (option.partition("=") for option in options)
        return cls(int(reviews), **{name: int(value) if value else True for name, _, value in pairs})

    def __str__(self) -> str:
        usual = Shape(self.reviews)
        parts = {
            f"{self.annotators} people": self.annotators != usual.annotators,
            f"{self.words:,} words": self.words != usual.words,
            "PostgreSQL": self.postgresql,
        }
        return ", ".join([f"{self.reviews:,}", *(part for part, applies in parts.items() if applies)])

    @contextmanager
    def installation(self) -> Iterator[Installation]:
        """A new one, on a database with its default settings."""
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            database = {"DATABASE_URL": stack.enter_context(PostgreSQL()).url} if self.postgresql else {}
            installation = Installation(folder, **database)
            installation.run("migrate")
            yield installation

    def write_study(self, folder: Path) -> tuple[Path, Path]:
        return write_study(folder, self.reviews, self.annotators, words=self.words)


def seconds(act: Callable, *arguments, **options) -> float:
    started = time.perf_counter()
    act(*arguments, **options)
    return time.perf_counter() - started


def median_seconds(act: Callable, *arguments) -> float:
    """Of up to 15 runs, after one to warm it. What takes over a second runs once."""
    if (first := seconds(act, *arguments)) > 1:
        return first
    samples = []
    while len(samples) < 3 or (len(samples) < 15 and sum(samples) < 0.5):
        samples.append(seconds(act, *arguments))
    return statistics.median(samples)


def duration(taken: float) -> str:
    value, unit = (taken * 1000, "ms") if taken < 0.9995 else (taken, "s")
    return f"{value:.{int(value < 9.95)}f} {unit}"


def start_command(installation: Installation, *arguments, launcher=()) -> subprocess.Popen:
    command = [*launcher, installation.program, *map(str, arguments)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, env=installation.environment, cwd=installation.home, **streams)


def time_and_memory(installation: Installation, *arguments) -> str:
    process = start_command(installation, *arguments, launcher=[sys.executable, "-S", "-c", _LAUNCHER])
    figures, errors = process.communicate()
    if process.returncode and "limit of" in errors:
        return "over a limit"
    if process.returncode:
        raise RuntimeError(errors)
    taken, kilobytes = map(float, figures.split())
    return f"{duration(taken)}, {kilobytes / 1024:.0f} MB"


def print_grid(description: str, measure: Callable[[Shape], Iterator[tuple[str, str]]], usual: list[str]) -> None:
    """`measure` gives each row's name and figure."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("shapes", nargs="*", type=Shape.parse, default=list(map(Shape.parse, usual)), help=_HELP)
    shapes = parser.parse_args().shapes
    rows: dict[str, dict[Shape, str]] = {}
    for shape in shapes:
        for name, figure in measure(shape):
            print(f"{shape} | {name} | {figure}", file=sys.stderr, flush=True)
            rows.setdefault(name, {})[shape] = figure
    table = [[name, *(figures.get(shape, "") for shape in shapes)] for name, figures in rows.items()]
    print(tabulate(table, ["Reviews", *map(str, shapes)], "github", disable_numparse=True))
