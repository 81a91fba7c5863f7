"""Reads doccano's JSON Lines: a file for each person, named after them."""

from typing import Any

from msgspec import Struct

from annotation.errors import InvalidInputError
from annotation.formats.carried_fields import CarriedFields
from annotation.formats.cells import is_rating, parse_rating
from annotation.formats.context import Context
from annotation.formats.json_items import Item, convert, first_items, read_items
from annotation.formats.sources import Placed, Records, Source
from annotation.formats.span_reading import UNMARKED, Link, Region, from_utf16, opinions_of, verified
from annotation.names import EVERYONE
from annotation.occurrences import is_whole_words
from annotation.records import ReadingRecord, Span

_LABEL_KEYS = ("label", "labels", "entities", "cats")
_OWN_KEYS = {*_LABEL_KEYS, "relations", "Comments"}
_MISCOUNTED = (
    "A span after an emoji cuts a word, and would not if the emoji counted as one. "
    "doccano counts it as two: check offsets that were made elsewhere"
)


class _Entity(Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None


class _Relation(Struct):
    from_id: int | str
    to_id: int | str
    type: str = ""


def recognises(items: list[Item]) -> bool:
    """By its own keys or by spans. A bare list of labels can be any data set's."""
    if any("readings" in item for item in items):
        return False
    if any("annotation_approver" in item for item in items):
        return True
    lists = [labels for item in items for key in _LABEL_KEYS if isinstance(labels := item.get(key), list)]
    has_own_keys = any("Comments" in item or "relations" in item for item in items)
    return bool(lists) and (has_own_keys or all(_is_a_span(label) for labels in lists for label in labels))


def read(source: Source, context: Context) -> Records:
    encoding, findings = context.options.encoding, context.findings
    sample = first_items(source, encoding)
    if any(item.get("annotations") for item in sample):
        raise source.fault("it gives labels by number, as old versions of doccano did. Export it with the labels' text")
    carried = CarriedFields(source.name, list(map(_carried, sample)), context)
    name = source.path.stem
    if name == EVERYONE or (source.alone and context.options.annotator):
        name = context.annotator
    # Readerly's own export has only the items that were read. doccano's has them all, and numbers them.
    is_ours = all(isinstance(item.get("id"), str) and "Comments" not in item for item in sample)
    is_ours = is_ours and (not source.alone or any(item.get("entities") for item in sample))
    for place, item in read_items(source, encoding, findings):
        with findings.at(place):
            record = carried.review(place, _carried(item))
            reading = _reading(item, name, record.text, context, place)
            if reading.opinions is None and reading.rating is None:
                if context.options.unmarked_is_read or is_ours:
                    reading.opinions = []
                elif reading.note:
                    reading.state = "skipped"
            if reading.opinions is not None or reading.rating is not None or reading.note:
                record.readings = [reading]
            else:
                findings.notice(UNMARKED, place)
            yield Placed(place, record)


def _is_a_span(label: Any) -> bool:
    if isinstance(label, dict):
        return "start_offset" in label
    return isinstance(label, list) and list(map(type, label)) == [int, int, str]


def _is_words(text: str, span: Span) -> bool:
    words = text[span[0] : span[1]]
    return 0 <= span[0] < span[1] <= len(text) and words == words.strip() and is_whole_words(text, span)


def _carried(item: Item) -> Item:
    # Up to version 1.5 the text was under "data".
    text_key = "data" if "text" not in item else "text"
    return {"text" if key == text_key else key: value for key, value in item.items() if key not in _OWN_KEYS}


def _reading(item: Item, name: str, text: str, context: Context, place: str) -> ReadingRecord:
    def span(start: int, end: int) -> list[Span]:
        # Labels that were uploaded to doccano, not made in it, keep the offsets that they came with.
        converted = from_utf16(text, (start, end))
        if converted != (start, end) and not _is_words(text, converted) and _is_words(text, (start, end)):
            context.findings.notice(_MISCOUNTED, place)
        return [verified(text, converted, None, context.findings, place)]

    reading = ReadingRecord(annotator=name)
    regions = {}
    labels = [label for key in _LABEL_KEYS for label in convert(item.get(key) or [], list[Any])]
    for number, label in enumerate(labels):
        key = f"label {number}"
        if isinstance(label, dict):
            entity = convert(label, _Entity)
            key = key if entity.id is None else str(entity.id)
            regions[key] = Region(span(entity.start_offset, entity.end_offset), [entity.label])
        elif isinstance(label, list):
            start, end, named = convert(label, tuple[int, int, str])
            regions[key] = Region(span(start, end), [named])
        elif not is_rating(str(label)):
            regions[key] = Region([], [str(label)])
        elif reading.rating is not None:
            raise InvalidInputError("it has two ratings")
        elif given := parse_rating(str(label), "rating"):
            reading.rating = given.value
    relations = convert(item.get("relations") or [], list[_Relation])
    links = [Link((str(relation.from_id), str(relation.to_id)), relation.type) for relation in relations]
    if regions or (reading.rating is not None and "entities" in item):
        reading.opinions = opinions_of(text, regions, links, context, place)
    comments = convert(item.get("Comments") or [], list[str | Item])
    reading.note = "\n".join(str(note.get("comment", "")) if isinstance(note, dict) else note for note in comments)
    return reading
