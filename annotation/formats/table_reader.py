"""Reads a table: a row per review, a row per reading, a column per annotator, or our own opinions-csv."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice
from typing import Any

import msgspec

from annotation.errors import BadFileError, Fault, InvalidInputError, quoted
from annotation.formats import delimited, sheets
from annotation.formats.cells import GivenRating, is_missing, parse_flag, parse_rating
from annotation.formats.columns import SECTION_ROLES, Columns, find_columns
from annotation.formats.context import Context
from annotation.formats.findings import Findings
from annotation.formats.locating import candidates
from annotation.formats.sources import Placed, Records, Source
from annotation.formats.tables import Row, Table
from annotation.formats.wording import TERM_SEPARATOR
from annotation.languages import is_language_code
from annotation.records import Opinion, ReadingRecord, ReviewRecord, Section, Span
from annotation.scales import parse_range, parse_scale, readers_scale

SAMPLE_ROWS = 300
# What some shops put where the writer gave no title.
_STARS_AS_TITLE = re.compile(r"(?:one|two|three|four|five|[1-5]) stars?", re.IGNORECASE)

Cells = dict[str, str]


def read_delimited(source: Source, context: Context) -> Records:
    return read_rows(delimited.read_table(source, context), context)


def read_sheet(source: Source, context: Context) -> Records:
    return read_rows(sheets.read_table(source, context), context)


def read_rows(table: Table, context: Context) -> Records:
    findings = context.findings
    first_rows = list(islice(table.rows, SAMPLE_ROWS))
    sample = [row.cells for row in first_rows]
    columns = find_columns(table.header.cells, sample, context.options.columns, is_annotators=context.is_annotators)
    show_columns(columns, table.header, first_rows, context)
    default_annotator = context.options.annotator if "annotator" in columns.roles else context.annotator
    rated = {role: columns.roles.get(role) for role in ("writer_rating", "rating")}
    rated["rating"] = next(iter(columns.readers.values()), rated["rating"])
    writer_scale, scale = (None if index is None else columns.scale_in_header(index) for index in rated.values())

    for row, cells, opinions in _readings(chain(first_rows, table.rows), columns, context):
        with findings.at(row.place):
            record = review_of(row, cells, columns, findings)
            _add_reading(record, cells, opinions, default_annotator)
            for annotator, index in columns.readers.items():
                if given := parse_rating(row.cells[index], columns.names[index]):
                    record.readings = [*(record.readings or ()), ReadingRecord(annotator=annotator, rating=given.value)]
                    _take_scale(record, given)
            record.writer_scale = record.writer_scale or writer_scale
            record.scale = record.scale or scale
            yield Placed(row.place, record)


def show_columns(columns: Columns, header: Row, first_rows: list[Row], context: Context) -> None:
    """Say how the columns were understood, and stop if they were not."""
    for index, name in enumerate(columns.names):
        cells = [row.cells[index] for row in first_rows]
        if header.cells[index].strip() or any(cells):
            context.layout.add_column(name, columns.role_of(index), cells)
    if columns.problem:
        raise BadFileError(Fault(header.place, columns.problem))
    for notice in columns.notices:
        context.findings.notice(notice)


def _readings(
    rows: Iterator[Row], columns: Columns, context: Context
) -> Iterator[tuple[Row, Cells, list[Opinion] | None]]:
    """Each row. With a row per opinion, the first row of each reading, with the opinions of all its rows."""
    by_role = ((row, {role: row.cells[index] for role, index in columns.roles.items()}) for row in rows)
    if not columns.roles.keys() & {"target", "target_start"}:
        yield from ((row, cells, None) for row, cells in by_role)
        return
    findings = context.findings
    for _, group in groupby(by_role, lambda pair: _reading_key(pair[1])):
        (row, cells), *_ = same_reading = list(group)
        opinions: list[Opinion] = []
        faults = len(findings.faults)
        for opinion_row, opinion_cells in same_reading:
            with findings.at(opinion_row.place):
                opinions += _opinions(opinion_cells) if "target_start" in cells else _typed_opinions(opinion_cells)
        # A reading that lacks one of its opinions would be a wrong one.
        if len(findings.faults) == faults:
            yield row, cells, opinions if cells["annotator"].strip() else None


def _reading_key(cells: Cells) -> tuple[str | None, ...]:
    return tuple(cells.get(role) for role in ("id", "text", "annotator", "kind", "round"))


def review_of(row: Row, cells: Cells, columns: Columns, findings: Findings) -> ReviewRecord:
    """`cells` are the row's, by their roles."""
    meta = {
        key: row.values[index] if row.values else cell
        for key, index in columns.meta.items()
        if (cell := row.cells[index].strip())
    }
    text, sections = _text_of(cells)
    record = ReviewRecord(id=cells.get("id", ""), text=text, sections=sections, meta=meta)
    if _STARS_AS_TITLE.fullmatch(title := cells.get("title", "").strip()):
        meta["title"] = title
        findings.notice("A title that only states the writer's stars was kept from annotators, as metadata", row.place)
    if not is_missing(language := cells.get("language", "").strip()):
        if is_language_code(language):
            record.language = language
        else:
            meta["language"] = language
            findings.notice("A language that is not a code like fr was kept as metadata only", row.place)
    if given := parse_rating(cells.get("writer_rating", ""), "writer_rating"):
        record.writer_rating = given.value
        if given.out_of is not None:
            record.writer_scale = (1, given.out_of)
        elif cells.get("writer_scale", "").strip():
            record.writer_scale = parse_range(cells["writer_scale"])
    if cells.get("sentences"):
        record.sentences = _decode(cells, "sentences", list[Span])
    return record


