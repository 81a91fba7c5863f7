"""Sorting more items into piles than memory should hold."""

import sqlite3
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

T = TypeVar("T")


class Spool(Generic[T]):
    def __init__(self, kind: type[T]) -> None:
        self._decode = msgspec.json.Decoder(kind).decode
        self._store = sqlite3.connect("")  # With no name, it is a temporary file.
        self._store.executescript("CREATE TABLE items (pile BLOB, item BLOB); CREATE INDEX piles ON items (pile)")

    def add(self, item: T, *pile: str | None) -> None:
        self._store.execute("INSERT INTO items VALUES (?, ?)", (msgspec.json.encode(pile), msgspec.json.encode(item)))

    def items(self, *pile: str | None) -> Iterator[T]:
        """In the order that they were added."""
        rows = self._store.execute("SELECT item FROM items WHERE pile = ? ORDER BY rowid", [msgspec.json.encode(pile)])
        return (self._decode(item) for (item,) in rows)

    def close(self) -> None:
        self._store.close()
