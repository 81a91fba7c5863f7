import pytest
from playwright.sync_api import expect

from tests.support.pages import Desk
from tests.support.study import BED, BED_REVIEW


def stored(study, desk):
    desk.saved()
    [record] = [record for record in study.records(everything=True) if record["readings"]]
    return record["readings"][0]


def in_words(study, desk):
    opinions, text = stored(study, desk)["opinions"], study.records()[0]["text"]
    return [(o["target"] and text[slice(*o["target"])], *(text[slice(*term)] for term in o["terms"])) for o in opinions]


def test_an_opinion_is_four_actions_and_a_rating_one(make_study, open_desk):
    study = make_study([BED_REVIEW])
    desk = open_desk(study)
    desk.opinion("bed", "r", "n", "hard")
    assert (stored(study, desk)["opinions"], desk.actions) == ([BED], 4)
    expect(desk.hint).to_contain_text("Mark the next target")
    desk.press("0")
    assert stored(study, desk)["rating"] == 10


@pytest.mark.parametrize(
    ("text", "words", "how", "span"),
    [
        ("Top 🚀 pool", "pool", "click", [6, 10]),
        ("Top 🇫🇷 👨‍👩‍👧 pool", "pool", "drag", [13, 17]),
        ("Top 👨‍👩‍👧 pool", "👨‍👩‍👧", "click", [4, 9]),
        ("Fine.\r\nBed hard.", "Bed", "click", [7, 10]),
        ("fine\r\nbed hard", "bed", "drag", [6, 9]),
        ("Big,  clean room", "Big,  clean", "drag", [0, 11]),
        ("Le cafe\u0301 est bon", "cafe\u0301", "click", [3, 8]),
        ("Le cafe\u0301 est bon", "afe\u0301", "characters", [4, 8]),
        ("A spotless bathroom", "less bath", "drag", [2, 19]),
        ("A spotless bathroom", "bath", "characters", [11, 15]),
        ("J'aime l'ambiance ici", "ambiance", "click", [9, 17]),
        ("The hotel's pool", "hotel", "click", [4, 9]),
        ("الفندق Hilton جميل جدا", "Hilton", "click", [7, 13]),
        ("الفندق Hilton جميل جدا", "جميل", "click", [14, 18]),
        ("房间很干净早餐很好", "净早", "drag", [4, 6]),
        ("<script>{{ x }} &amp; <b>bed</b>", "bed", "click", [25, 28]),
    ],
)
def test_offsets(make_study, open_desk, text, words, how, span):
    study = make_study([text])
    desk = open_desk(study)
    if how == "click":
        desk.click(words)
    else:
        desk.drag(words, holding="Alt" if how == "characters" else None)
    assert stored(study, desk)["opinions"][0]["target"] == span
    desk.page.reload()
    assert Desk(desk.page).cards.locator("b").text_content() == text[slice(*span)]


def test_right_to_left_text_keeps_its_order(make_study, open_desk):
    study = make_study([{"text": "الفندق Hilton جميل جدا", "language": "ar"}])
    desk = open_desk(study)
    desk.press("ArrowLeft", "ArrowLeft", "ArrowLeft", "r")
    assert in_words(study, desk) == [("جميل",)]
    assert desk.middle("الفندق")[0] > desk.middle("Hilton")[0] > desk.middle("جميل")[0]


def test_either_direction_gives_the_same_span_and_no_text_moves(make_study, open_desk):
    study = make_study(["The breakfast buffet was cold. We left early."])
    desk = open_desk(study)
    before = desk.lines("cold"), desk.lines("early")
    for backwards in (False, True, False):
        desk.drag("breakfast buffet", backwards=backwards)
        desk.press("r", "n")
        desk.click("cold")
    assert in_words(study, desk) == [("breakfast buffet", "cold")] * 3
    assert (desk.lines("cold"), desk.lines("early")) == before


def test_the_page_and_the_export_agree_on_the_occurrence(make_study, open_desk):
    study = make_study(["The bedroom has a bed, a hard bed."])
    desk = open_desk(study)
    desk.click("bed", nth=2)
    expect(desk.cards).to_contain_text("occurrence 2")
    desk.saved()
    assert b'occurrence="2"' in study.export("xml", everything=True)


