import io
import json
import zipfile

import pytest

from tests.support.installation import Installation
from tests.support.study import jsonl, unzipped, zipped
from tests.support.tools import SAMPLES

AWKWARD = {
    "text": "NUL \0, \uffff1, \\N, a\ttab,\r\n and 🛏.",
    "writer_rating": 0.1 + 3.2,
    "meta": {"z": 2**70, "a": None},
    "readings": [{"annotator": "Zoë", "rating": 5, "note": "", "seconds": 1 / 3, "opinions": None}],
}
UPLOAD = """
from django.core.files.base import ContentFile
from annotation.services import accounts, projects, snapshots, uploads
project = projects.get_project("study")
snapshots.freeze(project, "v1")
uploads.queue_upload(project, accounts.find_user("Zoë"), [ContentFile(b"text\\nWaiting.", "a.csv")], {})
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("original"))
    (installation.home / "reviews.jsonl").write_text(jsonl(AWKWARD))
    installation.run("import_data", "study", "reviews.jsonl")
    installation.python(UPLOAD)
    installation.exported = installation.export("study", "--pseudonyms")
    installation.run("backup", "backup.zip")
    installation.backup = installation.home / "backup.zip"
    return installation


def contents(backup):
    files = unzipped(backup)
    del files["backup.json"]
    return files


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_restored_installation_is_the_same_and_goes_on(original, installation, request, database):
    if database == "postgresql":
        installation.environment["DATABASE_URL"] = request.getfixturevalue("postgres_url")
    installation.run("import_data", "other", SAMPLES / "ratings.csv")
    other = installation.export("other")

    assert "give --overwrite" in installation.refusal("restore", original.backup)
    files = unzipped(original.backup.read_bytes())
    (installation.home / "broken.zip").write_bytes(zipped(files | {"tables/annotation_review.jsonl": b""}))
    assert "nothing was changed" in installation.refusal("restore", "broken.zip", "--overwrite")
    assert installation.export("other") == other

    kept = installation.run("restore", "-", "--overwrite", input=original.backup.read_bytes()).stderr.split()[-1]
    assert b'"other"' in zipfile.ZipFile(kept.decode()).read("tables/annotation_project.jsonl")
    assert contents(installation.run("backup", "-").stdout) == contents(original.backup.read_bytes())
    assert installation.export("study", "--pseudonyms") == original.exported

    installation.run("import_data", "other", SAMPLES / "ratings.csv")  # New rows get ids of their own.
    assert installation.query("SELECT slug FROM annotation_project ORDER BY id") == [("study",), ("other",)]
    with installation.connected():
        assert "Stop the server" in installation.refusal("restore", original.backup, "--overwrite")


def test_a_backup_is_private_recorded_and_replaces_only_a_backup(original, installation):
    assert original.backup.stat().st_mode & 0o777 == 0o600
    assert original.query("SELECT size FROM readerly_backup") == [(original.backup.stat().st_size,)]
    assert "tables/django_session.jsonl" not in unzipped(original.backup.read_bytes())
    assert "not a Readerly backup" in original.refusal("backup", "data/readerly.sqlite3")
    earlier = original.backup.read_bytes()
    assert "no installation to back up" in installation.refusal("backup", original.backup)
    assert original.backup.read_bytes() == earlier


def test_what_cannot_be_restored(original, installation):
    whole = original.backup.read_bytes()
    files = unzipped(whole)
    manifest = json.loads(files["backup.json"])
    manifest["migrations"].append(["annotation", "9999_later"])
    start = zipfile.ZipFile(io.BytesIO(whole)).getinfo("tables/annotation_review.jsonl").header_offset + 90
    for content, message in [
        (whole[:-100], "not a whole Readerly backup"),
        (whole[:start] + bytes(10) + whole[start + 10 :], "not a whole Readerly backup"),
        (zipped(files | {"backup.json": json.dumps(manifest)}), "from a newer release"),
    ]:
        assert message in installation.refusal("restore", "-", input=content)
    assert installation.query("SELECT name FROM sqlite_master") == []
