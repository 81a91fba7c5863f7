"""The lead's calls follow the same rules as the pages."""

import pytest

from annotation.models import Reading
from annotation.services import accounts, jobs
from tests.support.study import BED, BED_REVIEW


@pytest.fixture
def study(make_study):
    readings = [{"annotator": "ann", "rating": 2, "opinions": [BED]}, {"annotator": "bob", "rating": 9, "opinions": []}]
    first = {"text": BED_REVIEW, "writer_rating": 7, "meta": {"site": "x"}, "readings": readings}
    return make_study([first, {"text": "Rude staff.", "gold": {"rating": 1, "opinions": []}}, "A fine stay."])


def test_an_admin_creates_a_project_and_its_lead_changes_it(study):
    admin = study.person("root")
    accounts.set_admin(admin.user, True)
    made = admin.call("POST", "/projects/", {"name": "Study", "preset": "books", "language": "FR"}).json()
    assert (made["slug"], made["rates"], made["language"]) == ("study-2", False, "fr")
    assert len(admin.rows("/projects/study-2/categories/")) == 7

    lead = study.lead()
    assert [project["slug"] for project in lead.rows("/projects/")] == ["study"]
    settings = lead.call("GET", "").json()
    changed = lead.call("PATCH", "", settings | {"check_percent": 10, "paused": True, "slug": "moved"}).json()
    assert (changed["check_percent"], changed["slug"], lead.ask().status_code) == (10, "study", 409)
    assert "existing ratings" in lead.call("PATCH", "", {"scale_high": 5}).json()["detail"]
    ann = study.person("ann")
    assert "check_percent" not in ann.call("GET", "").json() | ann.rows("/projects/")[0]
    for method, path in (("PATCH", ""), ("POST", "categories/"), ("POST", "guidelines/")):
        assert ann.call(method, path, {}).status_code == 403


def test_categories_and_guidelines(study):
    lead = study.lead()
    room = lead.rows("categories/")[0]
    bed = lead.call("POST", "categories/", {"name": "bed"}).json()

    def category():
        return lead.rows("readings/", annotator="ANN")[0]["opinions"][0]["category"]

    assert lead.call("PATCH", f"categories/{room['id']}/", {"merged_into": bed["id"]}).json()["retired"]
    assert category() == "bed"
    lead.call("PATCH", f"categories/{room['id']}/", {"merged_into": None, "name": "suite"})
    assert category() == "suite"
    assert lead.call("POST", "categories/", {"name": "BED"}).status_code == 400

    assert lead.call("POST", "guidelines/", {"text": "Be fair."}).json()["version"] == 2
    assert [row["text"] for row in study.person("ann").rows("guidelines/")] == ["Be fair."]


def test_members(study, make_study):
    lead, maria = study.lead(), make_study(["Elsewhere."], slug="other").person("Maria")
    new = lead.call("POST", "members/", {"username": "cy"}).json()
    assert accounts.find_link(new["invitation"].split("/")[-2]).user.username == "cy"
    assert lead.call("POST", "members/", {"username": "maria"}).status_code == 409
    assert "invitation" not in lead.call("POST", "members/", {"username": "maria", "existing": True}).json()
    assert lead.call("POST", f"members/{maria.user.id}/invitation/").status_code == 403

    assert lead.call("PATCH", f"members/{new['id']}/", {"role": "lead", "quota": 5}).json()["quota"] == 5
    assert [row["username"] for row in lead.rows("members/", role="lead")] == ["cy", "lea"]
    assert lead.call("PATCH", f"members/{lead.user.id}/", {"role": "annotator"}).status_code == 409
    assert lead.call("DELETE", f"members/{lead.user.id}/").status_code == 409
    assert lead.call("DELETE", f"members/{maria.user.id}/").status_code == 204
    assert maria.call("GET", "/projects/study/").status_code == 404

    accounts.set_admin(lead.user, True)
    assert lead.call("PATCH", f"/accounts/{lead.user.id}/", {"is_admin": False}).status_code == 409
    lead.call("PATCH", f"/accounts/{maria.user.id}/", {"is_active": False})
    assert [row["username"] for row in lead.rows("/accounts/", is_active="false")] == ["Maria"]


