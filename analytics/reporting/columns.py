"""A study's records as columns, which take a small part of their memory. Texts are not kept."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar, get_args

import numpy as np
from numpy.typing import DTypeLike, NDArray

from analytics.measures.arrays import Floats, Ints, Mask
from analytics.reporting.rating_data import Writers
from annotation.names import GOLD
from annotation.records import Kind, ReadingRecord, ReviewRecord, State, counting_readings

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

STATES: tuple[str, ...] = get_args(State)
KINDS: tuple[str, ...] = get_args(Kind)
NONE = -1

_REVIEWS_AT_ONCE = 1000


class Reviews(NamedTuple):
    length: Ints
    language: Ints


class Metadata(NamedTuple):
    review: Ints
    key: Ints
    value: Ints  # NONE for what cannot name a group, such as a list.


class Answers(NamedTuple):
    """Every reading, and every gold."""

    review: Ints
    rater: Ints
    is_gold: Mask
    counts: Mask
    assisted: Mask
    marked: Mask  # Whether it did the opinions task.
    state: Ints
    kind: Ints
    round: Ints
    guidelines: Ints
    day: Ints  # The ordinal of the date that it was submitted on.
    rating: Floats
    seconds: Floats


class Opinions(NamedTuple):
    """Sorted by answer. Without a target, start and end are NONE."""

    answer: Ints
    sentence: Ints
    start: Ints
    end: Ints
    words: Ints  # The target's.
    category: Ints  # 0 for none, as is polarity.
    polarity: Ints
    unplaced: Ints  # Equal where two name the same things that their text does not hold.
    term_count: Ints


class Terms(NamedTuple):
    """In the order of their opinions."""

    start: Ints
    end: Ints


class _Numbers(dict[K, int], Generic[K]):
    """Numbers each value as it first comes."""

    def __missing__(self, value: K) -> int:
        self[value] = len(self)
        return self[value]

    def of(self, values: Iterable[K]) -> Ints:
        return _array(map(self.__getitem__, values))


class Columns:
    """A column of names holds positions in one of the lists here. Whole numbers have NONE for null, and floats NaN."""

    def __init__(self, records: Iterable[ReviewRecord]) -> None:
        self.ids: list[str] = []
        self._numbers: dict[str, _Numbers[Any]] = defaultdict(_Numbers)
        self._parts: dict[type, list[Sequence[NDArray[Any]]]] = defaultdict(list)
        self._answer_count = 0
        for labels in ("category", "polarity"):
            self._numbers[labels].of([None])
        for batch in _batches(iter(records)):
            self._add_answers(batch)
            self._add_reviews(batch)

        self.reviews, self.writers = self._joined(Reviews), self._joined(Writers)
        self.metadata, self.terms = self._joined(Metadata), self._joined(Terms)
        self.answers, self.opinions = self._joined(Answers), self._joined(Opinions)
        self.names = self._sorted("rater", self.answers.rater)
        self.categories = self._sorted("category", self.opinions.category)
        self.polarities = self._sorted("polarity", self.opinions.polarity)
        self.languages, self.words = list(self._numbers["language"]), list(self._numbers["words"])
        self.meta_keys, self.meta_values = list(self._numbers["key"]), list(self._numbers["value"])
        self._numbers.clear()

    def _add_reviews(self, records: list[ReviewRecord]) -> None:
        numbers = self._numbers
        self._keep(Reviews(_array(len(r.text) for r in records), numbers["language"].of(r.language for r in records)))
        writers = np.array([(r.writer_rating, *(r.writer_scale or (None, None))) for r in records], float)
        self._keep(Writers(*writers.reshape(-1, 3).T))
        values = numbers["value"]
        self._keep(
            Metadata(
                len(self.ids) + _owners(len(r.meta) for r in records),
                numbers["key"].of(key for r in records for key in r.meta),
                _array(
                    values[str(value)] if isinstance(value, str | int | float | date) else NONE
                    for r in records
                    for value in r.meta.values()
                ),
            )
        )
        self.ids += [record.id for record in records]

    def _add_answers(self, records: list[ReviewRecord]) -> None:
        readings = [record.readings or () for record in records]
        counting = set(map(id, chain.from_iterable(map(counting_readings, readings))))
        golds = [ReadingRecord(GOLD, rating=r.gold.rating, opinions=r.gold.opinions) for r in records if r.gold]
        answers = [*chain.from_iterable(readings), *golds]
        reviews = np.append(_owners(map(len, readings)), _owners(r.gold is not None for r in records))
        self._keep(
            Answers(
                review=len(self.ids) + reviews,
                rater=self._numbers["rater"].of([a.annotator for a in answers]),
                is_gold=np.arange(len(answers)) >= len(answers) - len(golds),
                counts=_array(map(counting.__contains__, map(id, answers)), bool),
                assisted=_array([a.assisted for a in answers], bool),
                marked=_array([a.opinions is not None for a in answers], bool),
                state=_array([STATES.index(a.state) for a in answers], np.int8),
                kind=_array([KINDS.index(a.kind) for a in answers], np.int8),
                round=_array([a.round for a in answers]),
                guidelines=_array([NONE if a.guidelines is None else a.guidelines for a in answers]),
                day=_array([a.submitted_at.toordinal() if a.submitted_at else NONE for a in answers]),
                rating=_array([np.nan if a.rating is None else a.rating for a in answers], float),
                seconds=_array([np.nan if a.seconds is None else a.seconds for a in answers], float),
            )
        )
        self._add_opinions(answers, [records[review].text for review in reviews.tolist()])

    def _add_opinions(self, answers: list[ReadingRecord], texts: list[str]) -> None:
        numbers, marked = self._numbers, [answer.opinions or () for answer in answers]
        opinions, owners = list(chain.from_iterable(marked)), _owners(map(len, marked))
        targets = [opinion.target or (NONE, NONE) for opinion in opinions]
        terms = list(map(attrgetter("terms"), opinions))
        words = [texts[owner][start:end] for owner, (start, end) in zip(owners.tolist(), targets, strict=True)]
        self._keep(
            Opinions(
                self._answer_count + owners,
                _array([NONE if o.sentence is None else o.sentence for o in opinions]),
                *_spans(targets),
                numbers["words"].of(words),
                numbers["category"].of(map(attrgetter("category"), opinions)),
                numbers["polarity"].of(map(attrgetter("polarity"), opinions)),
                numbers["unplaced"].of(map(attrgetter("unplaced_target", "unplaced_terms"), opinions)),
                _array(map(len, terms)),
            )
        )
        self._keep(Terms(*_spans(chain.from_iterable(terms))))
        self._answer_count += len(answers)

    def _keep(self, table: Sequence[NDArray[Any]]) -> None:
        self._parts[type(table)].append(table)

    def _joined(self, table: type[T]) -> T:
        return table(*map(np.concatenate, zip(*self._parts.pop(table), strict=True)))

    def _sorted(self, name: str, column: Ints) -> list[str]:
        """Renumbers the column, so that it sorts as its names do."""
        names = [value or "" for value in self._numbers[name]]
        order = sorted(range(len(names)), key=names.__getitem__)
        column[:] = np.argsort(order)[column]
        return [names[number] for number in order]


def _batches(records: Iterator[ReviewRecord]) -> Iterator[list[ReviewRecord]]:
    yield []  # So that a study with no reviews has its columns too.
    yield from iter(lambda: list(islice(records, _REVIEWS_AT_ONCE)), [])


def _array(values: Iterable[Any], kind: DTypeLike = np.int32) -> NDArray[Any]:
    return np.fromiter(values, kind)


def _owners(sizes: Iterable[int]) -> Ints:
    """For the items of several lists of these sizes, the position of the list that each is in."""
    counts = _array(sizes)
    return np.repeat(np.arange(len(counts)), counts)


def _spans(spans: Iterable[tuple[int, int]]) -> tuple[Ints, Ints]:
    flat = _array(chain.from_iterable(spans))
    return flat[::2], flat[1::2]
