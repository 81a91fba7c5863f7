"""Reads CSV: a row per review, a row per reading, or our own opinions-csv."""

from itertools import groupby
from typing import Any

import msgspec

from annotation.errors import BadFileError, Fault, InvalidInputError, quoted
from annotation.formats.cells import is_missing, parse_flag, parse_rating
from annotation.formats.columns import SECTION_ROLES, find_columns
from annotation.formats.delimited import read_table
from annotation.formats.findings import Findings
from annotation.formats.sources import DEFAULT_ANNOTATOR, Placed, ReadOptions, Records, Source
from annotation.formats.wording import TERM_SEPARATOR
from annotation.languages import is_language_code
from annotation.records import Opinion, ReadingRecord, ReviewRecord, Section, Span
from annotation.scales import parse_range, parse_scale, readers_scale

Cells = dict[str, str]


def read(source: Source, options: ReadOptions, findings: Findings) -> Records:
    table = read_table(source, source.text(options.encoding, findings), findings)
    try:
        may_guess = bool(options.format) or not source.name.lower().endswith(".txt")
        columns = find_columns(table.header.cells, [row.cells for row in table.rows], may_guess_text=may_guess)
    except InvalidInputError as error:
        raise BadFileError(Fault(table.header.place, str(error))) from None
    for notice in columns.notices:
        findings.notice(notice)

    default_annotator = options.annotator or (None if "annotator" in columns.roles else DEFAULT_ANNOTATOR)
    rows = ((row, {role: row.cells[index] for role, index in columns.roles.items()}) for row in table.rows)
    has_opinions = "target_start" in columns.roles
    # In opinions-csv, the rows of one reading follow each other.
    for _, group in groupby(rows, lambda pair: _reading_key(pair[1]) if has_opinions else pair[0].place):
        (row, cells), *_ = same_reading = list(group)
        opinions: list[Opinion] | None = None
        if has_opinions and cells["annotator"].strip():
            opinions = []
            for opinion_row, opinion_cells in same_reading:
                with findings.at(opinion_row.place):
                    opinions += _opinions(opinion_cells)
        with findings.at(row.place):
            meta = {key: value for key, index in columns.meta.items() if (value := row.cells[index].strip())}
            record = _review(cells, meta)
            if "language" in meta:
                findings.notice("A language that is not a code like fr was kept as metadata only", row.place)
            _add_reading(record, cells, opinions, default_annotator)
            yield Placed(row.place, record)


def _reading_key(cells: Cells) -> tuple[str | None, ...]:
    return tuple(cells.get(role) for role in ("id", "text", "annotator", "kind", "round"))


def _review(cells: Cells, meta: dict[str, Any]) -> ReviewRecord:
    record = ReviewRecord(id=cells.get("id", ""), text=cells.get("text", ""), meta=meta)
    if any(cells.get(role, "").strip() for role in SECTION_ROLES):
        record.text, record.sections = _join_sections(cells)
    if not is_missing(language := cells.get("language", "").strip()):
        if is_language_code(language):
            record.language = language
        else:
            meta["language"] = language
    if given := parse_rating(cells.get("writer_rating", ""), "writer_rating"):
        record.writer_rating = given.value
        if given.out_of is not None:
            record.writer_scale = (1, given.out_of)
        elif cells.get("writer_scale", "").strip():
            record.writer_scale = parse_range(cells["writer_scale"])
    if cells.get("sentences"):
        record.sentences = _decode(cells, "sentences", list[Span])
    return record


def _join_sections(cells: Cells) -> tuple[str, list[Section]]:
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
    elif given and given.out_of is not None:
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


def _decode(cells: Cells, role: str, kind: Any) -> Any:
    try:
        return msgspec.json.decode(cells.get(role, ""), type=kind, strict=False)
    except msgspec.DecodeError:
        raise InvalidInputError(f"{quoted(cells.get(role, ''))} cannot be read", role) from None
