import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.models import Exposure
from annotation.records import ReviewRecord
from annotation.services import accounts, categories, jobs
from models_ml.classifiers.crf import DefaultCrf
from models_ml.models import Errand
from models_ml.questions import RatingClass
from models_ml.services import answering, comparing, retraining, settings, versions
from tests.support.labelled import labelled_reviews, noise
from tests.support.study import jsonl, load

NEW = "We had fun. The hot tub was superb."


def numbers(study):
    return {name: version.number for name, version in versions.in_use(study.project).items()}


def add(study, count, seed):
    load(jsonl(*labelled_reviews(count, seed=seed)), "more.jsonl")
    jobs.run_queued(study.project)


def retrain(study):
    study.lead().post("models/control/", action="retrain")
    jobs.run_queued(study.project)


def call(person, path, body=None, method="post"):
    return getattr(person.client, method)(f"{person.api}models/{path}", body, content_type="application/json")


def predicted(study, text=NEW):
    return answering.answer(study.project, [ReviewRecord(text=text)])[0]


def test_whole_opinions_and_a_rating_come_from_the_readers_labels(trained):
    lead = trained.lead()
    [prediction] = call(lead, "predict/", {"reviews": [{"id": "n", "text": NEW}]}).json()["predictions"]
    assert (prediction["id"], prediction["class"], prediction["rating"] > 5) == ("n", "positive", True)
    assert prediction["opinions"] == [
        {"sentence": 1, "target": [16, 23], "category": "room", "polarity": "positive", "terms": [[28, 34]]}
    ]
    assert "<mark>hot tub</mark>" in lead.post("models/try/", text=NEW).text


def test_each_version_records_its_data_settings_and_scores(trained):
    answer = call(trained.lead(), "", method="get").json()
    rating = answer["models"][0]
    assert (rating["model"], rating["settings"], rating["scores"]["score"]["value"]) == ("nb", {}, 1)
    assert rating["data"].items() >= {"labels": "all", "reviews": 30, "readings": 30, "with_gold": 0}.items()
    assert list(answer["problems"]) == ["untargeted"]


def test_retraining_waits_for_enough_new_readings_or_a_request(trained):
    add(trained, 19, seed=1)
    assert numbers(trained)["nb"] == 1
    assert "after 1 more reading." in trained.lead().get("models/").text
    add(trained, 1, seed=2)
    assert numbers(trained)["nb"] == 2
    settings.change_settings(trained.project, None, retrain_after=0)
    add(trained, 20, seed=3)
    assert numbers(trained)["nb"] == 2
    retrain(trained)
    assert numbers(trained)["nb"] == 3


def test_the_writers_ratings_are_learned_only_when_asked(trained):
    trained.lead().post("models/settings/", recipe="default", labels="writer")
    jobs.run_queued(trained.project)
    assert predicted(trained).rating_class == "negative"


def test_a_failed_run_changes_no_model(trained, monkeypatch):
    before = numbers(trained)
    monkeypatch.setattr(DefaultCrf, "fit", lambda *_: 1 / 0)
    retrain(trained)
    assert (numbers(trained), trained.project.model_versions.count()) == (before, len(before))
    assert "changed no model. ZeroDivisionError" in trained.lead().get("models/").text
    assert settings.changes_until_due(trained.project) == 20


def test_a_cancelled_run_stores_nothing_and_does_not_start_again(trained, monkeypatch):
    lead, before, fit = trained.lead(), numbers(trained), DefaultCrf.fit

    def fit_and_cancel(*arguments):
        lead.post("models/control/", action="cancel")
        return fit(*arguments)

    monkeypatch.setattr(DefaultCrf, "fit", fit_and_cancel)
    retrain(trained)
    assert (numbers(trained), jobs.status(trained.project, "train").state) == (before, "idle")
    assert settings.changes_until_due(trained.project) == 20


def test_a_configuration_that_scores_worse_does_not_replace_the_one_in_use(make_study):
    # Only word order tells these apart, which the published bag of lemmas does not see.
    texts = {9: "Stay {}: not awful, just lovely.", 2: "Stay {}: not lovely, just awful."}
    reviews = [
        {"text": text.format(n), "readings": [{"annotator": "a", "rating": rating}]}
        for n in range(15)
        for rating, text in texts.items()
    ]
    study = make_study(reviews, marks_opinions=False)
    jobs.run_queued(study.project)
    lead = study.lead()
    call(lead, "settings/", {"recipe": "published"}, "patch")
    jobs.run_queued(study.project)
    newest = call(lead, "versions/", method="get").json()["results"][0]
    assert (newest["number"], newest["in_use"], numbers(study)) == (2, False, {"nb": 1})
    assert newest["scores"]["score"]["value"] < newest["scores"]["rival"]["value"] == 1
    assert "the new settings scored worse" in lead.get("models/").text

    load(jsonl({"text": "Fine.", "readings": [{"annotator": "a", "rating": 7}]}), "more.jsonl")
    retrain(study)
    used = versions.in_use(study.project)["nb"]
    assert (used.configuration.recipe, used.data["reviews"]) == ("default", 31)
    assert call(lead, "use/", {"model": "nb", "number": 4}).json()["is_pinned"] is False
    retrain(study)
    assert versions.in_use(study.project)["nb"].configuration.recipe == "published"


def test_a_rollback_stays_until_the_latest_is_chosen(trained):
    lead = trained.lead()
    settings.change_settings(trained.project, None, labels="writer")
    jobs.run_queued(trained.project)
    lead.post("models/versions/", model="nb", number=1)
    assert predicted(trained).rating_class == "positive"
    retrain(trained)
    assert (numbers(trained)["nb"], numbers(trained)["crf"]) == (1, 3)
    lead.post("models/versions/", model="nb", number=3)
    retrain(trained)
    assert numbers(trained)["nb"] == 4


