import json

from tests.support.installation import Installation
from tests.support.study import jsonl, unzipped
from tests.support.tools import ROOT


def test_a_study_moves_from_sqlite_to_postgresql_and_back(installation, tmp_path, postgres_url):
    reading = {"annotator": "Zoë", "rating": 3, "note": "\0", "submitted_at": "2026-03-01T10:00:00.123456+02:00"}
    (tmp_path / "odd.jsonl").write_text(jsonl({"text": "NUL \0 and \uffff", "meta": {"\0": 1}, "readings": [reading]}))
    installation.run("import_data", "moved", ROOT / "readerly" / "sample" / "hotels.jsonl", "odd.jsonl")
    installation.run("freeze", "moved", "v1")
    (tmp_path / "server").mkdir()
    server = Installation(tmp_path / "server", DATABASE_URL=postgres_url)

    installation.run("export_archive", "moved", "--output", "there.zip")
    assert b"Reviews: 61. Readings: 151." in server.run("import_archive", tmp_path / "there.zip").stdout
    (tmp_path / "back.zip").write_bytes(server.run("export_archive", "moved").stdout)
    assert b"here already" in installation.run("import_archive", "back.zip", check=False).stderr
    installation.run("import_archive", "back.zip", "--name", "back")

    def export(place, project, *options):
        return place.run("export_data", project, "--format", "jsonl", "--everything", *options).stdout

    assert export(server, "moved") == export(installation, "moved") == export(installation, "back", "--snapshot", "v1")

    options = ["--format", "conll", "--split", "60/20/20", "--seed", "3", "--meta", "trip=family", "--pseudonyms"]
    names = unzipped(server.run("export_data", "moved", *options).stdout)
    key = server.run("export_data", "moved", *options, "--dry-run").stdout.decode()
    assert f"test/{key.split()[-1]}.conll" in names
    assert json.loads(unzipped((tmp_path / "back.zip").read_bytes())["readerly.json"])["rows"]["snapshots.jsonl"] == 1