def test_several_terms_overlaps_repeats_and_no_target(make_study, open_desk):
    study = make_study(["The pool bar was cheap, loud and dirty. Never again."])
    desk = open_desk(study)
    desk.opinion("pool bar", "r", "n", "loud")
    desk.click("dirty", holding="Shift")
    desk.press("=", "s", "p")
    desk.click("cheap")
    desk.page.mouse.dblclick(*desk.middle("bar"))
    desk.press("s", "u", "Enter", "x", "r", "n")
    desk.drag("Never again")
    assert in_words(study, desk) == [
        ("pool bar", "loud", "dirty"),
        ("pool bar", "cheap"),
        ("bar",),
        (None, "Never again"),
    ]
    assert stored(study, desk)["opinions"][3]["sentence"] == 1


def test_edit_delete_undo_and_redo(make_study, open_desk):
    study = make_study([BED_REVIEW])
    desk = open_desk(study)
    desk.opinion("bed", "r", "n", "hard")
    desk.opinion("view", "r", "p", "Lovely")
    desk.page.get_by_role("button", name="bed room").click()
    desk.press("s", ",")
    desk.drag("The bed")
    desk.click("hard")
    desk.press("Enter")
    desk.cards.first.get_by_role("button", name="Delete").click()
    edited = [BED | {"target": [13, 20], "category": "service", "terms": []}]
    assert stored(study, desk)["opinions"] == edited
    desk.press(*["Control+z"] * 4)
    assert in_words(study, desk) == [("bed", "hard"), ("view", "Lovely")]
    desk.press(*["Control+Shift+z"] * 4)
    assert stored(study, desk)["opinions"] == edited


def test_a_whole_review_by_keyboard(make_study, open_desk):
    study = make_study([BED_REVIEW])
    desk = open_desk(study)
    desk.press("?")
    expect(desk.page.get_by_role("dialog", name="Keys")).to_be_visible()
    desk.press("Escape", "g")
    expect(desk.page.get_by_role("dialog", name="Guidelines")).to_contain_text("would this reviewer advise you")
    desk.press("g", "ArrowRight", "ArrowRight", "Space", "s", "p", "ArrowLeft", "Space")
    desk.press("ArrowDown", "Shift+ArrowRight", "r", "n", "ArrowRight", "ArrowRight", "Space")
    desk.press("Shift+ArrowDown", "r", "Enter", "ArrowUp", ".", "Shift+ArrowRight", "Space", "Delete")
    desk.press("Shift+Digit8")
    desk.page.keyboard.type("Odd one 5\n")
    expect(desk.page.get_by_role("button", name="Note")).to_have_attribute("aria-pressed", "true")
    desk.press("4", "Enter")
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()
    [reading] = study.readings()
    view = {"sentence": 0, "target": [7, 11], "category": "room", "polarity": "positive", "terms": [[0, 6]]}
    assert (reading["opinions"], reading["rating"], reading["note"]) == (
        [view, BED | {"target": [13, 20]}],
        4,
        "Odd one 5",
    )
    assert reading["seconds"] > 0


def test_azerty(make_study, open_desk):
    study = make_study([BED_REVIEW], category_names=["ambience", "quiet"])
    desk = open_desk(study)
    keyboard = desk.page.context.new_cdp_session(desk.page)
    desk.click("bed")
    # What an AZERTY keyboard sends for A, for 6 without Shift, for Ctrl+Z, for 7 and for the question mark.
    for key, code, modifiers in [
        ("a", "KeyQ", 0),
        ("-", "Digit6", 0),
        ("à", "Digit0", 0),
        ("z", "KeyW", 2),
        ("?", "KeyM", 8),
    ]:
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "modifiers": modifiers})
    reading = stored(study, desk)
    assert (reading["opinions"][0]["category"], reading["rating"]) == ("ambience", 6)
    expect(desk.page.get_by_role("dialog", name="Keys")).to_be_visible()


def test_type_ahead_in_a_long_list(make_study, open_desk):
    names = [
        f"{thing}#{aspect}" for thing in ("LAPTOP", "BATTERY", "<b>MOUSE</b>") for aspect in [*"ABCDEFGHIJ", "QUALITY"]
    ]
    study = make_study([BED_REVIEW], category_names=names)
    desk = open_desk(study)
    desk.click("bed")
    desk.page.keyboard.type("mou qu")
    expect(desk.page.get_by_role("option")).to_have_text(["<b>MOUSE</b>#QUALITY"])
    desk.press("Enter", "n")
    desk.click("hard")
    assert stored(study, desk)["opinions"] == [BED | {"category": "<b>MOUSE</b>#QUALITY"}]


