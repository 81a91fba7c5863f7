"""The API of a real server on loopback."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import requests

from tests.support.installation import Installation
from tests.support.tools import ROOT, eventually


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """The sample study, and a session with its admin's token."""
    # Offline, since the fuzzer names encoders at random.
    with Installation(tmp_path_factory.mktemp("api"), HF_HUB_OFFLINE="1").serving("--demo") as server:
        browser, admin = requests.Session(), requests.Session()
        browser.get(server.links["Admin"])
        browser.get(f"{server.address}/tokens/")
        page = browser.post(
            f"{server.address}/tokens/", {"name": "tests", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        )
        admin.headers["Authorization"] = re.search(r"Token [0-9a-f]{40}", page.text)[0]
        yield server, admin


def test_the_worked_example(served, tmp_path):
    server, admin = served
    command = [sys.executable, ROOT / "docs" / "api_example.py", server.address, admin.headers["Authorization"][6:]]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert result.stdout.splitlines()[1:] == ["Imported: 3", "Pearson's r: 1.0", "Readings: 6"], result.stderr
    assert (tmp_path / "corpus.xml").read_text().count('<Opinion target="bed"') == 3


def test_schemathesis_finds_no_server_error_and_no_answer_outside_the_schema(served, tmp_path):
    server, admin = served

    def first(path, key):
        return admin.get(server.api("sample", path)).json()["results"][0][key]

    eventually(lambda: admin.get(server.api("sample", "agreement/")).status_code == 200)
    upload = {"files": ("more.csv", "text\nA quiet room.\n")}
    # Real ids, since a made-up one gets no further than a 404. But the token must outlive the run.
    parameters = {
        "slug": "sample",
        "key": admin.post(server.api("sample", "next/")).json()["key"],
        "review_number": first("reviews/", "number"),
        "reading_number": first("readings/", "number"),
        "category_id": first("categories/", "id"),
        "user_id": first("members/?role=annotator", "id"),
        "import_id": admin.post(server.api("sample", "imports/"), {"preview": True}, files=upload).json()["id"],
        "token_id": 999,
        "kind": "agreement",
        "model": "nb",
        "language": "en",
    }
    settings = ["[parameters]", *(f'"path.{name}" = {json.dumps(value)}' for name, value in parameters.items())]
    (tmp_path / "schemathesis.toml").write_text("\n".join(settings))
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.address}/api/v1/schema/"),
        *("--header", f"Authorization: {admin.headers['Authorization']}", "--max-redirects", "0"),
        *(
            "--checks",
            "not_a_server_error,status_code_conformance,response_schema_conformance",
        ),
        *("--phases", "fuzzing", "--max-examples", "10", "--seed", "1", "--generation-database", "none"),
        *("--suppress-health-check", "all", "--no-color"),
    ]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-2000:] + server.log.read_text()[-4000:]
    assert int(re.search(r"Tested: (\d+)", result.stdout)[1]) > 50
    assert admin.get(f"{server.address}/api/v1/me/").ok, "the token must have worked to the end"
