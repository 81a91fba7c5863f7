"""What a backup holds. Its tables come from the migrations, so that a later release can rebuild them as they were."""

from collections.abc import Iterable
from datetime import datetime

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from msgspec import Struct

from annotation.errors import ConflictError

FORMAT = 1
MANIFEST = "backup.json"
SECRET_KEY = "secret-key"  # Exports make their pseudonyms with it.
UPLOADS = "uploads/"
# A session's key would let the backup's reader in, and a restored installation has no running process.
LEFT_OUT = {"django_session", "readerly_process"}

Migration = tuple[str, str]


class Table(Struct):
    columns: list[str]
    rows: int


class Manifest(Struct):
    format: int
    release: str
    made_at: datetime
    migrations: list[Migration]
    tables: dict[str, Table]


def table_file(table: str) -> str:
    return f"tables/{table}.jsonl"


def applied_migrations() -> list[Migration]:
    loader = MigrationLoader(connection)
    ours = [(app, name) for app, name in loader.applied_migrations if app in loader.migrated_apps]
    refuse_newer(loader, ours, "The database")
    return sorted(key for key in ours if key in loader.graph.nodes)


def refuse_newer(loader: MigrationLoader, migrations: Iterable[Migration], subject: str) -> None:
    for app, name in migrations:
        if (app, name) not in loader.disk_migrations:
            raise ConflictError(
                f"{subject} is from a newer release of Readerly: it has the migration {app}.{name}. "
                "Nothing was changed. Install that release."
            )


def models_after(migrations: list[Migration]) -> dict[str, type[Model]]:
    """By table name."""
    apps = MigrationLoader(None).project_state(migrations).apps
    models = apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models if model._meta.managed and not model._meta.proxy}


def stored_uploads(models: dict[str, type[Model]]) -> list[str]:
    if "annotation_import" not in models:
        return []
    lists = models["annotation_import"]._base_manager.values_list("stored_names", flat=True)
    return [name for names in lists for name in names]
