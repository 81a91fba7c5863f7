"""What a request asks of the database, counted so that it is the same on every machine."""

from contextlib import contextmanager
from dataclasses import dataclass

from django.db import connection

STEPS_AT_ONCE = 10


@dataclass
class Effort:
    queries: int = 0
    steps: int = 0  # Of SQLite's virtual machine. PostgreSQL has no such count.


@contextmanager
def effort():
    spent = Effort()

    def count_query(execute, sql, *arguments):
        spent.queries += "SAVEPOINT" not in sql
        return execute(sql, *arguments)

    def count_steps():
        spent.steps += STEPS_AT_ONCE

    watch = connection.connection.set_progress_handler if connection.vendor == "sqlite" else lambda *_: None
    watch(count_steps, STEPS_AT_ONCE)
    try:
        with connection.execute_wrapper(count_query):
            yield spent
    finally:
        watch(None, 0)
