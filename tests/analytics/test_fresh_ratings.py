"""Agreement on ratings alone, computed on request."""

import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analytics import effort
from tests.support.study import BED, BED_REVIEW, jsonl, load

pytestmark = pytest.mark.django_db


def review(n):
    readings = [
        {"annotator": "zoe", "rating": n % 10 + 1, "opinions": [BED]},
        {"annotator": "Bob", "rating": n % 7 + 1, "opinions": []},
        {"annotator": "Bob", "rating": n % 9 + 1, "round": 2, "state": "draft" if n % 2 else "submitted"},
        {"annotator": "ann", "rating": n % 4 + 3, "assisted": n % 3 > 0, "opinions": [BED]},
        {"annotator": "cy", "rating": n % 5 + 3, "assisted": True},
        {"annotator": "di", "opinions": [BED]},
    ]
    writer = {"writer_rating": n % 5 + 1, "writer_scale": [1, 5]} if n % 6 else {}
    return {"text": BED_REVIEW, "readings": readings} | writer


@pytest.fixture
def study(make_study):
    return make_study([review(n) for n in range(24)])


def printed(capsys, *options):
    call_command("agreement", "study", "--json", *options)
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("assisted", ["exclude", "include", "only"])
def test_each_part_is_the_whole_reports(study, capsys, assisted):
    whole = printed(capsys, "--assisted", assisted)
    assert study.lead().call("GET", "agreement/ratings/", assisted=assisted).json() == whole["ratings"]
    for part in ("ratings", "opinions"):
        assert printed(capsys, "--assisted", assisted, "--only", part) == {part: whole[part]}


def test_no_text_or_opinion_is_loaded(study):
    lead = study.lead()
    with CaptureQueriesContext(connection) as queries:
        assert lead.call("GET", "agreement/ratings/").status_code == 200
    assert not [query for query in queries if '."text"' in query["sql"] or '."opinions"' in query["sql"]]


def test_a_study_without_readings(make_study, capsys):
    assert make_study(["Fine."]).lead().call("GET", "agreement/ratings/").json()["pairs"] == []
    call_command("agreement", "study", "--only", "opinions")
    assert capsys.readouterr().out == "There are no opinions to compare.\n"


@pytest.mark.parametrize("query", [{"assisted": "yes"}, {"asisted": "only"}])
def test_unknown_choices_are_refused(study, query):
    assert study.lead().call("GET", "agreement/ratings/", **query).status_code == 400


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_COMPARISONS", "MOST_PAIRS", "MOST_CELLS", "MOST_COMBINATIONS"])
def test_a_large_study_is_sent_to_the_stored_report(study, capsys, monkeypatch, limit):
    monkeypatch.setattr(effort, limit, 2)
    response = study.lead().call("GET", "agreement/ratings/")
    assert (response.status_code, "stored report" in response.json()["detail"]) == (409, True)
    assert printed(capsys, "--only", "ratings")["ratings"]["pairs"]


def test_a_reading_of_a_hidden_review_is_left_out(study, capsys):
    before = printed(capsys)
    load(jsonl({"id": "later", "text": BED_REVIEW}), "later.jsonl")
    hidden = study.project.imports.latest("id")
    load(jsonl({"id": "later"} | review(1)), "readings.jsonl")
    study.project.imports.filter(id=hidden.id).update(state="undoing")
    for part in ("ratings", "opinions"):
        assert printed(capsys)[part] == printed(capsys, "--only", part)[part] == before[part]
