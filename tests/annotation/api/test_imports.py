import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.services import jobs

TABLE = b"id,remark,stars\n1,A lovely room with a view.,4\n2,The staff were rude.,lots\n"


def upload(lead, content=TABLE, **fields):
    files = [SimpleUploadedFile("new.csv", content)] if content else []
    return lead.client.post(f"{lead.api}imports/", {"files": files} | fields)


def finished(lead, response):
    assert (response.status_code, response.json()["busy"]) == (202, True), response.content
    jobs.run_queued(lead.study.project)
    return lead.call("GET", f"imports/{response.json()['id']}/").json()


def test_preview_correct_import_and_undo(study):
    lead = study.lead()
    seen = finished(lead, upload(lead, preview="true", options=json.dumps({"writer_scale": [1, 5]})))
    address = f"imports/{seen['id']}/"
    assert (seen["state"], seen["summary"]["layout"]["columns"]["remark"]["role"]) == ("ready", "text")
    assert [fault["place"] for fault in lead.rows(f"{address}faults/")] == ["new.csv, row 3"]
    assert finished(lead, lead.call("POST", f"{address}start/"))["state"] == "failed"
    assert len(study.records()) == 3

    options = {"writer_scale": [1, 5], "skip_faulty": True}
    assert finished(lead, lead.call("POST", f"{address}preview/", {"options": options}))["summary"]["examples"]
    done = finished(lead, lead.call("POST", f"{address}start/"))
    assert (done["state"], done["summary"]["reviews"], done["summary"]["examples"]) == ("done", 1, [])
    assert study.records()[3]["writer_rating"] == 4
    assert lead.call("DELETE", address).status_code == 409

    assert finished(lead, lead.call("POST", f"{address}undo/"))["state"] == "undone"
    assert [row["id"] for row in lead.rows("imports/", state="undone")] == [seen["id"]]
    assert len(study.records()) == 3


def test_stop_and_discard(study):
    lead = study.lead()
    address = f"imports/{upload(lead).json()['id']}/"
    assert lead.call("POST", f"{address}stop/").json()["state"] == "ready"
    assert lead.call("DELETE", address).status_code == 204
    jobs.run_queued(study.project)
    assert len(study.records()) == 3


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"content": None}, "files"),
        ({"options": "{"}, "options"),
        ({"options": '{"dry_run": true}'}, "dry_run"),
        ({"options": '{"sample": 0}'}, "options"),
        ({"language": "fr"}, "language"),
        ({"preview": "first"}, "preview"),
    ],
)
def test_a_misspelt_choice_imports_nothing(study, fields, field):
    response = upload(study.lead(), **fields)
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert study.project.imports.count() == 1
