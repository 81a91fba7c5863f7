"""Where and why readers differ, from records alone."""

import json

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analytics.reporting.study import Study
from analytics.reporting.whole import agreement_report
from annotation.records import ReviewRecord, StudyFacts
from tests.support.study import BED, BED_REVIEW


def run(*reviews, **facts):
    records = [{"id": f"r{n}", "text": BED_REVIEW} | review for n, review in enumerate(reviews)]
    study = Study(msgspec.convert(records, list[ReviewRecord]), StudyFacts(**facts))
    return json.loads(msgspec.json.encode(agreement_report(study))), study.selections


def rated(writer=None, **ratings):
    readings = [{"annotator": name, "rating": rating} for name, rating in ratings.items()]
    return {"writer_rating": writer, "writer_scale": [1, 10], "readings": readings}


def marked(**opinions):
    return {"readings": [{"annotator": name, "opinions": own} for name, own in opinions.items()]}


def test_the_funnel_separates_the_causes():
    others = [None, {"target": [13, 20]}, {"category": "service"}, {"polarity": "neutral"}, {"terms": []}, {}]
    report, selections = run(*(marked(a=[BED], b=[] if other is None else [BED | other]) for other in others))
    opinions = report["opinions"]
    assert [stage["opinions"] for stage in opinions["funnel"]] == [6, 5, 4, 3, 2, 1]
    assert [selections[stage["reviews"]] for stage in opinions["funnel"][1:]] == [
        ["r0"],
        ["r1"],
        ["r2"],
        ["r3"],
        ["r4"],
    ]
    assert opinions["confusion"]["category"]["pairs"] == [[4, 1], [1, 0]]
    [confused], [boundary] = opinions["confusion"]["category"]["most_confused"], opinions["boundaries"]
    assert (confused["a"], confused["b"], selections[confused["reviews"]]) == ("room", "service", ["r2"])
    assert (boundary["side"], boundary["words"], boundary["example"]) == ("before", "the", ["bed", "The bed"])


def test_rating_cells_lead_to_their_reviews():
    report, selections = run(rated(7.5, a=3, b=3, c=8), rated(a=3), rated(a=8, b=3))
    pairs = report["ratings"]["confusion"]["pairs"]
    assert (pairs[2][2], pairs[2][7], pairs[7][2], pairs[7][7]) == (1, 3, 3, 0)
    assert [selections[key] for key in ("rating|3|3", "rating|3|8", "writer|8")] == [["r0"], ["r0", "r2"], ["r0"]]
    assert report["ratings"]["distribution"]["readers"] == [0, 0, 4, 0, 0, 0, 0, 2, 0, 0]


def test_mismatched_reviews_come_worst_first():
    report, selections = run(
        rated(7, a=5, b=5), rated(10, a=1, b=2), rated(9, a=6), rated(7, a=4, b=8), rated(a=1, b=9)
    )
    shares = report["ratings"]["writer_vs_readers"]["mismatched"]
    assert [(share["value"], share["n"]) for share in shares.values()] == [(0.5, 4), (0.75, 4)]
    assert (selections["mismatched|two_class"], selections["mismatched|four_class"]) == (
        ["r1", "r0"],
        ["r1", "r2", "r0"],
    )


def test_a_noisy_writer_is_the_outlier_by_both_tests():
    rng = np.random.default_rng(0)
    truth = rng.uniform(1, 10, 150)
    writers = np.clip(np.round((truth + rng.normal(0, 3, 150)) / 2), 1, 5)
    a, b = np.clip(np.round(truth + rng.normal(0, 1, (2, 150))), 1, 10)
    reviews = [
        rated(w, a=int(x), b=int(y)) | {"writer_scale": [1, 5]} for w, x, y in zip(writers.tolist(), a, b, strict=True)
    ]
    compared = run(*reviews)[0]["ratings"]["writer_vs_readers"]
    assert compared["pearson"]["difference"]["low"] > 0
    assert max(compared["p_values"]["pearson"], *(test["p"] for test in compared["williams"])) < 0.01
    assert compared["williams"][0]["r_writer"] == pytest.approx(np.corrcoef(a, writers)[0, 1])
    assert compared["without_midpoints"]["pearson"]["difference"]["n"] == (writers != 3).sum()