def test_reviews_and_their_sentences(study):
    lead = study.lead()
    [row] = lead.rows("reviews/", meta="site=x")
    assert (row["id"], row["readers"], "writer_rating" in row) == ("r1", 2, False)
    assert [row["id"] for row in lead.rows("reviews/", status="unread", search="rude")] == ["r2"]
    assert lead.call("GET", f"reviews/{row['number']}/").json() == study.records()[0] | {"number": row["number"]}
    mended = lead.call("PUT", f"reviews/{row['number']}/sentences/", {"lines": BED_REVIEW}).json()
    assert mended["sentences"] == [[0, 30]]


def test_notes_history_and_new_rounds(study):
    lead, cy = study.lead(), study.person("cy")
    cy.submit(cy.submit(rating=3), rating=4, note="Sarcasm?")
    [noted] = lead.rows("readings/", needs_reply="true")
    assert lead.rows("readings/", submitted_after="2020-01-01T00:00:00-23:51") == [noted]
    address = f"readings/{noted['number']}/"
    assert lead.call("PUT", f"{address}reply/", {"reply": "Yes."}).status_code == 204
    assert [(row["rating"], row["reply"]) for row in cy.rows("my-readings/")] == [(4, "Yes.")]
    restored = lead.call("POST", f"{address}restore/", {"version": 1}).json()
    assert (restored["rating"], [past["rating"] for past in restored["history"]]) == (3, [4, 3])
    assert lead.call("POST", "reviews/send-back/", reeder="cy").status_code == 400
    assert lead.call("POST", "reviews/send-back/", reader="cy").json() == {"readings": 1}


def test_gold_and_jobs(study):
    lead = study.lead()
    jobs.run_queued(study.project)
    [waiting] = lead.rows("gold/queue/")
    address = f"gold/{waiting['review_number']}/"
    assert lead.call("GET", address).status_code == 404
    assert lead.call("PUT", address, {"version": 0, "rating": 4, "opinions": [BED]}).json() == {"version": 1}
    assert lead.call("GET", address).json().items() >= {"opinions": [BED], "decided_by": "lea"}.items()
    assert [row["review_id"] for row in lead.rows("gold/", by_hand="true")] == ["r1", "r2"]
    assert lead.call("DELETE", address).status_code == 204

    assert lead.call("POST", "gold/consensus/").json()["state"] == "working"
    jobs.run_queued(study.project)
    assert lead.call("GET", "jobs/consensus/").json()["state"] == "idle"
    assert "agreement" in [row["kind"] for row in lead.rows("jobs/")]


def test_exports_are_those_of_the_page(study):
    lead = study.lead()
    lead.call("POST", "snapshots/", {"name": "v1"})
    query = {"format": "conll", "pseudonyms": "1", "everything": "0", "split": "60/20/20", "snapshot": "v1"}
    download = lead.call("GET", "export/", **query)
    assert download.getvalue() == lead.get("export/", **query).getvalue()
    contents = lead.call("GET", "export/contents/", **query).json()
    assert contents["file_name"] in download["Content-Disposition"]
    assert (contents["readings"], list(contents["pseudonyms"])) == (2, ["ann", "bob"])


@pytest.mark.parametrize(
    ("path", "query", "assisted"),
    [
        ("reviews/", {}, set()),
        ("gold/queue/", {}, set()),
        ("reviews/", {"rater": ["ann", "writer"]}, {"r1"}),
        ("reviews/{review}/", {}, {"r1"}),
        ("readings/", {}, {"r1"}),
        ("readings/{reading}/", {}, {"r1"}),
        ("gold/", {}, {"r2"}),
        ("export/", {"format": "jsonl"}, {"r1", "r2"}),
    ],
)
def test_a_lead_is_assisted_on_what_a_call_showed(study, path, query, assisted):
    lead, reading = study.lead(), Reading.objects.earliest("id")
    assert lead.call("GET", path.format(review=reading.review_id, reading=reading.id), **query).status_code == 200
    assert len(lead.read_all()) == 3
    assert {row["review_id"] for row in lead.rows("readings/", assisted="true")} == assisted
