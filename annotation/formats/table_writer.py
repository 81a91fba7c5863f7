"""Writes ratings-csv, a row per reading, and opinions-csv, a row per opinion."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

import msgspec

from annotation.formats.cells import defuse
from annotation.formats.columns import OPINION_ROLES, meta_header
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.wording import TERM_SEPARATOR, target_text, term_texts
from annotation.occurrences import occurrence
from annotation.records import Opinion, ReadingRecord, ReviewRecord

_READING_COLUMNS = ["annotator", "rating", "assisted", "seconds"]
_STATUS_COLUMNS = ["state", "kind", "round", "note"]
_CONTEXT_COLUMNS = ["writer_scale", "rating_scale", "language"]


def write_ratings(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    reading_columns = _reading_columns(corpus)

    def rows() -> Iterator[list[Any]]:
        for record in corpus.records():
            before = [defuse(record.id), defuse(record.text), record.writer_rating]
            after = _context_cells(record, corpus)
            for reading in record.readings or ():
                yield [*before, *_reading_cells(reading, corpus), *after]
            if not record.readings:
                yield [*before, *[None] * len(reading_columns), *after]

    write_csv(output, ["id", "text", "writer_rating", *reading_columns, *_context_columns(corpus)], rows())


def write_opinions(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    def rows() -> Iterator[list[Any]]:
        for record in corpus.records():
            after = [
                _json(record.sentences),
                defuse(record.text),
                record.writer_rating,
                *_context_cells(record, corpus),
            ]
            for reading in record.readings or ():
                before = [defuse(record.id), *_reading_cells(reading, corpus)]
                for opinion in reading.opinions or ():
                    yield [*before, *_opinion_cells(record, opinion), *after]
                if reading.opinions == []:
                    yield [*before, *[None] * (len(OPINION_ROLES) - 1), *after]

    header = ["id", *_reading_columns(corpus), *OPINION_ROLES, "text", "writer_rating", *_context_columns(corpus)]
    write_csv(output, header, rows())


def write_csv(output: IO[bytes], header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    output.write(codecs.BOM_UTF8)  # Without it, Excel reads the file in the system's legacy encoding.
    text = io.TextIOWrapper(output, encoding="utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(header)
        writer.writerows(rows)
    finally:
        text.detach()


def _reading_columns(corpus: Corpus) -> list[str]:
    return _READING_COLUMNS + _STATUS_COLUMNS if corpus.everything else _READING_COLUMNS


def _reading_cells(reading: ReadingRecord, corpus: Corpus) -> list[Any]:
    cells = [defuse(reading.annotator), reading.rating, "TRUE" if reading.assisted else "FALSE", reading.seconds]
    return [*cells, reading.state, reading.kind, reading.round, defuse(reading.note)] if corpus.everything else cells


def _context_columns(corpus: Corpus) -> list[str]:
    return [*_CONTEXT_COLUMNS, *(defuse(meta_header(key)) for key in corpus.meta_keys)]


def _context_cells(record: ReviewRecord, corpus: Corpus) -> list[Any]:
    # Excel would turn 1-5 into a date.
    scales = [scale and f"{scale[0]:g} to {scale[1]:g}" for scale in (record.writer_scale, record.scale)]
    return [*scales, record.language, *(_meta_cell(record.meta.get(key)) for key in corpus.meta_keys)]


def _meta_cell(value: Any) -> str | None:
    if isinstance(value, str):
        return defuse(value)
    return None if value is None else _json(value)


def _opinion_cells(record: ReviewRecord, opinion: Opinion) -> list[Any]:
    """In the order of OPINION_ROLES, up to the review's own sentences."""
    text, target = record.text, opinion.target
    sentence = record.sentences[opinion.sentence] if record.sentences and opinion.sentence is not None else None
    return [
        opinion.sentence,
        sentence and defuse(text[sentence[0] : sentence[1]]),
        defuse(target_text(text, opinion) or ""),
        sentence and target and occurrence(text, sentence, target),
        defuse(opinion.category or ""),
        defuse(opinion.polarity or ""),
        defuse(TERM_SEPARATOR.join(term_texts(text, opinion))),
        *(target or (None, None)),
        _json(opinion.terms) if opinion.terms else None,
    ]


def _json(value: Any) -> str:
    return msgspec.json.encode(value).decode()
