"""JSON Lines, the lossless format: one ReviewRecord a line."""

import re
from typing import IO, Any

import msgspec

from annotation.errors import InvalidInputError
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.sources import DEFAULT_ANNOTATOR, Placed, ReadOptions, Records, Source
from annotation.records import ReviewRecord

# Not str.splitlines, which also splits on characters that JSON allows inside a string.
_LINE_END = re.compile(r"\r\n?|\n")
# What Python's own json module writes, though JSON does not allow it.
_USUAL_CAUSES = [
    (r'": ?(?:NaN|-?Infinity)\b', "NaN and Infinity are not JSON. Write null"),
    (r"(?i)\\ud[89ab]..(?!\\ud[c-f])", "a \\ud… escape is half a character, as when an emoji was cut. Remove it"),
]
_KNOWN_KEYS = frozenset(ReviewRecord.__struct_fields__)


def read(source: Source, options: ReadOptions, findings: Findings) -> Records:
    text = source.text(options.encoding, findings)
    if text.lstrip().startswith("["):
        raise source.fault("this is one JSON array. JSON Lines has one review object on each line", line=1)
    for number, line in enumerate(_LINE_END.split(text) if "\r" in text else text.split("\n"), 1):
        if line.strip():
            place = f"{source.name}, line {number}"
            with findings.at(place):
                yield Placed(place, _parse(line, options.annotator or DEFAULT_ANNOTATOR))


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    encoder = msgspec.json.Encoder()
    for record in corpus.records():
        output.write(encoder.encode(record) + b"\n")


def _parse(line: str, default_annotator: str) -> ReviewRecord:
    try:
        fields = msgspec.json.decode(line)
        if not isinstance(fields, dict) or "text" not in fields:
            raise InvalidInputError('a line must be a JSON object with a "text" key')
        # Lax conversion reads "7" as a rating, as scripts that start from a CSV write it.
        return msgspec.convert(_tidy(fields, default_annotator), ReviewRecord, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInputError(str(error).replace("`$.", "`")) from None
    except msgspec.DecodeError as error:
        causes = (cause for pattern, cause in _USUAL_CAUSES if re.search(pattern, line))
        raise InvalidInputError(next(causes, str(error))) from None
    except RecursionError:
        raise InvalidInputError("the JSON is nested too deeply") from None


def _tidy(fields: dict[str, Any], default_annotator: str) -> dict[str, Any]:
    """Null stands for an absent key, names may be numbers, and keys that we do not know are metadata."""
    tidy = {key: value for key, value in fields.items() if key in _KNOWN_KEYS and value is not None}
    tidy.setdefault("text", "")
    others = {key: value for key, value in fields.items() if key not in _KNOWN_KEYS}
    if "id" not in tidy and isinstance(others.get("review_id"), str | int):
        tidy["id"] = others.pop("review_id")
    if type(tidy.get("id")) is int:
        tidy["id"] = str(tidy["id"])
    if "opinions" in others:
        raise InvalidInputError(
            '"opinions" belongs in a reading: {"readings": [{"annotator": ..., "opinions": [...]}]}'
        )
    if "rating" in others and "annotator" in others:
        raise InvalidInputError('"annotator" and "rating" belong in a reading: {"readings": [{"annotator": ...}]}')
    for key in ("rating", "stars"):
        if key in others and "writer_rating" not in tidy:
            tidy["writer_rating"] = others.pop(key)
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
