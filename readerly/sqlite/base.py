import sqlite3
import time
from threading import Lock

from django.db.backends.sqlite3 import base

RETRY_SECONDS = 0.0005

_first_in_line = Lock()  # Of this process's threads, only one at a time asks SQLite.


class DatabaseWrapper(base.DatabaseWrapper):
    """SQLite's own wait for the write lock sleeps ever longer, up to 0.1 s, so a newcomer beats whoever came first."""

    minimum_database_version = (3, 34)  # For the search index.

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
