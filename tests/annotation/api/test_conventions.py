"""What every call shares: pages, errors, tokens and the schema."""

import re

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from annotation.models import ApiToken
from annotation.services import accounts, progress


def test_following_next_gives_each_row_once(make_study):
    lead = make_study([f"Review {n}." for n in range(7)]).lead()
    page, seen = lead.call("GET", "reviews/", page_size=3).json(), []
    assert (page["count"], page["previous"]) == (7, None)
    while seen.extend(row["id"] for row in page["results"]) or page["next"]:
        page = lead.client.get(page["next"]).json()
    assert seen == [f"r{n}" for n in range(1, 8)]


@pytest.mark.parametrize(
    ("method", "path", "body", "query", "status", "field"),
    [
        ("GET", "/no/such/address/", None, {}, 404, None),
        ("GET", "/projects/other/reviews/", None, {}, 404, None),
        ("GET", "reviews/99999999999999999999999/", None, {}, 404, None),
        ("GET", "reviews/", None, {"page": 9}, 404, None),
        ("DELETE", "reviews/", None, {}, 405, None),
        ("POST", "/projects/", {"name": "Mine"}, {}, 403, None),
        ("GET", "readings/", None, {"state": "done"}, 400, "state"),
        ("GET", "readings/", None, {"anotator": "ann"}, 400, "anotator"),
        ("GET", "readings/", None, {"submitted_after": "0001-01-01T00:00:00+23:00"}, 400, None),
        ("GET", "reviews/", None, {"meta": "site"}, 400, "meta"),
        ("GET", "export/", None, {"format": "pdf"}, 400, "format"),
        ("GET", "export/", None, {"format": "xml", "pseudonym": "true"}, 400, "pseudonym"),
        ("GET", "export/", None, {"format": "xml", "pseudonyms": "please"}, 400, "pseudonyms"),
        ("PATCH", "", {"polarities": ["good", None]}, {}, 400, "polarities[1]"),
        ("PATCH", "", {"readers": 2}, {}, 400, "readers"),
        ("PATCH", "", {"scale_low": 10}, {}, 400, None),
        ("PATCH", "", [], {}, 400, None),
        ("POST", "members/", {"username": "ann", "rol": "lead"}, {}, 400, "rol"),
        ("POST", "members/", {"username": "lea"}, {}, 409, None),
    ],
)
def test_one_shape_of_error(study, method, path, body, query, status, field):
    response = study.lead().call(method, path, body, **query)
    assert (response.status_code, list(response.json()), response.json()["field"]) == (
        status,
        ["detail", "field"],
        field,
    )


def test_a_crash_has_that_shape_and_tells_nothing(study, monkeypatch):
    monkeypatch.setattr(progress, "project_progress", lambda project: {}["secret"])
    lead = study.lead()
    lead.client.raise_request_exception = False
    response = lead.call("GET", "progress/")
    assert (response.status_code, response.json()) == (500, {"detail": "Internal Server Error.", "field": None})


def make_token(person):
    page = person.client.post("/tokens/", {"name": "notebook"}).text
    secret = re.search(r'value="([0-9a-f]{40})"', page)[1]
    return secret, Client(headers={"Authorization": f"Token {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner(study):
    ann, lead = study.person("ann"), study.lead()
    secret, script = make_token(ann)
    assert script.get("/api/v1/me/").json()["username"] == "ann"
    [token] = ApiToken.objects.values()
    assert token["last_used_on"] is not None
    assert secret not in f"{token} {ann.client.get('/tokens/').text} {ann.rows('/tokens/')}"

    assert lead.client.post("/tokens/", {"revoke": token["id"]}).status_code == 404
    assert lead.call("DELETE", f"/tokens/{token['id']}/").status_code == 404
    assert script.post("/tokens/", {"name": "another"}).status_code == 302
    ann.client.post("/tokens/", {"revoke": token["id"]})
    assert script.get("/api/v1/me/").status_code == 401


def test_resetting_a_password_revokes_tokens_and_choosing_the_first_does_not(study):
    ann = study.person("ann")
    _, script = make_token(ann)
    for status in (200, 401):
        link = accounts.find_link(accounts.invitation_link(ann.user).split("/")[2])
        accounts.use_link(link, password="a long passphrase")
        assert script.get("/api/v1/me/").status_code == status


def test_the_schema_is_valid_and_describes_every_call(study):
    GENERATOR_STATS.reset()
    schema = study.lead().call("GET", "/schema/").json()
    validate_schema(schema)
    assert not GENERATOR_STATS, "drf-spectacular warned of a view that it cannot describe"
    operations = {(method, path): call for path, calls in schema["paths"].items() for method, call in calls.items()}
    assert [where for where, call in operations.items() if not call.get("description")] == []
