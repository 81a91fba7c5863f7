"""Which reviews and readings an export holds, under what names, and in which part of a split."""

import base64
import hashlib
import hmac
import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from annotation.errors import InvalidInputError, quoted
from annotation.names import EVERYONE, GOLD, name_key
from annotation.records import ReviewRecord, counting_readings

PARTS = ("train", "dev", "test")

Shares = tuple[int, int, int]
Condition = tuple[str, str]  # A metadata key and a value.


def parse_shares(text: str) -> Shares:
    if match := re.fullmatch(r"\s*([0-9]{1,3})[/,:\s]+([0-9]{1,3})[/,:\s]+([0-9]{1,3})\s*", text):
        train, dev, test = map(int, match.groups())
        if train + dev + test == 100:
            return train, dev, test
    raise InvalidInputError(f"{quoted(text)} is not three percentages that add up to 100, like 80/10/10", "split")


def parse_condition(text: str) -> Condition:
    key, equals, value = text.partition("=")
    if not equals:
        raise InvalidInputError(f"{quoted(text)} is not written as key=value", "meta")
    return key.strip(), value.strip()


@dataclass(frozen=True)
class Split:
    shares: Shares
    seed: int = 0

    @property
    def parts(self) -> list[str]:
        return [part for part, share in zip(PARTS, self.shares, strict=True) if share]

    def part_of(self, record: ReviewRecord) -> str:
        """From the seed and the text alone, so no filter, later import or repeated text moves a review into train."""
        digest = hashlib.sha256(f"{self.seed}\n{record.text}".encode()).digest()
        draw = int.from_bytes(digest[:8]) % 100
        train, dev, _ = self.shares
        return PARTS[(draw >= train) + (draw >= train + dev)]


class Pseudonyms:
    """A name's pseudonym depends on nothing but the secret, so exports made weeks apart can be joined."""

    def __init__(self, secret: bytes, annotators: Iterable[str]) -> None:
        self._secret = secret
        self._annotators = {name_key(name): name for name in annotators}
        self._given: dict[str, str] = {}

    def of(self, name: str) -> str:
        if name not in self._given:
            digest = hmac.digest(self._secret, name_key(name).encode(), "sha256")
            self._given[name] = "reader-" + base64.b32encode(digest[:5]).decode().lower()
        return self._given[name]

    def key_to(self, pseudonyms: Container[str]) -> dict[str, str]:
        """The people behind these, each with theirs."""
        return {name: self.of(name) for name in self._annotators.values() if self.of(name) in pseudonyms}

    def disguised(self, record: ReviewRecord) -> ReviewRecord:
        for reading in record.readings or ():
            # A note can name people, and a time of day can give one away.
            reading.annotator, reading.note, reading.submitted_at = self.of(reading.annotator), "", None
        record.meta = {key: self._by_pseudonym(value) for key, value in record.meta.items()}
        return record

    def _by_pseudonym(self, value: Any) -> Any:
        """An import keeps a column that differs between a review's rows under each annotator's name."""
        if not isinstance(value, dict):
            return value
        return {self.of(key) if name_key(key) in self._annotators else key: inner for key, inner in value.items()}


def with_meta(records: Iterable[ReviewRecord], conditions: Sequence[Condition]) -> Iterator[ReviewRecord]:
    """Those that have, for each key named, one of the values named."""
    wanted: dict[str, set[str]] = {}
    for key, value in conditions:
        wanted.setdefault(key, set()).add(value)
    return (r for r in records if all(meta_text(r.meta.get(key)) in values for key, values in wanted.items()))


def meta_text(value: Any) -> str:
    """As a person would type it."""
    if value is None or isinstance(value, str):
        return (value or "").strip()
    return msgspec.json.encode(value).decode()


def with_labels(records: Iterable[ReviewRecord], labels: str, *, everything: bool) -> Iterator[ReviewRecord]:
    """`labels` is an annotator's name, "gold" or "all". The first two give only the reviews that have those labels."""
    labels = name_key(labels)
    for record in records:
        readings = (record.readings or []) if everything else counting_readings(record.readings or ())
        record.readings = [r for r in readings if labels == EVERYONE or name_key(r.annotator) == labels]
        record.gold = record.gold if labels in (EVERYONE, GOLD) else None
        if labels == EVERYONE or record.readings or record.gold:
            yield record
