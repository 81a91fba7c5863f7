"""Reads brat's standoff format: a .txt and an .ann for each review, in a folder for each annotator."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from annotation.errors import InvalidInputError, quoted
from annotation.formats.context import Context
from annotation.formats.sources import Placed, Records, Source
from annotation.formats.span_reading import (
    UNMARKED,
    Link,
    Region,
    names_category,
    names_polarity,
    opinions_of,
    verified,
)
from annotation.records import ReadingRecord, ReviewRecord, Span

_TEXT_BOUND = re.compile(r"(T\S*)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?", re.DOTALL)
_ATTRIBUTE = re.compile(r"[AM]\S*\t(\S+) (\S+)(?: (\S+))?\s*")
_RELATION = re.compile(r"R\S*\t(\S+) [^\s:]+:(\S+) [^\s:]+:(\S+)\s*")
_NOTE = re.compile(r"#\S*\t\S+ \S+\t(.*)", re.DOTALL)
_NOT_KEPT = {"E": "An event", "N": "A normalisation", "*": "An equivalence"}
# Readerly's own export has this in its settings, and only the reviews that were read.
_OUR_RELATION = "describes\tArg1:term,"
_OUR_UNREAD_FOLDER = "reviews"


@dataclass
class _Standoff:
    regions: dict[str, Region] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read(source: Source, context: Context) -> Records:
    findings, encoding = context.findings, context.options.encoding
    record = ReviewRecord(id=source.path.stem, text=source.text(encoding))
    if source.annotations is None:
        yield Placed(source.name, record)
        return
    place, faults = source.annotations.name, len(findings.faults)
    standoff = _Standoff()
    # Spans first, since the other lines refer to them.
    for number, line in sorted(enumerate(source.annotations.lines(encoding), 1), key=lambda pair: pair[1][:1] != "T"):
        if line.strip():
            with findings.at(line_place := f"{place}, line {number}"):
                _add_line(standoff, line.rstrip("\r\n"), record.text, context, line_place)
    if len(findings.faults) > faults:
        return
    with findings.at(place):
        if standoff.regions or context.options.unmarked_is_read or _is_our_export(source):
            opinions = opinions_of(record.text, standoff.regions, standoff.links, context, place)
            note = "\n".join(standoff.notes)
            record.readings = [ReadingRecord(annotator=_annotator(source, context), opinions=opinions, note=note)]
        else:
            findings.notice(UNMARKED, place)
        yield Placed(place, record)


def _annotator(source: Source, context: Context) -> str:
    folders = PurePosixPath(source.short_name).parent
    if not folders.parts:  # All the files are in one folder.
        is_in_zip = source.path.parent.suffix.lower() == ".zip"
        return context.options.annotator or ("" if is_in_zip else source.path.parent.name) or context.annotator
    # ann/batch-1 and train/ann are both ann's.
    return next((name for name in folders.parts if name not in ("train", "dev", "test")), context.annotator)


def _is_our_export(source: Source) -> bool:
    has_ours = source.settings is not None and _OUR_RELATION in source.settings.text("utf-8")
    return has_ours and source.path.parent.name != _OUR_UNREAD_FOLDER


def _add_line(standoff: _Standoff, line: str, text: str, context: Context, place: str) -> None:
    if match := _TEXT_BOUND.fullmatch(line):
        if match[1] in standoff.regions:
            raise InvalidInputError(f"the id {quoted(match[1])} is used twice")
        standoff.regions[match[1]] = Region(_spans(match[3], match[4], text, context, place), [match[2]])
    elif match := _ATTRIBUTE.fullmatch(line):
        _add_attribute(standoff, match[2], match[1], match[3], context, place)
    elif match := _RELATION.fullmatch(line):
        if not any(end.startswith("E") for end in match.group(2, 3)):
            standoff.links.append(Link((match[2], match[3]), match[1]))
    elif match := _NOTE.fullmatch(line):
        standoff.notes.append(match[1])
    elif line[0] in _NOT_KEPT and "\t" in line:
        context.findings.notice(f"{_NOT_KEPT[line[0]]} was not kept", place)
    else:
        raise InvalidInputError(f"{quoted(line)} is not a line of brat's, which has a tab after its id")


def _add_attribute(standoff: _Standoff, key: str, name: str, value: str | None, context: Context, place: str) -> None:
    region = standoff.regions.get(key)
    if region is None and key.startswith("T"):
        raise InvalidInputError(f"the attribute is of {quoted(key)}, which is not there")
    if region and value and names_category(name) and not names_polarity(name):
        region.categories.append(value)
    elif region and ((value and names_polarity(name)) or context.labels.is_polarity(value or name)):
        region.polarity = value or name
    else:
        context.findings.notice(f"The attribute {quoted(name)} is no polarity or category, and was not kept", place)


def _spans(offsets: str, words: str | None, text: str, context: Context, place: str) -> list[Span]:
    """Fragments that only white space parts, as at a line break, are one span."""
    fragments = sorted((int(start), int(end)) for start, end in map(str.split, offsets.split(";")))
    spans = fragments[:1]
    for start, end in fragments[1:]:
        if text[spans[-1][1] : start].strip():
            spans.append((start, end))
        else:
            spans[-1] = (spans[-1][0], end)
    if words is None or words.split() == " ".join(text[start:end] for start, end in fragments).split():
        return [verified(text, span, None, context.findings, place) for span in spans]
    return [verified(text, (spans[0][0], spans[-1][1]), words, context.findings, place)]
