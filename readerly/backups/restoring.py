import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from annotation.database import exclusive, insert_values, is_open_elsewhere
from annotation.errors import ConflictError, InvalidInputError
from annotation.whole_files import whole_file
from readerly.backups import layout
from readerly.backups.writing import keep_safety_copy

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, ValidationError, IntegrityError, DataError)


class Restored(msgspec.Struct):
    manifest: layout.Manifest
    safety_copy: Path | None
    secret_key: str


def restore_backup(file: IO[bytes], name: str, *, overwrite: bool) -> Restored:
    """All of it or nothing. The database is left at the backup's migrations."""
    with _damage_told(name):
        backup = ZipFile(file)
        manifest = msgspec.json.decode(backup.read(layout.MANIFEST), type=layout.Manifest)
        secret_key = backup.read(layout.SECRET_KEY).decode()
    if manifest.format != layout.FORMAT:
        raise InvalidInputError(f"{name} needs Readerly {manifest.release} or later.")
    layout.refuse_newer(MigrationLoader(None), manifest.migrations, name)

    with exclusive("migrate"):
        present = layout.models_after(layout.applied_migrations())
        has_data = any(
            present[table]._base_manager.exists()
            for table in present.keys() & {"annotation_user", "annotation_project"}
        )
        if has_data and not overwrite:
            raise ConflictError("This installation has projects or accounts. To replace them all, give --overwrite.")
        if is_open_elsewhere():
            raise ConflictError("Another process has the database open. Stop the server and the workers first.")
        safety_copy = keep_safety_copy(f"before-restore-{timezone.now():%Y%m%d-%H%M%S}") if has_data else None
        old_uploads = set(layout.stored_uploads(present))
        # SQLite changes its schema inside a transaction only with the checks off. _load makes them itself.
        with (
            whole_file(settings.SECRET_KEY_FILE, private=True) as key_file,
            connection.constraint_checks_disabled(),
            _damage_told(name),
            transaction.atomic(),
        ):
            key_file.write(secret_key.encode())
            key_file.flush()
            models = _rebuild_tables(present, manifest.migrations)
            _load(backup, manifest, models)
            uploads = set(layout.stored_uploads(models))
            for upload in uploads:
                _restore_upload(backup, upload)
        for upload in old_uploads - uploads:
            default_storage.delete(upload)
    return Restored(manifest, safety_copy, secret_key)


@contextmanager
def _damage_told(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InvalidInputError(f"{name} is not a whole Readerly backup, so nothing was changed: {error}") from error


def _rebuild_tables(present: dict[str, type[Model]], migrations: list[layout.Migration]) -> dict[str, type[Model]]:
    with connection.schema_editor() as editor:
        for table in present:
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
        editor.execute("DROP TABLE IF EXISTS django_migrations")
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    order = dict.fromkeys(step for migration in migrations for step in graph.forwards_plan(migration))
    executor.migrate(migrations, plan=[(graph.nodes[step], False) for step in order])
    models = layout.models_after(migrations)
    # A migration may have added rows, which the backup has too.
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(models)))
    return models


def _load(backup: ZipFile, manifest: layout.Manifest, models: dict[str, type[Model]]) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:  # Django's migrations leave some of them immediate.
            cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    for name in sorted(models.keys() - layout.LEFT_OUT):
        model, table = models[name], manifest.tables[name]
        by_column = {field.attname: field for field in model._meta.concrete_fields}
        fields = [by_column[column] for column in table.columns]
        with backup.open(layout.table_file(name)) as lines:
            insert_values(model, fields, _rows(lines, fields))
        if model._base_manager.count() != table.rows:
            raise ValueError(f"{name} should have {table.rows} rows")
    connection.check_constraints()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)


def _rows(lines: IO[bytes], fields: list[Any]) -> Iterator[list[Any]]:
    database = connections["default"]  # Each use of `connection` looks it up again.
    for line in lines:
        cells = zip(fields, msgspec.json.decode(line, type=list), strict=True)
        yield [
            None if cell is None else field.get_db_prep_save(field.to_python(cell), database) for field, cell in cells
        ]


def _restore_upload(backup: ZipFile, name: str) -> None:
    if layout.UPLOADS + name in backup.namelist():
        size = backup.getinfo(layout.UPLOADS + name).file_size
        if default_storage.exists(name) and default_storage.size(name) == size:
            return  # Its name is random, and its content never changes.
        default_storage.delete(name)
        with backup.open(layout.UPLOADS + name) as member:
            default_storage.save(name, File(member))
