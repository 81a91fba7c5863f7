"""What a lead changes while people work."""

import csv
import io
from datetime import timedelta

import pytest
from django.utils import timezone

from annotation.errors import InvalidInputError
from annotation.models import Reading
from annotation.services import categories, progress, projects
from tests.support.study import BED, BED_REVIEW


@pytest.fixture
def study(make_study):
    return make_study([BED_REVIEW])


def edit(study, name, **changes):
    categories.save_categories(study.project, [{"id": study.project.categories.get(name=name).id, **changes}])


def categories_used(study):
    return [opinion["category"] for reading in study.readings() for opinion in reading["opinions"]]


def test_renaming_reaches_stored_readings_and_open_pages(study):
    study.person("ann").submit(opinions=[BED])
    bob = study.person("bob")
    given = bob.next()
    categories.save_categories(study.project, [{"id": study.project.categories.get(name="room").id, "name": "bedroom"}])
    bob.submit(given, opinions=[BED])
    assert categories_used(study) == ["bedroom", "bedroom"]
    assert study.person("cy").next()["edition"] > given["edition"]


def test_a_merge_can_be_undone(study):
    study.person("ann").submit(opinions=[BED, BED | {"category": "service"}])
    room, service = study.project.categories.all()
    study.lead().post("settings/categories/merge/", category=room.id, into=service.id)
    assert categories_used(study) == ["service", "service"]
    study.lead().post("settings/categories/merge/", category=room.id)
    assert categories_used(study) == ["room", "service"]
    assert "two different" in study.lead().post("settings/categories/merge/", category=room.id, into=room.id).text


def test_a_retired_category_stays_where_it_is_used(study):
    ann, bob = study.person("ann"), study.person("bob")
    given = ann.submit(opinions=[BED])
    edit(study, "room", retired=True)
    ann.submit(given, rating=9, opinions=[BED])
    assert bob.put(bob.next(), opinions=[BED]).status_code == 400
    assert categories_used(study) == ["room"]


@pytest.mark.parametrize(
    ("key", "owner"), [("s", "room|service"), ("P", "positive"), ("x", "without a target"), ("7", "a to z")]
)
def test_a_key_that_clashes_is_refused(study, key, owner):
    with pytest.raises(InvalidInputError, match=owner):
        edit(study, "room", key=key)
    assert study.project.categories.get(name="room").key == "r"


def test_a_new_polarity_takes_no_categorys_key_unnoticed(study):
    study.change(polarities=["positive", "rather good"])
    assert study.project.categories.get(name="room").key not in ("", "r")


def test_the_categories_page_saves_edits_and_new_rows(study):
    room, service = study.project.categories.all()
    rows = [
        {"id": room.id, "name": "service", "key": "s"},
        {"id": service.id, "name": "room", "key": "r"},
        {"name": "food"},
    ]
    fields = {f"form-{n}-{name}": value for n, row in enumerate(rows) for name, value in row.items()}
    study.lead().post("settings/categories/", **fields, **{"form-TOTAL_FORMS": 4, "form-INITIAL_FORMS": 2})
    assert list(study.project.categories.values_list("name", "key")) == [("service", "s"), ("room", "r"), ("food", "f")]


def test_mending_sentences_moves_no_span(study):
    loose = {"sentence": 1, "target": None, "category": "room", "polarity": None, "terms": [[25, 29]]}
    ann, bob, lead = study.person("ann"), study.person("bob"), study.lead()
    ann.submit(ann.submit(opinions=[BED, loose]), rating=2, opinions=[BED, loose])
    open_page = bob.next()
    url = f"reviews/{Reading.objects.first().review_id}/sentences/"
    assert "must stay on one line" in lead.post(url, lines="Lovely view. The b\ned was hard.").text
    lead.post(url, lines="Lovely\r\nview.\r\nThe bed\r\nwas hard.")
    bob.submit(open_page, opinions=[BED, loose], split=open_page["split"])
    lead.post(f"readings/{ann.user.readings.get().id}/", version=1)
    assert study.records()[0]["sentences"] == [[0, 6], [7, 12], [13, 20], [21, 30]]
    assert [reading["opinions"] for reading in study.readings()] == [
        [BED | {"sentence": 2}, loose | {"sentence": 3}]
    ] * 2


