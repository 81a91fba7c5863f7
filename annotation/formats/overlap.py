"""Notices files that answer the same reviews differently, as those of several annotators do."""

from collections import Counter
from typing import Literal

from annotation.records import ReviewRecord

# Unrelated files can share a few short reviews.
LEAST_SHARED = 0.5
# Two scrapes of one site share most, but their stars seldom differ.
LEAST_DIFFERING = 0.2

Whose = Literal["writer", "reader"]


class Overlap:
    def __init__(self) -> None:
        self._first: dict[int, tuple[int, float]] = {}  # Each answer to each review, and its file.
        self._rows: Counter[int] = Counter()
        self._shared: Counter[tuple[Whose, int]] = Counter()
        self._differing: Counter[tuple[Whose, int]] = Counter()

    def add(self, file: int, record: ReviewRecord) -> None:
        """Only a review's first reading is looked at: a file that is one person's has no more."""
        self._rows[file] += 1
        self._compare("writer", file, {(record.id.strip(), *record.text.split()): record.writer_rating})
        for reading in (record.readings or [])[:1]:
            review, marked = (record.id.strip() or record.text, reading.annotator), reading.opinions
            # SemEval keeps the opinions on whole reviews in files of their own.
            is_whole = bool(marked) and all(opinion.sentence is None and not opinion.target for opinion in marked or ())
            opinions = None if marked is None else hash(frozenset(marked))
            self._compare("reader", file, {(*review, "rating"): reading.rating, (*review, is_whole): opinions})

    @property
    def readings_clash(self) -> bool:
        return any(share > 0 for share in self._shares_differing("reader"))

    @property
    def writers_differ(self) -> bool:
        """A review has one writer, so such ratings are readers'."""
        return any(share >= LEAST_DIFFERING for share in self._shares_differing("writer"))

    def _compare(self, whose: Whose, file: int, answers: dict[tuple[object, ...], float | None]) -> None:
        differences = []
        for question, answer in answers.items():
            if answer is not None:
                first_file, first_answer = self._first.setdefault(hash((whose, question)), (file, answer))
                differences += [first_answer != answer] if first_file != file else []
        self._shared[whose, file] += bool(differences)
        self._differing[whose, file] += any(differences)

    def _shares_differing(self, whose: Whose) -> list[float]:
        """For each file that is mostly about the reviews of earlier ones."""
        shared = {file: self._shared[whose, file] for file in self._rows}
        return [self._differing[whose, file] / n for file, n in shared.items() if n >= LEAST_SHARED * self._rows[file]]
