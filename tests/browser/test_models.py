import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotation.services import jobs, suggestions
from models_ml.services import loading
from tests.support.labelled import labelled_reviews

UNREAD = "We came. The bed was awful. The waiter was poor. The shower was dirty."
PAGES = " tables/ratings/ tables/opinions/ errors/ disputed/ suggestions/ versions/ settings/"


@pytest.fixture
def study(make_study, monkeypatch):
    monkeypatch.setattr(loading, "installed_taggers", dict)
    monkeypatch.setattr(suggestions, "stays_unaided", lambda *_: False)
    reviews = labelled_reviews(30)
    reviews[0]["readings"][0]["rating"] = 1
    study = make_study([*reviews, UNREAD], readers_per_review=1, suggests=True)
    for _ in range(2):  # A run asks for suggestions and tables.
        jobs.run_queued(study.project)
    return study


def serious_findings(page):
    return [each["id"] for each in Axe().run(page).response["violations"] if each["impact"] in ("serious", "critical")]


def test_a_suggestion_takes_one_key_and_only_those_accepted_are_saved(study, open_desk):
    desk = open_desk(study, "bob")
    offered = desk.page.get_by_role("region", name="A model's suggestion")
    expect(offered).to_contain_text("bed")
    assert serious_findings(desk.page) == []
    desk.press(";", "Delete", "Control+z")
    expect(offered).to_contain_text("waiter")
    desk.press("Delete")
    desk.opinion("shower", "s", "p", "dirty")  # Their own opinion on a target takes the suggestion's place.
    expect(offered).to_contain_text("Rating")
    desk.press("+")
    expect(offered).to_be_hidden()
    desk.press("Enter")
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()
    [reading] = study.readings(labels="bob")
    opinions = [(UNREAD[slice(*each["target"])], each["polarity"]) for each in reading["opinions"]]
    assert (opinions, reading["assisted"], reading["rating"] <= 5) == (
        [("bed", "negative"), ("shower", "positive")],
        True,
        True,
    )


def test_the_lead_tries_retrains_and_cancels(study, sign_in):
    page = sign_in(study.lead(), color_scheme="dark")
    for path in reversed(PAGES.split(" ")):
        assert (page.goto(study.url(f"models/{path}")).status, serious_findings(page)) == (200, []), path
    page.get_by_label("A review").fill("<b>Hm</b>. The staff was superb.")
    page.get_by_role("button", name="Predict").click()
    expect(page.locator("#tried")).to_contain_text("<b>Hm</b>")
    expect(page.locator("#tried mark")).to_have_text("staff")
    page.get_by_role("button", name="Retrain now").click()
    page.get_by_role("button", name="Cancel").click()
    page.get_by_role("button", name="Retrain now").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    jobs.run_queued(study.project)
    expect(page.get_by_role("link", name="Version 2")).to_have_count(5)
