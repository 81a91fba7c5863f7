"""What the ORM does not offer on both SQLite and PostgreSQL."""

import fcntl
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor

from annotation.models.fields import DocumentField, ExactTextField

T = TypeVar("T")

_BATCH = 900  # Under the number of parameters that every SQLite build takes in one query.

_TURN_SECONDS = 0.05
_REST_SECONDS = 0.001  # Long enough for a writer that waits for SQLite to ask again.


def batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        yield batch


def in_turns(items: Iterable[T], work: Callable[[Sequence[T]], None]) -> None:
    """Give `work` the items in batches so small that its transaction for each keeps no other writer waiting long."""
    rest, size = iter(items), 100
    while batch := list(islice(rest, size)):
        started = time.monotonic()
        work(batch)
        size = max(min(int(size * _TURN_SECONDS / (time.monotonic() - started)), 2 * size, _BATCH), 20)
        time.sleep(_REST_SECONDS)


@contextmanager
def exclusive(name: str) -> Iterator[None]:
    """A lock that outlasts transactions, and ends with its process however that ends."""
    key = zlib.crc32(name.encode())
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [key])
        try:
            yield
        finally:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
    else:
        (folder := settings.HOME / "locks").mkdir(exist_ok=True)
        with (folder / str(key)).open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield


def migrate_if_needed() -> None:
    with exclusive("migrate"):  # Waits for one that is under way, on any machine.
        executor = MigrationExecutor(connection)
        is_newer = executor.loader.applied_migrations.keys() - executor.loader.disk_migrations.keys()
        is_current = not is_newer and not _plan(executor)
    if not is_current:
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def has_pending_migrations() -> bool:
    return bool(_plan(MigrationExecutor(connection)))


def _plan(executor: MigrationExecutor) -> Sequence[object]:
    return executor.migration_plan(executor.loader.graph.leaf_nodes())


def is_open_elsewhere() -> bool:
    """Whether another process is connected to the database."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user "
                "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
            )
            return cursor.fetchone() is not None
    connection.close()
    # With a write-ahead log, each connection holds a shared lock for as long as it is open.
    with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=1)) as probe:
        try:
            probe.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorname == "SQLITE_BUSY"
    return False


@contextmanager
def snapshot() -> Iterator[None]:
    """A read-only transaction that sees one moment of the database and holds up no writer."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        connection.ensure_connection()
        usual_mode = connection.transaction_mode  # type: ignore[attr-defined]
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
        try:
            with transaction.atomic():
                yield
        finally:
            connection.transaction_mode = usual_mode  # type: ignore[attr-defined]
    else:
        with transaction.atomic():
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def insert_rows(model: type[models.Model], rows: Iterable[dict[str, Any]]) -> None:
    """Like bulk_create on dicts of column values, and several times faster for building no model instances."""
    fields: Sequence[models.Field] = [field for field in model._meta.concrete_fields if not field.db_returning]
    defaults = {field.attname: field.get_default() for field in fields}
    encoders = [
        (index, field.get_prep_value)
        for index, field in enumerate(fields)
        if isinstance(field, DocumentField | ExactTextField)
    ]

    def values(row: dict[str, Any]) -> list[Any]:
        cells = list((defaults | row).values())
        for index, encode in encoders:
            cells[index] = encode(cells[index])
        return cells

    insert_values(model, fields, map(values, rows))


def insert_values(model: type[models.Model], fields: Sequence[models.Field], rows: Iterable[list[Any]]) -> None:
    """Each row has a value for each field, as the database takes it."""
    quote = connection.ops.quote_name
    table = f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            cursor.executemany(f"INSERT INTO {table} VALUES ({', '.join(['%s'] * len(fields))})", rows)  # type: ignore[arg-type]


def insert_missing(model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[int]]) -> None:
    """Like bulk_create with ignore_conflicts, on one batch of rows of ids."""
    columns = ", ".join(connection.ops.quote_name(name) for name in names)
    marks = ", ".join([f"({', '.join(['%s'] * len(names))})"] * len(rows))
    with transaction.atomic(), connection.cursor() as cursor:  # A transaction, to queue with the other writers.
        sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES {marks} ON CONFLICT DO NOTHING"
        cursor.execute(sql, [value for row in rows for value in row])


def raw_rows(rows: models.QuerySet, *columns: str) -> list[Any]:
    """As the driver gives them. The ORM's converters would cost more than the query."""
    chunks = rows.values_list(*columns).query.get_compiler(rows.db).execute_sql()
    return list(chain.from_iterable(chunks))


def refresh_statistics(*tables: type[models.Model]) -> None:
    """After many rows were added. Until its own next look, PostgreSQL would plan for the tables as they were."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {', '.join(table._meta.db_table for table in tables)}")


def switch_off_jit(connection: Any, **_: Any) -> None:
    """On each new connection. PostgreSQL would spend a second compiling a query that it can run in a tenth."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET jit = off")
