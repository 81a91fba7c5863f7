import logging
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import BinaryField, Model
from django.utils import timezone

from annotation.database import snapshot
from annotation.errors import ConflictError
from annotation.whole_files import whole_file
from readerly.backups import layout

logger = logging.getLogger(__name__)


def write_backup(file: IO[bytes]) -> None:
    """One moment of the installation, at whichever migrations it has. It holds up no save."""
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as backup, snapshot():
        migrations, made_at = layout.applied_migrations(), timezone.now()
        if not migrations:
            raise ConflictError("There is no installation to back up here. Check READERLY_HOME and DATABASE_URL.")
        models = layout.models_after(migrations)
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:  # A table that a migration rewrote meanwhile would look empty.
                cursor.execute(f"LOCK {', '.join(map(connection.ops.quote_name, models))} IN ACCESS SHARE MODE")
        for name in layout.stored_uploads(models):  # First, since a worker deletes them once they are imported.
            _write_upload(backup, name)
        tables = {name: _write_table(backup, model) for name, model in models.items() if name not in layout.LEFT_OUT}
        backup.writestr(layout.SECRET_KEY, settings.SECRET_KEY)
        manifest = layout.Manifest(layout.FORMAT, version("readerly"), made_at, migrations, tables)
        backup.writestr(layout.MANIFEST, msgspec.json.encode(manifest))


def keep_safety_copy(name: str) -> Path:
    """A backup in the data folder, before a step that changes everything."""
    path: Path = settings.HOME / "backups" / f"{name}.zip"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    with whole_file(path, private=True) as file:
        write_backup(file)
    return path


def _write_upload(backup: ZipFile, name: str) -> None:
    try:
        upload = default_storage.open(name)
    except FileNotFoundError:
        logger.warning("The waiting upload %s is no longer in storage, so it is not in the backup.", name)
        return
    with upload, backup.open(layout.UPLOADS + name, "w", force_zip64=True) as member:
        shutil.copyfileobj(upload, member)


def _write_table(backup: ZipFile, model: type[Model]) -> layout.Table:
    fields = model._meta.concrete_fields
    table = layout.Table([field.attname for field in fields], 0)
    at_once = 10 if any(isinstance(field, BinaryField) for field in fields) else 1000  # A trained model is large.
    with backup.open(layout.table_file(model._meta.db_table), "w", force_zip64=True) as member:
        for row in model._base_manager.order_by("pk").values_list(*table.columns).iterator(at_once):
            member.write(msgspec.json.encode(row) + b"\n")
            table.rows += 1
    return table
