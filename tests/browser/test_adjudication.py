from playwright.sync_api import expect

from annotation.services import jobs
from tests.analytics.test_adjudication import VIEW, review
from tests.support.pages import Desk
from tests.support.study import BED


def test_a_key_for_each_dispute_and_free_editing(make_study, sign_in):
    wider = BED | {"target": [13, 20]}
    loose = {"sentence": 1, "category": "service"}
    study = make_study([review([7, VIEW], [7, VIEW]), review([2, VIEW, BED], [4, VIEW, wider, loose], [9, VIEW, BED])])
    jobs.run_queued(study.project)
    page = sign_in(study.lead())
    page.goto(study.url("gold/"))
    page.get_by_role("link", name="Adjudicate, worst first").click()
    desk, dispute = Desk(page), page.get_by_role("region", name="Dispute")
    expect(desk.cards).to_have_count(1)
    expect(dispute).to_contain_text("Dispute 1 of 2")
    desk.press("1", "Control+z", "2", "Enter")
    expect(desk.hint).to_have_text("Settle each dispute first.")
    desk.press("0")
    expect(dispute).to_contain_text("9 p2")
    desk.opinion("was", "s", "u", "hard")
    desk.press("4", "Enter")

    expect(page.get_by_role("link", name="Gold for r1")).to_be_visible()
    added = BED | {"target": [21, 24], "category": "service", "polarity": "neutral"}
    assert study.records()[1]["gold"] == {"rating": 4, "opinions": [VIEW, wider, added]}
    expect(page.get_by_role("button", name="7", exact=True)).to_have_attribute("aria-pressed", "true")
    desk.press("8", "Enter")
    expect(page.get_by_text("Decided by hand: 2.")).to_be_visible()
