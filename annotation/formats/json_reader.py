"""Reads JSON objects as our own records or, where their keys are other ones, as the rows of a table."""

from typing import Any

from annotation.errors import InvalidInputError
from annotation.formats.cells import parse_rating
from annotation.formats.columns import header_key
from annotation.formats.context import Context
from annotation.formats.findings import Findings
from annotation.formats.json_items import Item, as_text, convert, first_items, read_items
from annotation.formats.limits import MAX_COLUMNS
from annotation.formats.sources import Placed, Records, Source
from annotation.formats.table_reader import read_rows
from annotation.formats.tables import Row, Table
from annotation.records import ReviewRecord, plain_number

_KNOWN_KEYS = frozenset(ReviewRecord.__struct_fields__)
# No table can hold what these do.
_STRUCTURE_KEYS = {"readings", "gold", "sentences", "sections", "opinions"}
_ALIASES = {"review_id": "id", "rating": "writer_rating", "stars": "writer_rating"}


def read(source: Source, context: Context) -> Records:
    sample = first_items(source, context.options.encoding)
    keys = list(dict.fromkeys(key for item in sample for key in item))
    if _STRUCTURE_KEYS.isdisjoint(keys):
        chosen = set(map(header_key, context.options.columns)).intersection(map(header_key, keys))
        is_a_reading = "rating" in keys and ("annotator" in keys or context.is_annotators)
        if keys and (chosen or is_a_reading or "text" not in keys):
            yield from read_rows(_as_table(source, context), context)
            return
        if _KNOWN_KEYS.intersection(keys) <= {"id", "text", "writer_rating", "language"}:
            _show_columns(keys, sample, context)
    for place, item in read_items(source, context.options.encoding, context.findings):
        with context.findings.at(place):
            if "text" not in item:
                raise InvalidInputError('a review must be a JSON object with a "text" key')
            yield Placed(place, convert(_tidy(item, context.annotator), ReviewRecord))


def _show_columns(keys: list[str], sample: list[Item], context: Context) -> None:
    roles = {key: key for key in keys if key in _KNOWN_KEYS}
    for key, role in _ALIASES.items():
        if key in keys and role not in roles.values():
            roles[key] = role
    for key in keys[:MAX_COLUMNS]:
        context.layout.add_column(key, roles.get(key, "meta"), [as_text(item.get(key)) for item in sample])


def _as_table(source: Source, context: Context) -> Table:
    encoding = context.options.encoding
    keys: dict[str, Any] = {}
    for _, item in read_items(source, encoding, Findings()):
        keys |= item
        if len(keys) > MAX_COLUMNS:
            raise source.fault(f"its objects have more than the limit of {MAX_COLUMNS:,} different keys")
    values = ((place, list(map(item.get, keys))) for place, item in read_items(source, encoding, context.findings))
    return Table(Row(source.name, list(keys)), (Row(place, list(map(as_text, row)), row) for place, row in values))


def _tidy(fields: dict[str, Any], default_annotator: str) -> dict[str, Any]:
    """Null stands for an absent key, names may be numbers, and keys that we do not know are metadata."""
    tidy = {key: value for key, value in fields.items() if key in _KNOWN_KEYS and value is not None}
    tidy.setdefault("text", "")
    others = {key: value for key, value in fields.items() if key not in _KNOWN_KEYS}
    if "id" not in tidy and isinstance(others.get("review_id"), str | int):
        tidy["id"] = others.pop("review_id")
    if type(tidy.get("id")) in (int, float):
        tidy["id"] = as_text(tidy["id"])
    if "opinions" in others:
        raise InvalidInputError(
            '"opinions" belongs in a reading: {"readings": [{"annotator": ..., "opinions": [...]}]}'
        )
    if "rating" in others and "annotator" in others:
        raise InvalidInputError('"annotator" and "rating" belong in a reading: {"readings": [{"annotator": ...}]}')
    for key in ("rating", "stars"):
        if key in others and "writer_rating" not in tidy:
            tidy["writer_rating"] = others.pop(key)
    if isinstance(written := tidy.get("writer_rating"), str):
        given = parse_rating(written, "writer_rating")
        tidy["writer_rating"] = given and plain_number(given.value)
        if given and given.out_of:
            tidy["writer_scale"] = (1, given.out_of)
    if others and isinstance(tidy.setdefault("meta", {}), dict):
        tidy["meta"] = others | tidy["meta"]
    if isinstance(tidy.get("readings"), list):
        tidy["readings"] = [_tidy_reading(reading, default_annotator) for reading in tidy["readings"]]
    return tidy


def _tidy_reading(reading: Any, default_annotator: str) -> Any:
    if not isinstance(reading, dict):
        return reading
    tidy = {key: value for key, value in reading.items() if value is not None}
    if type(tidy.setdefault("annotator", default_annotator)) is int:
        tidy["annotator"] = str(tidy["annotator"])
    if isinstance(tidy.get("opinions"), list):
        for opinion in tidy["opinions"]:
            if isinstance(opinion, dict) and opinion.get("terms", ()) is None:
                del opinion["terms"]
    return tidy