def test_a_new_round_keeps_the_old_and_replaces_it_when_submitted(make_study):
    study = make_study(
        [{"text": "One.", "meta": {"site": "a"}}, {"text": "Two.", "meta": {"site": "b"}}], readers_per_review=1
    )
    ann, lead = study.person("ann"), study.lead()
    ann.read_all(rating=3)
    projects.set_guidelines(study.project, "Be kinder.")
    for sent in (1, 0):
        assert (
            f"annotators: {sent}." in lead.post("reviews/send-back/?meta=site%3Db&status=outdated", prefilled="on").text
        )
    given = ann.next()
    assert (given["text"], given["reading"]["rating"], study.person("bob").next()) == ("Two.", 3, None)
    assert [reading["rating"] for reading in study.readings()] == [3, 3]
    ann.submit(given, rating=6)
    assert [(r["rating"], r["guidelines"]) for r in study.readings()] == [(3, 1), (6, 2)]
    assert [reading["rating"] for reading in study.readings(everything=True)] == [3, 3, 6]


def test_a_note_gets_an_answer(study):
    ann, lead = study.person("ann"), study.lead()
    ann.submit(state="skipped", note="Is this <b>a review</b>?")
    assert "Is this &lt;b&gt;a review" in lead.get("notes/").text
    assert "Nothing here" in lead.post("notes/", reading=Reading.objects.get().id, reply="Yes, rate it.").text
    assert "1 reply" in ann.get("annotate/").text
    assert "The lead replied: Yes, rate it." in ann.get("my-readings/").text
    assert "1 reply" not in ann.get("annotate/").text


def test_pace_finish_and_hours(make_study):
    study = make_study([f"Review {n}." for n in range(10)], readers_per_review=2)
    ann = study.person("=ann")
    for _ in range(4):
        ann.submit(seconds=900)
    ann.submit(state="skipped", seconds=360)
    ann.next(upcoming=True)
    Reading.objects.filter(id=Reading.objects.earliest("id").id).update(submitted_at=timezone.now() - timedelta(days=1))
    forecast = progress.forecast(study.project, progress.project_progress(study.project))
    assert (forecast.left, forecast.per_day, forecast.hours_left) == (16, 2, 4)
    assert forecast.finish == timezone.now().date() + timedelta(days=8)
    row, _ = csv.DictReader(io.StringIO(study.lead().get("progress/hours.csv").getvalue().decode("utf-8-sig")))
    assert (row["annotator"], row["study_readings"], row["skipped"], row["hours"]) == ("'=ann", "4", "1", "1.1")


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ({"search": "ÉTÉ"}, ["r1"]),
        ({"search": "100%"}, ["r2"]),
        ({"search": "r3"}, ["r3"]),
        ({"status": "unread"}, ["r3"]),
        ({"status": "shared"}, ["r1", "r2"]),
        ({"status": "gold"}, ["r3"]),
        ({"meta": "stars = 4"}, ["r1"]),
        ({"meta": "site=a"}, ["r2"]),
        ({"reader": "CY"}, ["r2"]),
        ({"rater": ["ann", "bob"]}, ["r2", "r1"]),
        ({"rater": ["ann"], "task": "opinions"}, []),
        ({"rater": ["writer", "ann"]}, ["r1"]),
    ],
)
def test_the_list_of_reviews(make_study, query, ids):
    def rated(**ratings):
        return [{"annotator": name, "rating": rating} for name, rating in ratings.items()]

    study = make_study(
        [
            {
                "text": "Un bel été.",
                "writer_rating": 8,
                "meta": {"stars": 4, "site": "ab"},
                "readings": rated(ann=5, bob=6),
            },
            {"text": "100% fine.", "meta": {"stars": 45, "site": "a"}, "readings": rated(ann=1, bob=9, cy=4)},
            {"text": "100 rooms.", "gold": {"rating": 5}},
        ]
    )
    assert [review.external_id for review in study.lead().get("reviews/", **query).context["page"]] == ids


def test_an_open_page_keeps_its_category_when_the_name_is_used_again(study):
    ann = study.person("ann")
    given = ann.next()
    categories.save_categories(
        study.project, [{"id": study.project.categories.get(name="room").id, "name": "bed"}, {"name": "room"}]
    )
    ann.submit(given, opinions=[BED], edition=given["edition"])
    study.person("bob").submit(opinions=[BED])
    assert categories_used(study) == ["bed", "room"]


def test_merges_are_undone_one_at_a_time(study):
    categories.add_categories(study.project, {"price": ""})
    study.person("ann").submit(opinions=[BED])
    room, service, price = study.project.categories.values_list("id", flat=True)
    for category, into, shown in [(room, service, "service"), (service, price, "price"), (service, None, "service")]:
        categories.merge(study.project, category, into)
        assert categories_used(study) == [shown]


def test_a_new_round_starts_from_the_latest_revision(study):
    ann = study.person("ann")
    first = ann.submit(rating=2)
    study.lead().post("reviews/send-back/", prefilled="on")
    ann.submit(first, rating=9)
    assert ann.next()["reading"]["rating"] == 9
