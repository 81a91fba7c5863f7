"""The rows of the comparison, with their ratios and verdicts."""

import math
from dataclasses import dataclass

from tabulate import tabulate

OURS = "Readerly"


@dataclass(frozen=True)
class Figure:
    """Seconds, bytes or reviews a second. Where a tool cannot do the job, the note says so in place of a value."""

    value: float | None
    note: str = ""
    errors: int | None = None  # Counted only under load.


@dataclass(frozen=True)
class Row:
    key: str
    label: str
    target: float
    unit: str = "s"
    peers_key: str = ""  # Where theirs is another job than ours.


ROWS = [
    Row("next", "Next review", 5),
    Row("save", "Save a reading", 8),
    Row("load", "16 annotators, no pauses", 6, "reviews/s"),
    Row("turn", "Submit to next review on screen", 10),
    Row("interactive", "Page interactive", 3),
    Row("script", "Script on the annotation page", 10, "bytes"),
    Row("import", "Import the reviews", 2),
    Row("export json", "Export JSON", 4),
    Row("export csv", "Export CSV", 4),
    Row("export xml", "Export our XML, their JSON", 4, peers_key="export json"),
    Row("agreement", "Rating agreement", 10),
    Row("list", "List", 4),
    Row("search", "Search", 1),
    Row("start", "Start to first page", 2),
]


def ratio(row: Row, ours: Figure, peers: list[Figure]) -> float | None:
    """How many times better we are than the better peer. None if either side has no value."""
    theirs = [figure.value for figure in peers if figure.value]
    if ours.value is None or not theirs:
        return None
    return ours.value / max(theirs) if row.unit == "reviews/s" else min(theirs) / ours.value


def verdict(row: Row, ours: Figure, peers: list[Figure]) -> str:
    times = ratio(row, ours, peers)
    if times is None:
        return "not compared"
    return "met" if times >= row.target and not ours.errors else "missed"


def cell(figure: Figure, unit: str) -> str:
    if figure.value is None:
        return figure.note
    text = _amount(figure.value, unit)
    if figure.errors is not None:
        text += f", {figure.errors} error{'' if figure.errors == 1 else 's'}"
    return f"{text} ({figure.note})" if figure.note else text


def render(results: dict[str, dict[str, Figure]]) -> str:
    """`results` holds each tool's figures, by its name and the row's key."""
    peers = [name for name in results if name != OURS]
    lines = []
    for row in ROWS:
        theirs = [results[name][row.peers_key or row.key] for name in peers]
        ours = results[OURS][row.key] if OURS in results else Figure(None, "not run")
        times = ratio(row, ours, theirs)
        lines.append(
            [
                row.label,
                *(cell(figure, row.unit) for figure in [*theirs, ours]),
                # Rounded down, so that a miss never shows as the target itself.
                "" if times is None else f"{math.floor(round(times * 100, 6)) / 100:.2f}×",
                f"{row.target:g}×" + (", no errors" if row.unit == "reviews/s" else ""),
                verdict(row, ours, theirs),
            ]
        )
    return tabulate(lines, ["", *peers, OURS, "Ratio", "Target", "Result"], "github", disable_numparse=True)


def _amount(value: float, unit: str) -> str:
    if unit == "reviews/s":
        return f"{value:.1f} reviews/s"
    if unit == "bytes":
        return f"{value / 1000:,.0f} kB"
    if value >= 1:
        return f"{value:.2f} s"
    return f"{value * 1000:.{0 if value >= 0.1 else 1}f} ms"
