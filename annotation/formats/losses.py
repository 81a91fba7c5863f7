"""What a format can lack room for, and how much of it a review has."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from annotation.formats.conll import taggable
from annotation.formats.xlsx_writer import fits_a_cell
from annotation.formats.xml_markup import FORBIDDEN
from annotation.records import Opinion, ReadingRecord, ReviewRecord


class Loss(NamedTuple):
    what: str
    amount: Callable[[ReviewRecord], int]


def _of_readings(what: str, has: Callable[[ReadingRecord], bool]) -> Loss:
    return Loss(what, lambda record: sum(map(has, record.readings or ())))


def _of_opinions(what: str, amount: Callable[[Opinion], int]) -> Loss:
    return Loss(what, lambda record: sum(map(amount, _opinions(record))))


def _opinions(record: ReviewRecord) -> Iterator[Opinion]:
    return (opinion for reading in record.readings or () for opinion in reading.opinions or ())


def _overlapping(record: ReviewRecord) -> int:
    marked = ([opinion for opinion in reading.opinions or () if opinion.target] for reading in record.readings or ())
    return sum(len(opinions) - len(taggable(opinions)) for opinions in marked)


GOLD = Loss("Gold readings, which need an export of the gold labels", lambda record: record.gold is not None)
WRITER_RATINGS = Loss("Writers' ratings", lambda record: record.writer_rating is not None)
METADATA = Loss("Reviews' metadata and language", lambda record: 1)
SECTIONS = Loss("Marks of sections, such as pros and cons", lambda record: len(record.sections))
SENTENCES = Loss("Sentence boundaries", lambda record: max(len(record.sentences or ()) - 1, 0))
SENTENCE_IDS = Loss("Sentence ids", lambda record: len(record.sentence_ids or ()))
OUT_OF_SCOPE = Loss("OutOfScope marks", lambda record: len(record.out_of_scope))
CONTROLS = Loss("Control characters, which become U+FFFD", lambda record: len(FORBIDDEN.findall(record.text)))
NULS = Loss("NUL characters, which become U+FFFD", lambda record: record.text.count("\0"))
LONG_TEXTS = Loss("Texts too long for a cell of Excel", lambda record: not fits_a_cell(record.text))
UNMARKED_REVIEWS = Loss(
    "Reviews that nobody marked for opinions", lambda record: all(r.opinions is None for r in record.readings or ())
)

UNMARKED_READINGS = _of_readings("Readings without the opinion task", lambda reading: reading.opinions is None)
UNDONE_TASKS = _of_readings(
    "That a reading did not do the opinion task; it seems to have found none", lambda reading: reading.opinions is None
)
RATINGS = _of_readings("Readers' ratings", lambda reading: reading.rating is not None)
ASSISTED = _of_readings("Marks on assisted readings", lambda reading: reading.assisted)
SECONDS = _of_readings("Times taken", lambda reading: reading.seconds is not None)
NOTES = _of_readings("Notes to the lead", lambda reading: bool(reading.note))
STAMPS = _of_readings(
    "Guideline versions and times of submitting", lambda reading: bool(reading.guidelines or reading.submitted_at)
)

OPINIONS = _of_opinions("Opinions", lambda opinion: 1)
UNTARGETED = _of_opinions("Opinions without a target span", lambda opinion: opinion.target is None)
UNTARGETED_PLACES = UNTARGETED._replace(what="Sentences and terms of opinions without a target span")
TERMS = _of_opinions("Polarity terms", lambda opinion: len(opinion.terms) + len(opinion.unplaced_terms or ()))
UNPLACED_TERMS = _of_opinions("Polarity terms without a span", lambda opinion: len(opinion.unplaced_terms or ()))
TERM_LINKS = _of_opinions("Links from polarity terms to their opinions", lambda opinion: len(opinion.terms))
OVERLAPPING = Loss("Opinions whose target overlaps another's", _overlapping)
