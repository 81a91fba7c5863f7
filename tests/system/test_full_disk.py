"""The data folder is on a disk that fills up, or turns read-only."""

import json
import os

import pytest
import requests

from tests.support.small_disk import small_disk
from tests.support.study import jsonl
from tests.support.tools import eventually


@pytest.fixture
def disk(installation):
    with small_disk(installation.home / "data") as disk:
        installation.prefix = [*disk.prefix, f"--wd={installation.home}"]
        rated = {"text": "Rated.", "readings": [{"annotator": name, "rating": 5} for name in "abc"]}
        (installation.home / "reviews.jsonl").write_text(jsonl(rated, *({"text": f"Review {n}."} for n in range(50))))
        (installation.home / "many.csv").write_text("text\n" + "".join(f"More {n}.\n" for n in range(5000)))
        installation.run("import_data", "study", "reviews.jsonl")
        yield disk


def test_commands_refuse_and_damage_nothing(installation, disk):
    export, backup = disk.folder / "out/export.jsonl", disk.folder / "out/backup.zip"
    (disk.seen_from_outside / "out").mkdir()
    installation.run("export_data", "study", "--format", "jsonl", "--output", export)
    installation.run("backup", backup)
    before = installation.export("study")

    def files():
        return {path.name: path.read_bytes() for path in (disk.seen_from_outside / "out").iterdir()}

    earlier = files()
    assert earlier.keys() == {"export.jsonl", "backup.zip"}
    with disk.full():
        assert "full" in installation.refusal("import_data", "study", "many.csv")
        # Now the database is elsewhere, and only the result does not fit.
        elsewhere = {"READERLY_HOME": str(installation.home / "elsewhere")}
        usual, installation.environment = installation.environment, installation.environment | elsewhere
        installation.run("restore", backup)
        for arguments in (["export_data", "study", "--format", "jsonl", "--output", export], ["backup", backup]):
            assert f"{arguments[-1]}: No space left" in installation.refusal(*arguments)
        installation.environment = usual
    with disk.read_only():
        for arguments in (["import_data", "study", "many.csv"], ["serve", "--port", "0"]):
            assert "It is read-only" in installation.refusal(*arguments)
    assert (files(), installation.export("study")) == (earlier, before)


def test_a_running_server_says_so_and_carries_on_once_there_is_room(installation, disk):
    lead = installation.client("study", "lea", "lead")
    invitation = installation.run("invite", "lea").stdout.decode().strip().split("/", 3)[3]
    saved = ["Rated."]
    with installation.serving() as server:

        def submit():
            given = lead.post(server.api("study", "next/"))
            if given.status_code != 200:
                return given
            body = {"version": 0, "state": "submitted", "rating": 5}
            answer = lead.put(server.api("study", f"reviews/{given.json()['key']}/reading/"), json=body)
            if answer.ok:
                saved.append(given.json()["text"])
            return answer

        browser, link = requests.Session(), f"{server.address}/{invitation}"
        browser.get(link)
        form = {"csrfmiddlewaretoken": browser.cookies["csrftoken"], "password": "a long way to the sea"}
        form["again"] = form["password"]
        assert submit().ok
        with disk.full():
            refused = next(answer for answer in iter(submit, None) if not answer.ok)
            upload = lead.post(server.api("study", "imports/"), files={"files": ("a.csv", os.urandom(10**6).hex())})
            for answer in (refused, upload, page := browser.post(link, form)):
                assert (answer.status_code, "The disk is full." in answer.text) == (503, True), answer.text
            assert "<h1>" in page.text
            assert list((disk.seen_from_outside / "uploads").iterdir()) == []
            assert lead.get(server.api("study", "progress/")).ok
            # A message that does not fit must not reach a worker as an empty file.
            send = "from readerly.scheduler import _send; _send(1, 'unread')"
            assert b"No space left" in installation.run("shell", "--command", send, check=False).stderr
            assert list((disk.seen_from_outside / "broker").glob("*.unread.msg")) == []
        assert submit().ok
        assert "Welcome" in browser.post(link, form).text
        eventually(lambda: not lead.get(server.api("study", "agreement/")).json().get("stale", True))
    records = map(json.loads, installation.export("study").splitlines())
    assert sorted(record["text"] for record in records if record["readings"]) == sorted(saved)
    check = "from django.db import connection; print(*connection.cursor().execute('PRAGMA integrity_check').fetchone())"
    assert installation.python(check) == "ok\n"
