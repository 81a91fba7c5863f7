import pytest

from annotation.models import Offer, Reading, Review, Suggestion
from annotation.records import Answer, Opinion
from annotation.services import jobs, suggestions
from models_ml.evaluation.sway import Response, sway
from models_ml.services import retraining, settings, versions
from tests.support.labelled import labelled_reviews, noise


def unread(count):
    return [{"id": review["id"], "text": review["text"]} for review in labelled_reviews(count, seed=5)]


def work(study):
    for _ in range(2):  # A run asks for suggestions.
        jobs.cancel(study.project, "tables")
        jobs.run_queued(study.project)


@pytest.fixture
def study(make_study):
    study = make_study(labelled_reviews(30) + unread(40), readers_per_review=1)
    work(study)
    return study


def test_they_are_off_by_default(study):
    assert not Suggestion.objects.exists()
    assert "suggestion" not in study.person("bob").next()


def test_readings_that_got_one_are_assisted_and_a_share_stays_unaided(study):
    study.lead().post("models/suggestions/", suggests="on", unaided_percent=50)
    work(study)
    truth = {review["text"]: review["readings"][0] for review in labelled_reviews(40, seed=5)}
    given = study.person("bob").read_all()
    shown = {one["text"]: one["suggestion"] for one in given if "suggestion" in one}
    assert 0 < len(shown) < len(given) == Offer.objects.count() == 40
    assert all(suggestion["opinions"] == truth[text]["opinions"] for text, suggestion in shown.items())
    assert {reading.review.text for reading in Reading.objects.filter(assisted=True)} == set(shown)

    retraining.retrain(study.project)
    version = versions.in_use(study.project)["nb"]
    assert (version.data["reviews"], version.scores["score"]["n"]) == (70, 70 - len(shown))


def test_the_unaided_share_is_as_asked(study):
    reviews = [Review(shuffle=number) for number in range(4000)]
    assert sum(suggestions.stays_unaided(study.project, review) for review in reviews) == pytest.approx(1200, abs=90)


def test_a_review_that_a_model_learned_gets_suggestions_from_one_that_did_not(make_study):
    reviews = noise(100)
    study = make_study(reviews, marks_opinions=False, language="xx", suggests=True)
    work(study)
    suggested = dict(Suggestion.objects.values_list("review__external_id", "rating"))
    echoes = [(suggested[review["id"]] > 5) == (review["readings"][0]["rating"] > 5) for review in reviews]
    assert sum(echoes) / len(echoes) == pytest.approx(0.5, abs=0.12)


def test_checks_and_practice_get_none(make_study):
    gold = [review | {"gold": {"rating": 5, "opinions": []}} for review in unread(10)]
    study = make_study(labelled_reviews(30) + gold, readers_per_review=1, suggests=True, unaided_percent=10)
    work(study)
    assert Suggestion.objects.count() == 10
    study.change(practice_reviews=10)
    assert ["suggestion" in one for one in study.person("bob").read_all()] == [False] * 10


def test_the_dashboard_shows_how_far_people_follow(study):
    study.change(suggests=True, unaided_percent=50)
    work(study)
    bob = study.person("bob")
    for given in iter(bob.next, None):
        bob.submit(given, **given.get("suggestion", {"rating": 1 if "porter" in given["text"] else 10}))
    jobs.run_queued(study.project, ["default"])
    rows = {row["measure"]: row for row in settings.state_of(study.project).sway}
    assert [rows["same_opinions"][group]["value"] for group in ("shown", "withheld", "difference")] == [1, 0, 1]
    assert "How far suggestions sway people" in study.lead().get("models/panel/").text


def test_sway_is_the_difference_between_the_groups():
    bed = Opinion(0, (0, 3), "room", "negative")
    suggested = Answer(rating=3, opinions=[bed])
    given = [
        (True, 3, [bed]),
        (True, 4, [bed]),
        (False, 3, []),
        (False, 7, [bed]),
        (False, 8, [bed, Opinion(0, (4, 5))]),
    ]
    rows = sway(
        Response(review, shown, suggested, Answer(rating=rating, opinions=opinions), None)
        for review, (shown, rating, opinions) in enumerate(given)
    )
    assert {row["measure"]: (row["shown"].value, row["withheld"].value) for row in rows} == {
        "same_rating": (1 / 2, 1 / 3),
        "rating_gap": (1 / 2, 3),
        "same_opinions": (1, 4 / 6),
    }


def test_uncertain_reviews_come_first_only_while_that_is_on(make_study):
    mixed = {"id": "mixed", "text": "The lovely awful lamp, dirty and superb."}
    study = make_study([*labelled_reviews(30), *unread(40), mixed], readers_per_review=1, uncertain_first=True)
    work(study)
    given = study.person("bob").next()
    assert (given["text"], "suggestion" in given) == (mixed["text"], False)
    study.change(uncertain_first=False)
    assert set(Review.objects.values_list("priority", flat=True)) == {0}