def test_profiles_find_the_harsh_reader():
    reviews = [rated(a=n % 7 + 4, b=n % 7 + 4, c=n % 7 + 1) | {"gold": {"rating": n % 7 + 4}} for n in range(21)]
    report, _ = run(*reviews)
    a, _, c = report["annotators"]["rows"]
    assert [(row["bias"]["value"], row["tendency"]) for row in (a, c)] == [
        (pytest.approx(1.5), "lenient"),
        (pytest.approx(-3), "harsh"),
    ]
    assert c["alpha_without"]["value"] == 1
    assert a["alpha_without"]["value"] == pytest.approx(report["ratings"]["pairs"][2]["alpha"]["ordinal"]["value"])
    assert [row["quadratic_kappa"]["value"] == 1 for row in report["calibration"]["rows"]] == [True, True, False]


def test_slices():
    def review(n, site, day, version, other):
        details = {"submitted_at": f"2027-01-0{day}T10:00:00Z", "guidelines": version}
        readings = [reading | details for reading in rated(a=n, b=other)["readings"]]
        helped = [{"annotator": name, "rating": n, "assisted": True} for name in "cd"]
        return {"meta": {"site": site, "url": f"{site}{n}", "all": "same"}, "readings": readings + helped}

    agreeing = [
        review(n % 10 + 1, "north", 1, 1, n % 10 + 1) | {"meta": {"site": "north", "url": n}} for n in range(30)
    ]
    report, selections = run(*agreeing, *(review(n, "south", 2, 2, 11 - n) for n in (1, 2, 9)))
    for name, values in [
        ("metadata", ["north", "south"]),
        ("time", ["2027-01-01", "2027-01-02"]),
        ("guidelines", ["1", "2"]),
    ]:
        good, bad = report["slices"][name]
        assert ([good["value"], bad["value"]], good["alpha"]["value"], bad["alpha"]["value"] < 0) == (values, 1, True)
        assert selections[bad["reviews"]] == ["r30", "r31", "r32"]
    unaided, assisted = report["slices"]["assistance"]
    assert (unaided["alpha"], assisted["alpha"]["value"]) == (report["ratings"]["alpha"]["ordinal"], 1)


def test_the_reviews_asked_for_give_the_wanted_precision():
    rng = np.random.default_rng(0)
    reviews = [rated(a=int(n), b=int(np.clip(n + rng.integers(-4, 5), 1, 10))) for n in rng.integers(1, 11, 2000)]
    more = run(*reviews[:100], wanted_margin=0.04)[0]["more_reviews_needed"]["alpha"]
    alpha = run(*reviews[: 100 + more])[0]["ratings"]["alpha"]["ordinal"]
    assert (alpha["high"] - alpha["low"]) / 2 == pytest.approx(0.04, abs=0.012)


OPINIONS = st.fixed_dictionaries(
    {
        "sentence": st.just(1),
        "target": st.sampled_from([None, [17, 20], [13, 20], [13, 16]]),
        "category": st.sampled_from(["room", "food"]),
        "polarity": st.sampled_from([None, "positive", "negative"]),
    }
)
ANSWERS = st.fixed_dictionaries(
    {"rating": st.none() | st.sampled_from([1, 6, 10]), "opinions": st.none() | st.lists(OPINIONS, max_size=3)}
)
REVIEWS = st.builds(
    lambda writer, answers: {"writer_rating": writer, "readings": [a | {"annotator": n} for n, a in answers.items()]},
    st.none() | st.sampled_from([0, 5.5, 10]),
    st.dictionaries(st.sampled_from("abc"), ANSWERS),
)


@pytest.mark.filterwarnings("error")
@settings(max_examples=80)
@given(st.lists(REVIEWS, max_size=5), st.sampled_from([1, 4]))
def test_every_statistic_is_a_number_or_a_reason(reviews, copies):
    def walk(value):
        if isinstance(value, dict) and "undefined" in value:
            assert (value["value"] is None) == bool(value["undefined"])
            assert (value["low"] is None) == (value["high"] is None)
            assert value["low"] is None or (value["n"] >= 10 and value["low"] <= value["high"])
        elif isinstance(value, dict | list):
            for part in value.values() if isinstance(value, dict) else value:
                walk(part)

    walk(run(*reviews * copies)[0])


def test_a_number_and_its_text_are_one_slice():
    report, _ = run(*(rated(a=1, b=2) | {"meta": {"floor": floor}} for floor in (10, "10", 2, "2")))
    assert [(row["value"], row["n"]) for row in report["slices"]["metadata"]] == [("2", 2), ("10", 2)]


def test_kappa_rests_on_the_reviews_with_a_match():
    pooled = run(marked(a=[BED], b=[BED]), marked(a=[BED], b=[]))[0]["opinions"]["pooled"]
    assert (pooled["category_kappa"]["n"], pooled["target_f1"]["n"]) == (1, 2)
