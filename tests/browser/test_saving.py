import pytest
from playwright.sync_api import expect

from annotation.services import accounts, categories, projects
from tests.support.pages import Desk
from tests.support.study import BED, BED_REVIEW

SAVES = "**/reading/"


@pytest.fixture
def study(make_study):
    return make_study([BED_REVIEW] * 3)


def submit_bed(desk, rating="4"):
    desk.opinion("bed", "r", "n", "hard")
    desk.press(rating, "Enter")


def alert(page):
    return page.get_by_role("alert")


def test_a_draft_survives_a_reload(study, open_desk):
    desk = open_desk(study)
    desk.opinion("bed", "r", "n", "hard")
    desk.page.reload()  # At once, before the draft is sent.
    expect(desk.cards).to_contain_text("hard")
    desk.saved()
    assert study.readings(everything=True)[0]["opinions"] == [BED]


def test_work_done_offline_survives_a_closed_tab(study, open_desk):
    desk = open_desk(study)
    context = desk.page.context
    context.set_offline(True)
    submit_bed(desk)
    desk.opinion("view", "r", "p", "Lovely")  # On the prefetched review.
    expect(alert(desk.page)).to_contain_text("The server cannot be reached. Your work is kept in this browser")
    expect(desk.status).to_have_text("Not saved")
    desk.page.close()
    context.set_offline(False)
    page = context.new_page()
    page.goto(study.url("annotate/"))
    expect(Desk(page).cards).to_contain_text("Lovely")
    assert sorted(reading["state"] for reading in study.readings(everything=True)) == ["draft", "submitted"]


@pytest.mark.parametrize("fault", ["server error", "lost answer"])
def test_a_failed_save_is_shown_and_sent_again(study, open_desk, fault):
    desk = open_desk(study)

    def fail(route):
        if fault == "lost answer":
            route.fetch()
        route.fulfill(status=502, body="Bad gateway")

    desk.page.route(SAVES, fail)
    desk.press("2")
    expect(desk.status).to_have_text("Not saved")
    submit_bed(desk)
    desk.page.unroute_all(behavior="wait")
    desk.saved()
    expect(alert(desk.page)).to_be_empty()
    assert [(reading["rating"], reading["opinions"]) for reading in study.readings()] == [(4, [BED])]


def test_work_waits_for_a_new_login(study, open_desk):
    user = accounts.get_or_create_user("ann")
    user.set_password("quiet-harbour-42")
    user.save()
    desk = open_desk(study)
    desk.page.context.clear_cookies()
    submit_bed(desk)
    with desk.page.expect_popup() as popup:
        alert(desk.page).get_by_role("link", name="Sign in again").click()
    popup.value.get_by_label("Username").fill("ann")
    popup.value.get_by_label("Password").fill("quiet-harbour-42")
    popup.value.get_by_role("button", name="Sign in").click()
    desk.saved()
    assert study.readings()[0]["opinions"] == [BED]


@pytest.mark.parametrize(("choice", "rating"), [("Keep this version", 9), ("Load the other version", 2)])
def test_the_second_of_two_tabs_is_told_and_chooses(study, open_desk, choice, rating):
    first = open_desk(study)
    page = first.page.context.new_page()
    page.goto(first.page.url)
    second = Desk(page)
    first.press("2")
    first.saved()
    second.press("9")
    expect(alert(page)).to_contain_text("another tab")
    expect(page.get_by_role("button", name="9")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name=choice).click()
    expect(page.get_by_role("button", name=str(rating), exact=True)).to_have_attribute("aria-pressed", "true")
    second.saved()
    assert study.readings(everything=True)[0]["rating"] == rating
    submit_bed(second)
    second.saved()
    assert len(study.readings()) == 1


def test_the_next_review_does_not_wait_for_the_server(study, open_desk):
    desk = open_desk(study)
    held = []
    desk.page.route(SAVES, lambda route: held.append(route))
    submit_bed(desk)
    expect(desk.cards).to_have_count(0)
    expect(desk.status).to_have_text("Saving…")
    assert study.readings() == []


