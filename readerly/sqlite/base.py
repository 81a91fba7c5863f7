import sqlite3
import time
from functools import lru_cache
from threading import Lock
from typing import Any

from django.db.backends.sqlite3 import base

RETRY_SECONDS = 0.0005

_first_in_line = Lock()  # Of this process's threads, only one at a time asks SQLite.


class _Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        return _converted(query) if param_names is None else super().convert_query(query, param_names=param_names)


@lru_cache(maxsize=256)
def _converted(query: str) -> str:
    """Django searches each query for its marks anew, which takes a twentieth of an annotator's call."""
    return base.FORMAT_QMARK_REGEX.sub("?", query).replace("%%", "%")


class DatabaseWrapper(base.DatabaseWrapper):
    """SQLite's own wait for the write lock sleeps ever longer, up to 0.1 s, so a newcomer beats whoever came first."""

    minimum_database_version = (3, 34)  # For the search index.

    def create_cursor(self, name: str | None = None) -> Any:
        return self.connection.cursor(factory=_Cursor)

    def _start_transaction_under_autocommit(self) -> None:
        if self.transaction_mode != "IMMEDIATE":  # type: ignore[attr-defined]
            super()._start_transaction_under_autocommit()  # type: ignore[misc]
            return
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        with _first_in_line, self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout=0")
            try:
                self._begin_by(deadline)
            finally:
                self.connection.execute(f"PRAGMA busy_timeout={patience * 1000:.0f}")

    def _begin_by(self, deadline: float) -> None:
        while True:
            try:
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                    raise
            time.sleep(RETRY_SECONDS)