def test_old_versions_keep_only_their_record_unless_in_use(trained, monkeypatch):
    monkeypatch.setattr(versions, "VERSIONS_KEPT_WHOLE", 1)
    lead = trained.lead()
    retrain(trained)
    assert call(lead, "use/", {"model": "nb", "number": 1}).status_code == 400
    assert "Record only" in lead.get("models/versions/").text
    assert predicted(trained).rating_class == "positive"


def test_too_little_data_is_a_plain_message(study):
    study.person("ann").read_all(rating=9)
    jobs.run_queued(study.project)
    lead = study.lead()
    assert "There are 0 and 3." in lead.get("models/panel/").text
    refusal = call(lead, "predict/", {"reviews": [{"text": NEW}]})
    assert (refusal.status_code, "There are 0 and 3." in refusal.json()["detail"]) == (409, True)


@pytest.mark.parametrize("reviews", [[{"text": " "}], [{"text": "a"}] * 101, [{"text": "a", "language": "?"}]])
def test_bad_requests_for_predictions(trained, reviews):
    assert call(trained.lead(), "predict/", {"reviews": reviews}).status_code == 400


@pytest.mark.parametrize("text", ["\0", "?", "🚀 bed\r\nawful", "很好", "a " * 3000])
def test_any_text_gets_a_prediction(trained, text):
    assert predicted(trained, text).rating in range(1, 11)


def test_a_renamed_category_is_predicted_under_its_new_name(trained):
    room = trained.project.categories.get(name="room")
    categories.save_categories(trained.project, [{"id": room.id, "name": "suite"}])
    assert predicted(trained).opinions[0].category == "suite"


def test_a_worker_answers_for_models_that_the_web_server_does_not_load(trained, monkeypatch):
    direct = predicted(trained)
    monkeypatch.setattr(answering.time, "sleep", lambda _: jobs.run_queued(trained.project, ["default"]))
    assert answering._ask_a_worker(trained.project, [ReviewRecord(text=NEW)]) == [direct]
    assert not Errand.objects.exists()


def test_only_an_admin_names_the_encoder(trained):
    lead = trained.lead()
    assert call(lead, "settings/", {"encoder": "/etc"}, "patch").status_code == 403
    lead.post("models/settings/", recipe="default", labels="all", encoder="/etc")
    assert settings.settings_of(trained.project).encoder == ""
    accounts.set_admin(lead.user, True)
    assert call(lead, "settings/", {"encoder": "default"}, "patch").json()["encoder"] == "default"


def test_an_uploaded_lexicon_is_used_and_stays_with_its_versions(trained):
    lead = trained.lead()
    upside_down = SimpleUploadedFile("own.csv", b"lovely,-1\nsuperb,-1\nawful,1\npoor,1\n" + b"so " * 13 + b",0")
    assert "over 12 words was passed over" in lead.post("models/settings/", language="en", file=upside_down).text
    assert comparing.evaluate(trained.project, "lexicon")["headline"].value == 0
    jobs.run_queued(trained.project)
    lead.post("models/settings/remove-lexicon/", lexicon="en")
    assert comparing.evaluate(trained.project, "lexicon")["headline"].value == 1
    assert versions.in_use(trained.project)["nb"].configuration.lexicons
    assert predicted(trained).rating_class == "positive"


def test_a_test_project_with_the_same_texts_does_not_leak(make_study):
    study = make_study(noise(100), language="xx")
    report = comparing.evaluate(study.project, "nb", test=study.project)
    assert (report["headline"].n, report["headline"].value) == (300, pytest.approx(0.5, abs=0.12))


def test_errors_and_disputed_readings_are_listed_and_mark_the_lead(make_study):
    reviews = labelled_reviews(120, readers=["ann", "bob", "cy"])
    slip, wrong = reviews[0]["readings"][2], reviews[1]["readings"]
    slip["rating"] = 1
    for reading in wrong:
        reading["rating"] = 10
    study = make_study(reviews, marks_opinions=False)
    retraining.retrain(study.project)
    lead = study.lead()
    assert "0-1" in lead.get("models/errors/").text
    assert [seen.review.external_id for seen in Exposure.objects.filter(user=lead.user)] == ["0-1"]
    disputed = call(lead, "disputes/nb/", method="get").json()["results"]
    assert [(row["review"], row["annotators"]) for row in disputed] == [("0-0", ["cy"]), ("0-1", ["ann", "bob", "cy"])]


def test_the_tables_follow_a_first_run_and_can_be_taken_away(trained):
    jobs.run_queued(trained.project)
    lead = trained.lead()
    assert "McNemar" in lead.get("models/tables/ratings/").text
    opinions = lead.get("models/tables/opinions/").text
    assert "Z over -0.5 (published)" in opinions
    assert "will hardly help" in opinions
    assert lead.get("models/files/z-threshold-sweep.csv").getvalue().count(b"Z over") == 15
    assert rb"Readers' consensus & 30" in lead.get("models/files/label-sources.tex").getvalue()
    assert list(call(lead, "tables/", method="get").json()["curves"]) == ["nb", "crf", "logistic"]


def test_a_very_large_study_is_sampled_and_says_so(make_study, monkeypatch):
    monkeypatch.setattr(RatingClass, "most_characters", 2000)
    study = make_study(labelled_reviews(60), marks_opinions=False)
    jobs.run_queued(study.project)
    assert 20 < versions.in_use(study.project)["nb"].data["reviews"] < 35
    assert "a sample of 60" in study.lead().get("models/").text
