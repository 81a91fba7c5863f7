"""Times what a study's lead waits for. Each result is checked, outside the timing."""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial

from benchmarks.peers.study import Study
from benchmarks.peers.table import Figure, cell
from benchmarks.peers.tool import PAGE_SIZE, Tool

MOST_RUNS = 25
RUN_FOR_SECONDS = 4
LONG_RUN_SECONDS = 10
STARTS = 3
IMPORTS = 3


def median_seconds(act: Callable, check: Callable[..., bool]) -> float:
    """The median of a few seconds' runs, after one to warm up. If that one is long, it is the only one."""
    warming = _checked_seconds(act, check)
    if warming > LONG_RUN_SECONDS:
        return warming
    runs = []
    deadline = time.perf_counter() + RUN_FOR_SECONDS
    while len(runs) < MOST_RUNS and time.perf_counter() < deadline:
        runs.append(_checked_seconds(act, check))
    return statistics.median(runs)


def time_start(tool: Tool) -> Figure:
    return Figure(statistics.median(tool.start() for _ in range(STARTS)))


def time_list(tool: Tool, study: Study) -> Figure:
    ids = {review["id"] for review in study.reviews}
    return Figure(median_seconds(tool.list_reviews, partial(_is_first_page, ids)))


def time_search(tool: Tool, study: Study) -> Figure:
    """The mean over the words, so that being slow on any of them shows."""
    medians = []
    for frequency, (word, hits) in study.searches().items():
        medians.append(median_seconds(partial(tool.search, word), partial(_is_first_page, hits)))
        print(f"  {frequency} word, {len(hits)} hits: {cell(Figure(medians[-1]), 's')}", file=sys.stderr)
    return Figure(statistics.mean(medians))


def time_export(tool: Tool, study: Study, file_format: str) -> Figure:
    expected = study.readings()

    def holds_every_reading(export) -> bool:
        return sorted(tool.exported(file_format, export)) == expected

    return Figure(median_seconds(partial(tool.export, file_format), holds_every_reading))


def time_agreement(tool: Tool, study: Study) -> Figure:
    expected = study.ordinal_alpha()
    with tool.ratings_only():
        return Figure(median_seconds(tool.agreement, lambda alpha: abs(alpha - expected) < 1e-3), tool.agreement_note)


def time_import(tool: Tool, study: Study) -> Figure:
    """Each run fills a new project."""

    def run() -> float:
        project = tool.new_project()
        upload = partial(tool.import_reviews, project, tool.importable(study.reviews))
        return _checked_seconds(upload, lambda _: tool.count_reviews(project) == len(study.reviews))

    run()
    return Figure(statistics.median(run() for _ in range(IMPORTS)))


def _checked_seconds(act: Callable, check: Callable[..., bool]) -> float:
    started = time.perf_counter()
    result = act()
    seconds = time.perf_counter() - started
    assert check(result), f"{act} did not do its work: {str(result)[:300]}"
    return seconds


def _is_first_page(hits: set[str], page: list[str]) -> bool:
    return len(hits.intersection(page)) == len(page) == min(len(hits), PAGE_SIZE)
