import pytest
from django.test import Client

from annotation.models import PastReading, Reading
from annotation.services import accounts, projects
from tests.support.study import BED, BED_REVIEW


@pytest.fixture
def study(make_study):
    return make_study([BED_REVIEW])


def test_a_submit_is_stored_whole(study):
    study.person("ann").submit(rating=4, opinions=[BED], seconds=12.5, note="Unsure")
    [reading] = study.readings()
    expected = {"annotator": "ann", "rating": 4, "opinions": [BED], "seconds": 12.5, "note": "Unsure", "guidelines": 1}
    assert reading.items() >= expected.items()


def test_the_same_submit_twice_is_one_reading(study):
    ann = study.person("ann")
    given = ann.next()
    first, second = ann.put(given, opinions=[BED]), ann.put(given, opinions=[BED])
    assert (first.status_code, second.status_code) == (200, 200)
    assert first.json() == second.json() == {"version": 1, "state": "submitted"}
    assert (len(study.readings()), PastReading.objects.count()) == (1, 0)


@pytest.mark.parametrize("version", [0, 1])
def test_an_autosave_after_the_submit_does_not_undo_it(study, version):
    ann = study.person("ann")
    given = ann.submit(rating=8)
    assert ann.put(given, version=version, state="draft", rating=2).status_code == 409
    assert study.readings()[0]["rating"] == 8


def test_a_stale_write_is_told_what_is_stored(study):
    ann = study.person("ann")
    given = ann.next()
    ann.put(given, state="draft", rating=3, opinions=[BED])
    response = ann.put(given, state="draft", rating=9)
    assert response.status_code == 409
    assert response.json()["reading"].items() >= {"version": 1, "rating": 3, "opinions": [BED]}.items()


def test_a_draft_comes_back_and_is_not_exported(study):
    ann = study.person("ann")
    given = ann.submit(state="draft", rating=None, opinions=[BED])
    again = ann.next()
    assert (again["key"], again["reading"]["opinions"]) == (given["key"], [BED])
    assert study.readings() == []
    assert [reading["state"] for reading in study.readings(everything=True)] == ["draft"]


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"rating": 99}, "rating"),
        ({"rating": 0}, "rating"),
        ({"rating": True}, "rating"),
        ({"rating": 5.5}, "rating"),
        ({"rating": None}, "rating"),
        ({"state": "done"}, "state"),
        ({"version": None}, "version"),
        ({"seconds": -1}, "seconds"),
        ({"opinions": None}, "opinions"),
        ({"opinions": [BED | {"target": [17, 99]}]}, "opinions[0].target"),
        ({"opinions": [BED | {"target": [20, 17]}]}, "opinions[0].target"),
        ({"opinions": [BED | {"target": [0, 6]}]}, "opinions[0].target"),
        ({"opinions": [BED, BED | {"terms": [[-1, 3]]}]}, "opinions[1].terms"),
        ({"opinions": [BED | {"sentence": 7}]}, "opinions[0].sentence"),
        ({"opinions": [BED | {"category": "pool"}]}, "opinions[0].category"),
        ({"opinions": [BED | {"polarity": "mixed"}]}, "opinions[0].polarity"),
        ({"opinions": [{"sentence": 0}]}, "opinions[0]"),
        ({"opinions": [{"sentence": 0, "unplaced_target": "x"}]}, "opinions[0]"),
    ],
)
def test_an_invalid_write_names_its_field_and_stores_nothing(study, changes, field):
    ann = study.person("ann")
    response = ann.put(ann.next(), **changes)
    assert (response.status_code, response.json()["field"]) == (400, field)
    assert study.readings(everything=True) == []


@pytest.mark.parametrize("body", [b"{", b"[]", b"\xff", b"", b'{"note": "' + b"x" * 3_000_000 + b'"}'], ids=len)
def test_a_body_that_is_not_a_reading(study, body):
    ann = study.person("ann")
    url = f"{ann.api}reviews/{ann.next()['key']}/reading/"
    assert ann.client.put(url, body, content_type="application/json").status_code == 400


def test_parts_of_an_opinion_can_be_absent_until_required(study):
    partial = [{"sentence": 0, "category": "room"}, {"target": [17, 20]}, BED, BED]
    study.person("ann").submit(opinions=partial)
    assert [opinion["sentence"] for opinion in study.readings()[0]["opinions"]] == [0, 1, 1, 1]
    study.change(requires_polarity=True)
    bob = study.person("bob")
    draft = bob.submit(state="draft", opinions=partial)
    assert bob.put(draft, opinions=partial).json()["field"] == "opinions[0].polarity"


def test_a_task_that_the_project_does_not_have_is_not_done(study):
    study.change(marks_opinions=False)
    ann = study.person("ann")
    assert ann.put(ann.next(), opinions=[BED]).status_code == 400
    ann.submit(opinions=[])
    assert study.readings()[0]["opinions"] is None


def test_revising_keeps_a_task_that_was_switched_off(study):
    ann = study.person("ann")
    given = ann.submit(opinions=[BED])
    study.change(marks_opinions=False)
    ann.submit(given, rating=9, opinions=None)
    assert study.readings()[0]["opinions"] == [BED]


def test_a_lead_can_restore_an_earlier_version(study):
    ann, lead = study.person("ann"), study.lead()
    ann.submit(ann.submit(rating=4, opinions=[BED]), rating=9)
    page = lead.post(f"readings/{Reading.objects.get().id}/", version=1)
    assert "Version 3" in page.text
    assert [(r["rating"], r["opinions"]) for r in study.readings()] == [(4, [BED])]
    assert list(PastReading.objects.order_by("version").values_list("rating", "replaced_by__username")) == [
        (4, "ann"),
        (9, "lea"),
    ]


def test_a_reading_records_the_guidelines_that_its_annotator_had(study):
    projects.set_guidelines(study.project, "New rules")
    projects.set_guidelines(study.project, "New rules\r\n")
    study.person("ann").submit(guidelines=1)
    study.person("bob").submit()
    assert [reading["guidelines"] for reading in study.readings()] == [1, 2]


def test_a_lead_who_saw_the_ratings_is_assisted(make_study):
    study = make_study(["Seen.", "Only listed."])
    lead = study.lead()
    lead.get("reviews/")
    lead.get(f"reviews/{study.project.reviews.get(text='Seen.').id}/")
    lead.read_all()
    assert [reading["assisted"] for reading in study.readings()] == [True, False]


def test_a_key_works_only_for_the_person_it_was_given_to(study):
    assert study.person("bob").put(study.person("ann").next()).status_code == 404


def test_tokens_and_csrf(study):
    ann = study.person("ann")
    token, url = accounts.create_token(ann.user, "script"), f"{ann.api}next/"
    strict = Client(enforce_csrf_checks=True)
    assert strict.post(url, headers={"Authorization": f"Token {token}"}).status_code == 200
    assert strict.post(url, headers={"Authorization": "Token wrong"}).status_code == 401
    strict.force_login(ann.user)
    assert strict.post(url).status_code == 403
    accounts.set_active(ann.user, False)
    assert Client().post(url, headers={"Authorization": f"Token {token}"}).status_code == 401
