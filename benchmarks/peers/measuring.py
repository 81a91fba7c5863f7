"""Takes a tool through every row, in the same order and with the same work as the others."""

import sys
import time
from dataclasses import replace
from functools import partial

from benchmarks.peers import managing
from benchmarks.peers.annotating import Load, run_load, time_alone
from benchmarks.peers.browser import time_browser
from benchmarks.peers.study import NEWCOMERS, Study
from benchmarks.peers.table import Figure, cell
from benchmarks.peers.tool import Tool, UnsupportedError

SPARES_FOR_ONE = 100


def measure(tool: Tool, study: Study) -> dict[str, Figure]:
    """The figures, by the keys of the table's rows. What only reads comes first, while the study is as loaded."""
    with tool:
        _announce(tool, "loading the study")
        tool.load(study)
        return measure_lead(tool, study) | measure_annotators(tool, study) | measure_import(tool, study)


def measure_lead(tool: Tool, study: Study) -> dict[str, Figure]:
    jobs = {
        "start": partial(managing.time_start, tool),
        "list": partial(managing.time_list, tool, study),
        "search": partial(managing.time_search, tool, study),
        **{f"export {name}": partial(managing.time_export, tool, study, name) for name in tool.export_formats},
        "agreement": partial(managing.time_agreement, tool, study),
    }
    return {key: _if_supported(tool, key, job) for key, job in jobs.items()}


def measure_annotators(tool: Tool, study: Study) -> dict[str, Figure]:
    """Adds the spare reviews, no sooner than they are needed, and saves readings of them."""
    veteran = study.annotators[0]
    _announce(tool, "one annotator")
    tool.add_reviews(study.spares[:SPARES_FOR_ONE])
    figures, saved = time_alone(tool, study, veteran)
    # A tool's time can depend on how much the person has read already.
    newcomer_figures, newcomer_saved = time_alone(tool, study, NEWCOMERS[0])
    for key, figure in newcomer_figures.items():
        figures[key] = replace(figures[key], note=f"newcomer: {cell(figure, 's')}")

    _announce(tool, "browser")
    browser_figures, submitted = time_browser(tool, study, veteran)

    spares = study.spares[SPARES_FOR_ONE:]
    load = _load(tool, study, study.people[: len(NEWCOMERS)], spares[::2])
    newcomers_load = _load(tool, study, NEWCOMERS, spares[1::2])

    _announce(tool, "checking what was saved")
    stored = set(tool.exported("json", tool.export("json")))
    lost = {*saved, *newcomer_saved, *submitted} - stored
    assert not lost, f"{tool.name} did not store {lost}"
    note = f"all newcomers: {cell(newcomers_load.figure(stored), 'reviews/s')}"
    return figures | browser_figures | {"load": replace(load.figure(stored), note=note)}


def measure_import(tool: Tool, study: Study) -> dict[str, Figure]:
    """Its projects stay in the database, so this comes last."""
    return {"import": _if_supported(tool, "import", partial(managing.time_import, tool, study))}


def _load(tool: Tool, study: Study, names: list[str], spares: list[dict]) -> Load:
    _announce(tool, f"{len(names)} annotators, from {names[0]} to {names[-1]}")
    tool.add_reviews(spares)
    load = run_load(tool, study, names)
    if load.errors:
        print(f"  first error: {' '.join(str(load.errors[0]).split())}", file=sys.stderr)
    return load


def _if_supported(tool: Tool, key: str, job) -> Figure:
    _announce(tool, key)
    try:
        return job()
    except UnsupportedError as reason:
        return Figure(None, str(reason))


def _announce(tool: Tool, step: str) -> None:
    print(f"{time.strftime('%H:%M:%S')} {tool.name}: {step}", file=sys.stderr)
