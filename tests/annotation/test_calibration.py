import random
from collections import Counter

import pytest

from analytics import reports
from annotation.models import Reading
from tests.support.study import BED, BED_REVIEW

GOLD = {"text": BED_REVIEW, "gold": {"rating": 4, "opinions": [BED]}}


@pytest.fixture(autouse=True)
def seeded():
    random.seed(0)


def kinds():
    return Counter(Reading.objects.filter(state="submitted").values_list("kind", flat=True))


def test_practice_comes_first_with_feedback_and_is_not_counted(make_study):
    study = make_study(["One.", GOLD, "Two."], practice_reviews=1)
    ann = study.person("ann")
    given = ann.next()
    assert (given["text"], given["practice"]) == (BED_REVIEW, True)
    draft = ann.submit(given, state="draft")
    assert "gold" not in draft["reading"]
    done = ann.submit(draft, rating=6)
    assert done["reading"]["gold"] == GOLD["gold"]
    assert ann.put(done, rating=4).status_code == 400
    assert [given["practice"] for given in ann.read_all()] == [False, False]
    assert reports.compute(study.project)["used"]["left_out"] == {"practice": 1}


def test_checks_look_like_any_review_and_are_scored_against_gold(make_study):
    study = make_study([{"text": f"Review {n}."} for n in range(30)] + [GOLD] * 3, check_percent=50)
    read = study.person("ann").read_all(rating=9)
    assert kinds() == {"study": 30, "check": 3}
    assert len({(tuple(given), tuple(given["reading"]), given["practice"], len(given["key"])) for given in read}) == 1
    [row] = reports.compute(study.project)["calibration"]["rows"]
    assert (row["kind"], row["n"], row["two_class_percent"].value, row["target_f1"].value) == ("check", 3, 0, 0)


def test_repeats_come_blank_after_a_gap_and_measure_self_agreement(make_study):
    study = make_study([f"Review {n}." for n in range(40)], repeat_percent=30)
    ann = study.person("ann")
    seen = []
    for given in iter(ann.next, None):
        if given["text"] in seen:
            assert seen.count(given["text"]) == 1
            assert len(seen) - seen.index(given["text"]) > 10
        assert given["reading"]["rating"] is None
        seen.append(given["text"])
        ann.submit(given, rating=int(given["text"][7:-1]) % 10 + 1)
    repeats = kinds()["repeat"]
    assert (len(study.readings()), len(seen)) == (40, 40 + repeats)
    [row] = reports.compute(study.project)["calibration"]["rows"]
    assert (row["kind"], row["n"], row["quadratic_kappa"].value) == ("repeat", repeats, 1)


def test_a_lead_makes_a_reading_gold_and_it_becomes_practice(make_study):
    study = make_study([BED_REVIEW], practice_reviews=1)
    study.person("ann").submit(rating=3, opinions=[BED])
    reading, lead = Reading.objects.get(), study.lead()
    lead.post(f"reviews/{reading.review_id}/gold/", reading=reading.id)
    assert study.records()[0]["gold"] == {"rating": 3, "opinions": [BED]}
    assert study.person("bob").next()["practice"]
    lead.post(f"reviews/{reading.review_id}/gold/")
    assert not study.person("cy").next()["practice"]


def test_gold_made_from_a_leads_reading_is_a_check_and_no_count_gives_it_away(make_study):
    study = make_study([f"Review {n}." for n in range(20)], assignment="everyone", check_percent=50)
    lead, ann = study.lead(), study.person("ann")
    lead.submit()
    reading = Reading.objects.get()
    lead.post(f"reviews/{reading.review_id}/gold/", reading=reading.id)
    assert '"left": null' in ann.get("annotate/").text
    ann.read_all()
    assert kinds() == {"study": 20, "check": 1}
