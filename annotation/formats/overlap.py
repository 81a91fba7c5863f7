"""Notices files that answer the same reviews differently, as those of several annotators do."""

from collections import Counter

from annotation.records import ReviewRecord

# Two scrapes of one site overlap too, but they seldom differ.
LEAST_SHARED = 0.5
LEAST_DIFFERING = 0.2


class Overlap:
    def __init__(self) -> None:
        self._first: dict[int, tuple[int, float]] = {}  # Each answer to each review, and its file.
        self._rows: Counter[int] = Counter()
        self._shared: Counter[int] = Counter()
        self._differing: Counter[int] = Counter()
        self.readings_clash = False

    def add(self, file: int, record: ReviewRecord) -> None:
        """Only a review's first reading is looked at: a file that is one person's has no more."""
        review = record.id.strip() or record.text
        self._rows[file] += 1
        if (differs := self._differs(file, (review,), record.writer_rating)) is not None:
            self._shared[file] += 1
            self._differing[file] += differs
        for reading in (record.readings or [])[:1]:
            marked = reading.opinions
            # SemEval keeps the opinions on whole reviews in files of their own.
            is_whole = bool(marked) and all(opinion.sentence is None and not opinion.target for opinion in marked or ())
            opinions = None if marked is None else hash(frozenset(marked))
            for task, answer in (("rating", reading.rating), (f"opinions {is_whole}", opinions)):
                self.readings_clash |= bool(self._differs(file, (review, reading.annotator, task), answer))

    @property
    def writers_differ(self) -> bool:
        """A review has one writer, so such ratings are readers'."""
        return any(
            shared >= LEAST_SHARED * self._rows[file] and self._differing[file] >= LEAST_DIFFERING * shared
            for file, shared in self._shared.items()
        )

    def _differs(self, file: int, question: tuple[str, ...], answer: float | None) -> bool | None:
        """None unless this file and an earlier one both answer it."""
        if answer is None:
            return None
        first_file, first_answer = self._first.setdefault(hash(question), (file, answer))
        return None if first_file == file else first_answer != answer
