"""Collections kept in a temporary file, so that the size of an import or export does not count against memory."""

import errno
import sqlite3
from collections.abc import Iterator
from typing import Any, Generic, Self, TypeVar

import msgspec

T = TypeVar("T")
Value = TypeVar("Value", int, str)

_encode = msgspec.json.encode


class _Scratch:
    def __init__(self, schema: str) -> None:
        self._store = sqlite3.connect("")  # With no name, it is a temporary file.
        self._store.executescript(f"PRAGMA journal_mode=OFF; PRAGMA cache_size=-6000; {schema}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._store.close()

    def _run(self, sql: str, *values: Any) -> sqlite3.Cursor:
        try:
            return self._store.execute(sql, values)
        except sqlite3.OperationalError as error:
            code = errno.ENOSPC if error.sqlite_errorname == "SQLITE_FULL" else errno.EIO
            raise OSError(code, str(error), "A temporary file") from error


class Spool(_Scratch, Generic[T]):
    """Items sorted into named piles. Each reading of them gives new copies."""

    def __init__(self, kind: type[T]) -> None:
        super().__init__("CREATE TABLE items (pile BLOB, item BLOB); CREATE INDEX piles ON items (pile)")
        self._decode = msgspec.json.Decoder(kind).decode

    def add(self, item: T, pile: object = None) -> None:
        self._run("INSERT INTO items VALUES (?, ?)", _encode(pile), _encode(item))

    def items(self, pile: object = None) -> Iterator[T]:
        """In the order that they were added."""
        for (item,) in self._run("SELECT item FROM items WHERE pile = ? ORDER BY rowid", _encode(pile)):
            yield self._decode(item)

    def piles(self) -> Iterator[Any]:
        """In the order of their first items."""
        for (pile,) in self._run("SELECT pile FROM items GROUP BY pile ORDER BY min(rowid)"):
            yield msgspec.json.decode(pile)

    def __contains__(self, pile: object) -> bool:
        return any(self._run("SELECT 1 FROM items WHERE pile = ? LIMIT 1", _encode(pile)))


class Ledger(_Scratch, Generic[Value]):
    """As much of a dict as an import needs."""

    def __init__(self) -> None:
        super().__init__("CREATE TABLE entries (key PRIMARY KEY, value) WITHOUT ROWID")

    def get(self, key: int | str, default: Value) -> Value:
        row: tuple[Value] | None = self._run("SELECT value FROM entries WHERE key = ?", key).fetchone()
        return row[0] if row else default

    def setdefault(self, key: int | str, value: Value) -> Value:
        is_new = self._run("INSERT OR IGNORE INTO entries VALUES (?, ?)", key, value).rowcount
        return value if is_new else self.get(key, value)

    def __setitem__(self, key: int | str, value: Value) -> None:
        self._run("REPLACE INTO entries VALUES (?, ?)", key, value)