def test_a_refused_submit_comes_back_to_be_put_right(study, open_desk):
    desk = open_desk(study)
    categories.save_categories(study.project, [{"id": study.project.categories.get(name="room").id, "retired": True}])
    submit_bed(desk)
    # The page loads the new settings by itself, and opens what was refused.
    expect(alert(desk.page)).to_contain_text("The opinion on “bed”: 'room' is not a category")
    expect(desk.page.get_by_role("button", name="room", exact=True)).to_be_hidden()
    desk.page.get_by_role("button", name="bed room").click()
    desk.press("s", "Enter", "Enter")
    expect(desk.cards).to_have_count(0)
    desk.saved()
    assert study.readings()[0]["opinions"] == [BED | {"category": "service"}]


def test_skip_with_a_reason_and_come_back_to_it(make_study, open_desk):
    study = make_study([BED_REVIEW])
    desk = open_desk(study)
    desk.press(">")
    desk.page.keyboard.type("Not sure\n")
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()
    assert [(r["state"], r["note"]) for r in study.readings(everything=True)] == [("skipped", "Not sure")]
    desk.press("<")
    expect(desk.page.get_by_text("You skipped this review")).to_be_visible()
    submit_bed(desk)
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()
    assert study.readings()[0]["opinions"] == [BED]


def test_a_revision_counts_only_once_it_is_submitted(study, open_desk):
    desk = open_desk(study)
    page = desk.page
    submit_bed(desk)
    desk.opinion("view", "r", "p", "Lovely")
    desk.saved()
    page.reload()
    expect(desk.cards).to_contain_text("Lovely")
    desk.press("<")
    expect(desk.cards).to_contain_text("hard")
    desk.press("1")
    expect(desk.status).to_have_text("Changes not submitted")
    page.get_by_role("button", name="Leave it as it was").click()
    expect(desk.cards).to_contain_text("Lovely")
    assert study.readings()[0]["rating"] == 4

    page.get_by_role("link", name="1 done, about 2 left").click()
    page.get_by_role("link", name="Revise").click()
    expect(desk.cards).to_contain_text("hard")
    desk.press("8", "Enter")
    expect(desk.cards).to_contain_text("Lovely")
    assert [reading["rating"] for reading in study.readings()] == [8]


def test_practice_gives_feedback(make_study, open_desk):
    view = {"target": [7, 11], "category": "room", "polarity": "positive"}
    gold = {"rating": 6, "opinions": [BED | {"polarity": "neutral"}, view]}
    desk = open_desk(make_study(["A real one.", {"text": BED_REVIEW, "gold": gold}], practice_reviews=1))
    submit_bed(desk)
    results = desk.page.get_by_role("dialog").locator("td:last-child")
    expect(results).to_have_text(["2 apart", "Differs in polarity", "Missed"])
    desk.page.get_by_role("button", name="Go on").click()
    expect(desk.review).to_contain_text("A real one.")
    desk.page.get_by_role("link", name="1 done").click()
    desk.page.get_by_role("link", name="Feedback").click()
    expect(results).to_have_count(3)


def test_changed_guidelines_are_shown_before_the_next_review(study, open_desk):
    desk = open_desk(study)
    projects.set_guidelines(study.project, "Mind the **view**.")
    submit_bed(desk)
    expect(desk.page.get_by_role("dialog", name="Guidelines")).to_contain_text("Mind the view.")
    desk.press("Escape")
    submit_bed(desk)
    desk.saved()
    assert sorted(reading["guidelines"] for reading in study.readings()) == [1, 2]


def test_work_survives_a_task_being_switched_off(study, open_desk):
    desk = open_desk(study)
    study.change(rates=False)
    submit_bed(desk)
    expect(desk.page.get_by_role("group", name="Rating")).to_be_hidden()
    desk.saved()
    assert [(reading["rating"], reading["opinions"]) for reading in study.readings()] == [(None, [BED])]


def test_a_double_enter_does_not_submit_the_next_review_unread(study, open_desk):
    study.person("ann").read_all(opinions=[BED])
    study.lead().post("reviews/send-back/", prefilled="on")
    desk = open_desk(study)
    expect(desk.page.get_by_text("Sent back by the lead")).to_be_visible()
    desk.review.evaluate(
        "(at) => [1, 2].forEach(() => at.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter', bubbles: true})))"
    )
    desk.saved()
    assert sorted(reading.get("round", 1) for reading in study.readings()) == [1, 1, 2]
