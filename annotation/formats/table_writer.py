"""The ratings table, a row per reading, and the opinions table, a row per opinion. Writes them as CSV."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

import msgspec

from annotation.formats.cells import defuse
from annotation.formats.columns import OPINION_ROLES, meta_header
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.wording import TERM_SEPARATOR, range_text, target_text, term_texts
from annotation.occurrences import occurrence
from annotation.records import Opinion, ReadingRecord, ReviewRecord

_READING_COLUMNS = ["annotator", "rating", "assisted", "seconds"]
_STATUS_COLUMNS = ["state", "kind", "round", "note"]
_CONTEXT_COLUMNS = ["writer_scale", "rating_scale", "language"]
_SPREADSHEET_DIGITS = 15

Row = list[Any]


class Tables:
    def __init__(self, corpus: Corpus, guard: Callable[[str], str] = str) -> None:
        """People's text passes through `guard` on its way into a cell."""
        self._corpus, self._guard = corpus, guard
        self._reading_columns = _READING_COLUMNS + _STATUS_COLUMNS if corpus.everything else _READING_COLUMNS
        context = [*_CONTEXT_COLUMNS, *(guard(meta_header(key)) for key in corpus.meta_keys)]
        self.ratings_header = ["id", "text", "writer_rating", *self._reading_columns, *context]
        self.opinions_header = ["id", *self._reading_columns, *OPINION_ROLES, "text", "writer_rating", *context]

    def ratings(self, record: ReviewRecord) -> Iterator[Row]:
        before = [self._guard(record.id), self._guard(record.text), record.writer_rating]
        after = self._context_cells(record)
        for reading in record.readings or ():
            yield [*before, *self._reading_cells(reading), *after]
        if not record.readings:
            yield [*before, *[None] * len(self._reading_columns), *after]

    def opinions(self, record: ReviewRecord) -> Iterator[Row]:
        after = [_json(record.sentences), self._guard(record.text), record.writer_rating, *self._context_cells(record)]
        for reading in record.readings or ():
            before = [self._guard(record.id), *self._reading_cells(reading)]
            for opinion in reading.opinions or ():
                yield [*before, *self._opinion_cells(record, opinion), *after]
            if reading.opinions == []:
                yield [*before, *[None] * (len(OPINION_ROLES) - 1), *after]

    def _reading_cells(self, reading: ReadingRecord) -> Row:
        cells = [self._guard(reading.annotator), reading.rating, "TRUE" if reading.assisted else "FALSE"]
        status = [reading.state, reading.kind, reading.round, self._guard(reading.note)]
        return [*cells, reading.seconds, *(status if self._corpus.everything else ())]

    def _context_cells(self, record: ReviewRecord) -> Row:
        scales = [scale and range_text(scale) for scale in (record.writer_scale, record.scale)]
        return [*scales, record.language, *(self._meta_cell(record.meta.get(key)) for key in self._corpus.meta_keys)]

    def _meta_cell(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._guard(value)
        is_number = type(value) in (int, float) and len(repr(value)) <= _SPREADSHEET_DIGITS
        return value if value is None or is_number else _json(value)

    def _opinion_cells(self, record: ReviewRecord, opinion: Opinion) -> Row:
        """In the order of OPINION_ROLES, up to the review's own sentences."""
        guard, text, target = self._guard, record.text, opinion.target
        sentence = record.sentences[opinion.sentence] if record.sentences and opinion.sentence is not None else None
        return [
            opinion.sentence,
            sentence and guard(text[sentence[0] : sentence[1]]),
            guard(target_text(text, opinion) or ""),
            sentence and target and occurrence(text, sentence, target),
            guard(opinion.category or ""),
            guard(opinion.polarity or ""),
            guard(TERM_SEPARATOR.join(term_texts(text, opinion))),
            *(target or (None, None)),
            _json(opinion.terms) if opinion.terms else None,
        ]


def write_ratings(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    tables = Tables(corpus, _csv_text)
    write_csv(output, tables.ratings_header, (row for record in corpus.records() for row in tables.ratings(record)))


def write_opinions(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    tables = Tables(corpus, _csv_text)
    write_csv(output, tables.opinions_header, (row for record in corpus.records() for row in tables.opinions(record)))


def write_csv(output: IO[bytes], header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    output.write(codecs.BOM_UTF8)  # Without it, Excel reads the file in the system's legacy encoding.
    text = io.TextIOWrapper(output, encoding="utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(header)
        writer.writerows(rows)
    finally:
        text.detach()


def _csv_text(text: str) -> str:
    return defuse(text.replace("\0", "\ufffd"))  # pandas and R end a cell at a NUL.


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
