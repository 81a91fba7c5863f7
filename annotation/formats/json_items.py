"""The objects in a file of JSON Lines or of one JSON document."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

import msgspec

from annotation.errors import InvalidInputError
from annotation.formats.findings import Findings
from annotation.formats.limits import MAX_NESTING
from annotation.formats.sources import Source

SAMPLE_ITEMS = 300
TOO_DEEP = f"the JSON is nested too deeply: the limit is {MAX_NESTING} levels"
# What Python's own json module writes, though JSON does not allow it.
_USUAL_CAUSES = [
    (rb'": ?(?:NaN|-?Infinity)\b', "NaN and Infinity are not JSON. Write null"),
    (rb"(?i)\\ud[89ab]..(?!\\ud[c-f])", "a \\ud… escape is half a character, as when an emoji was cut. Remove it"),
]
_LINES_SUFFIXES = (".jsonl", ".ndjson")

T = TypeVar("T")
Item = dict[str, Any]


def read_items(source: Source, encoding: str | None, findings: Findings) -> Iterator[tuple[str, Item]]:
    for place, written in (
        _document(source, encoding, findings) if _is_document(source, encoding) else _lines(source, encoding)
    ):
        with findings.at(place):
            item = _decode(written, Any)
            if not isinstance(item, dict):
                raise InvalidInputError('a review must be a JSON object with a "text" key')
            yield place, item


def first_items(source: Source, encoding: str | None) -> list[Item]:
    return [item for _, item in islice(read_items(source, encoding, Findings()), SAMPLE_ITEMS)]


def convert(fields: Any, kind: type[T]) -> T:
    try:
        # Lax conversion reads "7" as a rating, as scripts that start from a CSV write it.
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInputError(str(error).replace("`$.", "`")) from None


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float) and value.is_integer():  # As pandas writes a column of ids that has a gap.
        value = int(value)
    return "" if value is None else msgspec.json.encode(value).decode()


def _is_document(source: Source, encoding: str | None) -> bool:
    """By its content, since tools give either kind either extension."""
    start = source.text(encoding, 2000).lstrip()
    if start.startswith("["):
        return True
    first, second = [*islice(filter(str.strip, source.lines(encoding)), 2), "", ""][:2]
    if source.path.suffix.lower() in _LINES_SUFFIXES:
        return first.strip() == "{"
    return not (first.rstrip().endswith("}") and second.lstrip().startswith("{"))


def _lines(source: Source, encoding: str | None) -> Iterator[tuple[str, bytes]]:
    lines = enumerate(source.lines(encoding), 1)
    return ((f"{source.name}, line {number}", line.encode()) for number, line in lines if line.strip())


def _document(source: Source, encoding: str | None, findings: Findings) -> Iterator[tuple[str, bytes]]:
    content = source.text(encoding).encode()
    try:
        top = _decode(content, list[msgspec.Raw] | dict[str, msgspec.Raw])
        items = top if isinstance(top, list) else _unwrapped(top, content, source, findings)
    except InvalidInputError as error:
        at_byte = re.search(r"\(byte (\d+)\)", str(error))
        raise source.fault(str(error), content.count(b"\n", 0, int(at_byte[1])) + 1 if at_byte else None) from None
    return ((f"{source.name}, item {number}", item) for number, item in enumerate(items, 1))


def _unwrapped(top: dict[str, msgspec.Raw], content: bytes, source: Source, findings: Findings) -> list[Any]:
    """The reviews in {"reviews": [...]} or in a pandas data frame. Any other object is itself one review."""
    starts = {key: b"".join(bytes(memoryview(value)[:200]).split())[:2] for key, value in top.items()}
    if top and all(start.startswith(b"{") for start in starts.values()):
        columns = _decode(content, dict[str, Item])
        rows = dict.fromkeys(row for cells in columns.values() for row in cells)
        if all(map(str.isdigit, rows)):
            return [msgspec.json.encode({key: cells.get(row) for key, cells in columns.items()}) for row in rows]
        return [msgspec.json.encode({"id": key} | review) for key, review in columns.items()]
    if starts.get("columns") == b'["' and starts.get("data") == b"[[":
        names, cells = _decode(top["columns"], list[str]), _decode(top["data"], list[list[Any]])
        if any(len(row) != len(names) for row in cells):
            raise InvalidInputError('each row of "data" must have a value for each of the "columns"')
        return [msgspec.json.encode(dict(zip(names, row, strict=True))) for row in cells]
    lists = [key for key, start in starts.items() if start == b"[{"]
    if "text" in top or "annotations" in top or not lists:
        return [content]
    longest = max(lists, key=lambda key: len(top[key]))
    if len(top) > 1:
        findings.notice(f"Only the list under {longest!r} was read", source.name)
    return list(_decode(top[longest], list[msgspec.Raw]))


def _decode(written: Any, kind: Any) -> Any:
    try:
        return msgspec.json.decode(written, type=kind)
    except msgspec.ValidationError as error:
        raise InvalidInputError(str(error)) from None
    except msgspec.DecodeError as error:
        causes = (cause for pattern, cause in _USUAL_CAUSES if re.search(pattern, written))
        raise InvalidInputError(next(causes, str(error))) from None
    except RecursionError:
        raise InvalidInputError(TOO_DEEP) from None