def _text_of(cells: Cells) -> tuple[str, list[Section]]:
    if _STARS_AS_TITLE.fullmatch(cells.get("title", "").strip()):
        cells = cells | {"title": ""}
    if not any(cells.get(role, "").strip() for role in SECTION_ROLES):
        return cells.get("text", ""), []
    text = ""
    sections = []
    for role in ("title", "text", "pros", "cons"):
        if part := cells.get(role, "").strip():
            text += "\n\n" if text else ""
            if role in SECTION_ROLES:
                sections.append(Section(role, (len(text), len(text) + len(part))))
            text += part
    return text, sections


def _add_reading(record: ReviewRecord, cells: Cells, opinions: list[Opinion] | None, default: str | None) -> None:
    given = parse_rating(cells.get("rating", ""), "rating")
    annotator = cells.get("annotator", "").strip() or (default if given else "")
    if annotator is None:
        raise InvalidInputError("this row has a rating but names no annotator")
    if not annotator:
        return
    reading = ReadingRecord(
        annotator=annotator,
        rating=given.value if given else None,
        opinions=opinions,
        assisted=parse_flag(cells.get("assisted", ""), "assisted"),
        note=cells.get("note", ""),
    )
    for field in ("seconds", "state", "kind", "round"):
        if cell := cells.get(field, "").strip():
            try:
                value = msgspec.convert(cell.replace(",", "."), ReadingRecord.__annotations__[field], strict=False)
            except msgspec.ValidationError:
                raise InvalidInputError(f"{quoted(cell)} cannot be read", field) from None
            setattr(reading, field, value)
    record.readings = [reading]
    if cells.get("rating_scale", "").strip():
        record.scale = parse_scale(cells["rating_scale"])
    elif given:
        _take_scale(record, given)


def _take_scale(record: ReviewRecord, given: GivenRating) -> None:
    if given.out_of is not None:
        if record.scale and record.scale[1] != given.out_of:
            raise InvalidInputError(f"one rating is out of {record.scale[1]}, and another out of {given.out_of:g}")
        record.scale = readers_scale(1, given.out_of)


def _opinions(cells: Cells) -> list[Opinion]:
    """None for the row that stands for a reading which found no opinions, else one."""
    target, category, polarity = (cells.get(role) or None for role in ("target", "category", "polarity"))
    if not (target or category or polarity):
        return []
    span = None
    if cells["target_start"]:
        span = (_decode(cells, "target_start", int), _decode(cells, "target_end", int))
        if cells.get("text", "")[span[0] : span[1]] != target:
            raise InvalidInputError(f"{quoted(target)} is not the text at {list(span)}", "target")
    terms = _decode(cells, "term_offsets", tuple[Span, ...]) if cells.get("term_offsets") else ()
    placed = TERM_SEPARATOR.join(cells.get("text", "")[start:end] for start, end in terms)
    if not cells.get("terms", placed).startswith(placed):
        raise InvalidInputError(f"{quoted(cells['terms'])} is not the text at term_offsets", "terms")
    unplaced = tuple(filter(None, cells.get("terms", "")[len(placed) :].split(TERM_SEPARATOR)))
    return [
        Opinion(
            sentence=_decode(cells, "sentence", int) if cells.get("sentence") else None,
            target=span,
            category=category,
            polarity=polarity,
            terms=terms,
            unplaced_target=target if target and not span else msgspec.UNSET,
            unplaced_terms=unplaced or msgspec.UNSET,
        )
    ]


def _typed_opinions(cells: Cells) -> list[Opinion]:
    """The same for a row that names its words without offsets. A repeated term is the one nearest to the target."""
    target, category, polarity = (cells.get(role, "").strip() or None for role in ("target", "category", "polarity"))
    target = None if target is None or is_missing(target) else target
    if not (target or category or polarity):
        return []
    text = _text_of(cells)[0]

    def places(words: str, role: str) -> list[Span]:
        if not (found := next(filter(None, candidates(text, (0, len(text)), words)), None)):
            raise InvalidInputError(f"{quoted(words)} is not in this row's text", role)
        return found

    span = None
    if target:
        found = places(target, "target")
        number = _decode(cells, "occurrence", int) if cells.get("occurrence", "").strip() else int(len(found) == 1)
        if not 1 <= number <= len(found):
            cause = f"the text has {quoted(target)} {len(found)} times. Say which it is in a column named occurrence"
            raise InvalidInputError(cause, "target")
        span = found[number - 1]
    named = filter(None, map(str.strip, cells.get("terms", "").split(TERM_SEPARATOR.strip())))
    terms = (min(places(term, "terms"), key=lambda place: abs(place[0] - (span or place)[0])) for term in named)
    return [Opinion(target=span, category=category, polarity=polarity, terms=tuple(terms))]


def _decode(cells: Cells, role: str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(cells.get(role, ""), type=kind, strict=False)
    except msgspec.DecodeError:
        raise InvalidInputError(f"{quoted(cells.get(role, ''))} cannot be read", role) from None
