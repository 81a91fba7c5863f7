"""Times annotators who ask for a review and save a reading of it, alone and all at once."""

import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.peers.client import CallError
from benchmarks.peers.study import Stored, Study, reading_of
from benchmarks.peers.table import Figure
from benchmarks.peers.tool import Tool

TURNS = 40
FEWEST_TURNS = 9
ALONE_SECONDS = 10
LOAD_SECONDS = 10
LOAD_REVIEWS = 3000  # A quick tool stops here, before the spare reviews run out.


class Turn(NamedTuple):
    next_seconds: float
    save_seconds: float
    reading: Stored


@dataclass
class Load:
    seconds: float = 0
    saved: list[Stored] = field(default_factory=list)
    errors: list[CallError] = field(default_factory=list)

    def figure(self, stored: set[Stored]) -> Figure:
        """A save that was confirmed and is not in `stored`, or that repeats another, is an error too."""
        kept = len(stored.intersection(self.saved))
        return Figure(kept / self.seconds, errors=len(self.errors) + len(self.saved) - kept)


def take_turn(tool: Tool, study: Study, name: str) -> Turn:
    client = tool.clients[name]
    started = time.perf_counter()
    given = tool.next_review(client)
    next_seconds = time.perf_counter() - started
    reading = reading_of(given.text)
    started = time.perf_counter()
    tool.save(client, given, reading)
    save_seconds = time.perf_counter() - started
    stored = Stored(study.ids_by_text[given.text], name, reading["rating"], len(reading["opinions"]))
    return Turn(next_seconds, save_seconds, stored)


def time_alone(tool: Tool, study: Study, name: str) -> tuple[dict[str, Figure], list[Stored]]:
    """The figures, and the readings that the tool must now hold."""
    warming, turns = take_turn(tool, study, name), []
    deadline = time.perf_counter() + ALONE_SECONDS
    while len(turns) < FEWEST_TURNS or (len(turns) < TURNS and time.perf_counter() < deadline):
        turns.append(take_turn(tool, study, name))
    figures = {
        "next": Figure(statistics.median(turn.next_seconds for turn in turns)),
        "save": Figure(statistics.median(turn.save_seconds for turn in turns)),
    }
    saved = [turn.reading for turn in [warming, *turns]]
    assert len(set(saved)) == len(saved), f"{tool.name} gave a review twice"
    return figures, saved


def run_load(tool: Tool, study: Study, names: list[str]) -> Load:
    """These people work without pauses, and go on after an error."""
    for name in names:
        take_turn(tool, study, name)
    load = Load()
    started = time.perf_counter()

    def work(name: str) -> None:
        while time.perf_counter() - started < LOAD_SECONDS and len(load.saved) < LOAD_REVIEWS:
            try:
                load.saved.append(take_turn(tool, study, name).reading)
            except CallError as error:
                load.errors.append(error)

    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(work, names))
    load.seconds = time.perf_counter() - started
    return load
