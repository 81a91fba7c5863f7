"""What earlier releases stored opens whole."""

import json
import lzma
import shutil

import pytest

from tests.releases.make import FOLDER, PASSWORD, SECRET_KEY, exports, predictions, records, row_counts
from tests.support.installation import Installation

RELEASES = sorted(path.parent for path in FOLDER.glob("*/backup.zip"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)
SIGN_IN = f"""
from annotation.services import accounts, jobs, projects, uploads
print(accounts.find_user("demo-admin").check_password({PASSWORD!r}))
project = projects.get_project("sample")
uploads.start(project.imports.get(state="ready"))
jobs.run_queued(project, ["default"])
print(project.reviews.latest("id").text)
"""


def holds(now, then):
    """Whether everything that was there still is. A later release may add keys."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == (pytest.approx(then) if isinstance(then, float) else then)


def unpack(release, installation):
    shutil.copytree(release / "uploads", installation.home / "data/uploads")
    database = lzma.decompress((release / "readerly.sqlite3.xz").read_bytes())
    (installation.home / "data/readerly.sqlite3").write_bytes(database)
    installation.environment["READERLY_SECRET_KEY"] = SECRET_KEY


def expected_of(release):
    return json.loads(lzma.decompress((release / "expected.json.xz").read_bytes()))


def check_study(installation, expected):
    assert [name for name, seen in exports(installation).items() if not holds(seen, expected[name])] == []
    assert installation.query("SELECT version, rating FROM annotation_pastreading") == [(1, 4)]
    assert installation.python(SIGN_IN).splitlines() == ["True", "Still waiting."]


@each_release
def test_a_releases_database_opens_whole(installation, release):
    unpack(release, installation)
    expected = expected_of(release)
    assert holds(predictions(installation), expected["predictions"])
    assert installation.query("SELECT COUNT(*) FROM models_ml_version") == [(expected["rows"]["models_ml_version"],)]
    check_study(installation, expected)


@each_release
def test_a_releases_backup_opens_whole_on_postgresql(installation, postgres_url, release):
    installation.environment["DATABASE_URL"] = postgres_url
    installation.run("restore", release / "backup.zip")
    check_study(installation, expected_of(release))


def fill_the_first_schema(installation, source):
    """Each app at its first migration, with the columns that it had then copied from a later database."""
    installation.python("""
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
MigrationExecutor(connection).migrate([(app, "0001_initial") for app in ("annotation", "analytics", "models_ml")])""")
    tables = row_counts(installation).keys() & row_counts(source).keys()
    with installation.connected() as database:
        database.execute("ATTACH ? AS later", [str(source.home / "data/readerly.sqlite3")])
        for table in (table for table in tables if table.startswith(("annotation_", "analytics_"))):
            columns = ", ".join(f'"{column[1]}"' for column in database.execute(f"PRAGMA main.table_info({table})"))
            only = "WHERE state = 'done'" if table == "annotation_import" else ""  # Previews came later.
            database.execute(f"INSERT INTO main.{table} ({columns}) SELECT {columns} FROM later.{table} {only}")


def test_the_first_schema_is_backed_up_and_then_migrated_whole(installation):
    source = Installation(installation.home / "source")
    unpack(RELEASES[0], source)
    fill_the_first_schema(installation, source)
    before = row_counts(installation)
    assert "models_ml_version" not in before

    first_use = installation.run("export_data", "sample", "--format", "jsonl", "--everything")
    [backup] = (installation.home / "data/backups").iterdir()
    assert str(backup) in first_use.stderr.decode()
    assert holds(records(first_use.stdout), expected_of(RELEASES[0])["export"])
    after = row_counts(installation)
    assert {name for name in before if name.startswith("annotation_") and after[name] < before[name]} == set()

    restored = Installation(installation.home / "restored")
    restored.run("restore", backup)
    assert restored.export("sample") == first_use.stdout


def test_a_database_of_a_newer_release_is_left_alone(installation):
    unpack(RELEASES[-1], installation)
    installation.query(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('annotation', '9999_later', '2100-01-01')"
    )
    assert "from a newer release" in installation.refusal("agreement", "sample")