def test_touch_on_a_tablet(make_study, open_desk):
    study = make_study([BED_REVIEW])
    desk = open_desk(study, viewport={"width": 820, "height": 1180}, has_touch=True, is_mobile=True)
    page = desk.page
    page.touchscreen.tap(*desk.middle("bed"))
    for name in ("room", "negative"):
        page.get_by_role("button", name=name, exact=True).tap()
    page.touchscreen.tap(*desk.middle("hard"))
    page.get_by_role("button", name="Several terms").tap()
    page.touchscreen.tap(*desk.middle("was"))
    page.get_by_role("button", name="Done").tap()
    # A long press leaves a selection like this one.
    page.locator("#text .review-text").first.select_text()
    for name in ("Mark selection", "service", "positive", "4", "Submit"):
        page.get_by_role("button", name=name, exact=True).tap()
    expect(page.get_by_text("Nothing is left")).to_be_visible()
    assert [opinion["target"] for opinion in study.readings()[0]["opinions"]] == [[17, 20], [0, 11]]
    assert study.readings()[0]["opinions"][0] == BED | {"terms": [[21, 24], [25, 29]]}


def test_a_long_review_keeps_opinions_beside_their_sentence_and_the_controls_in_view(make_study, open_desk):
    filler = "as we noticed again on each of the many days that we spent in this place " * 3
    study = make_study([" ".join(f"Thing{n}x was bad{n}x {filler}indeed." for n in range(40))])
    desk = open_desk(study)
    for n in range(40):
        desk.opinion(f"Thing{n}x", "r", "n", f"bad{n}x")
    assert len(stored(study, desk)["opinions"]) == 40
    for n in (0, 20, 39):
        top = desk.lines(f"Thing{n}x")[0]["top"]
        assert desk.cards.nth(n).bounding_box()["y"] == pytest.approx(top, abs=10)
        expect(desk.page.get_by_role("button", name="Submit")).to_be_in_viewport(ratio=1)


def test_sections_and_text_outside_the_sentences_are_shown(make_study, open_desk):
    sections = [{"name": "pros", "span": [0, 8]}, {"name": "cons", "span": [10, 18]}]
    desk = open_desk(
        make_study([{"text": "The view\n\nHard bed PS", "sections": sections, "sentences": [[0, 8], [10, 18]]}])
    )
    expect(desk.review.get_by_role("heading")).to_have_text(["Pros", "Cons"])
    expect(desk.review).to_contain_text("PS")


def test_a_submit_says_what_is_missing(make_study, open_desk):
    study = make_study([BED_REVIEW], requires_category=True)
    desk = open_desk(study)
    desk.click("bed")
    desk.press("Enter", "Enter")
    expect(desk.hint).to_have_text("This opinion needs a category.")
    desk.press("Delete", "Enter")
    expect(desk.hint).to_have_text("Rate the review first.")
    desk.press("5", "Enter")
    expect(desk.hint).to_contain_text("No opinions here?")
    assert study.readings() == []
    desk.press("Enter")
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()
    assert study.readings()[0]["opinions"] == []


def test_in_a_rating_only_project_one_key_can_submit(make_study, open_desk):
    study = make_study(["One.", "Two."], marks_opinions=False)
    desk = open_desk(study)
    desk.page.get_by_label("A rating also submits").check()
    first = desk.review.inner_text()
    desk.page.keyboard.down("7")
    expect(desk.review).not_to_contain_text(first)
    desk.page.keyboard.down("7")  # The key is still held, and repeats.
    desk.page.keyboard.up("7")
    desk.press("1", "0")
    expect(desk.page.get_by_text("Nothing is left")).to_be_visible()
    assert sorted((reading["rating"], reading["opinions"]) for reading in study.readings()) == [(7, None), (10, None)]


def test_two_digit_ratings(make_study, open_desk):
    study = make_study(["One."], marks_opinions=False, scale_low=0, scale_high=20)
    desk = open_desk(study)
    desk.press("1", "4")
    assert stored(study, desk)["rating"] == 14
    desk.press("0")
    assert stored(study, desk)["rating"] == 0


def test_a_study_without_terms_takes_three_actions(make_study, open_desk):
    study = make_study([BED_REVIEW], marks_terms=False)
    desk = open_desk(study)
    for target in ("view", "bed"):
        desk.click(target)
        desk.press("r", "n")
    assert (in_words(study, desk), desk.actions) == ([("view",), ("bed",)], 6)
