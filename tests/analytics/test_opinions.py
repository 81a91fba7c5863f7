from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from analytics.alignment import match_spans
from analytics.reporting import opinions
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.study import Study
from annotation.records import Opinion, ReadingRecord, ReviewRecord, StudyFacts

BED, VIEW, STAFF = (17, 20), (7, 11), (40, 45)


def opinion(target, category="room", polarity="negative"):
    return Opinion(0, target, category, polarity)


def aligned(reviews):
    readings = ([ReadingRecord(name, opinions=own) for name, own in review.items()] for review in reviews)
    return Aligned(Study((ReviewRecord(text="x" * 50, readings=own) for own in readings), StudyFacts()))


def opinions_report(reviews):
    return opinions.opinions_report(aligned(reviews))


def counts(report):
    return {"+".join(row.pop("annotators")): tuple(row.values()) for row in report["counts"]}


def test_the_papers_table_by_hand():
    first = {
        "a": [opinion(BED), opinion(BED, "service"), opinion(VIEW), opinion(None, polarity=None)],
        "b": [opinion(BED, "service", "positive"), opinion(VIEW, "location"), opinion(STAFF), opinion(None)],
        "c": [opinion(BED, "service"), opinion((7, 12))],
    }
    report = opinions_report([first, {"a": [opinion(BED)], "b": []}, {"a": [opinion(STAFF, None)]}])
    assert counts(report) == {
        "a": (3, 4, 4, 4),
        "b": (2, 3, 4, 4),
        "c": (1, 2, 2, 2),
        "a+b": (2, 2, 1, 1),
        "a+c": (1, 1, 1, 1),
        "b+c": (1, 1, 1, 0),
        "a+b+c": (1, 1, 1, 0),
    }
    ab = report["pairs"][0]
    # Pooled over reviews: the mean of the two reviews' scores would be 0.4.
    assert (ab["n"], ab["target_f1"].value, ab["targetless_f1"].value) == (2, pytest.approx(4 / 6), 1)
    assert report["pooled"]["target_f1"].value == pytest.approx(2 * (2 + 1 + 1) / (6 + 4 + 5))


def test_two_people_who_found_nothing_have_no_f1():
    f1 = opinions_report([{"a": [], "b": []}])["pooled"]["target_f1"]
    assert (f1.value, f1.n, f1.undefined) == (None, 1, "no target was marked")


def test_a_large_team_gets_pairs_and_the_whole_team():
    table = counts(opinions_report([{name: [opinion(BED)] for name in "abcdef"}, {"a": [], "g": []}]))
    assert len(table) == 7 + 15 + 1 + 1
    assert table["a+b+c+d+e+f+g"] == (0, 0, 0, 0)


def test_each_f1_by_hand():
    a = [
        Opinion(0, BED, "room", "negative", ((25, 29),)),
        Opinion(0, VIEW, "room", "positive", ((0, 6),)),
        opinion(STAFF),
    ]
    b = [Opinion(0, (13, 20), "room", "negative", ((21, 29),)), Opinion(0, VIEW, "room", "positive")]
    pooled = opinions_report([{"a": a, "b": b}])["pooled"]
    assert {name: figure.value for name, figure in pooled.items() if name.endswith("f1")} == pytest.approx(
        {"target_f1": 2 / 5, "target_overlap_f1": 4 / 5, "term_f1": 0, "term_overlap_f1": 2 / 3}
        | {"targetless_f1": None, "labelled_f1": 2 / 5, "opinion_f1": 0}
    )
    assert (pooled["polarity_kappa"].value, pooled["category_kappa"].undefined) == (1, "one category only")


def test_kappa_on_matched_targets_is_scikit_learns():
    first, second = np.random.default_rng(0).choice(["room", "food", "pool"], (2, 40), p=[0.6, 0.3, 0.1]).tolist()
    reviews = [
        {"a": [opinion(BED, x), opinion(VIEW, "food")], "b": [opinion((13, 20), y)]}
        for x, y in zip(first, second, strict=True)
    ]
    kappa = opinions_report(reviews)["pairs"][0]["category_kappa"]
    assert kappa.low < kappa.value == pytest.approx(cohen_kappa_score(first, second))


SPANS = st.sets(st.tuples(st.integers(0, 12), st.integers(1, 5)).map(lambda pair: (pair[0], sum(pair))), max_size=4)


@given(SPANS, SPANS)
def test_matching_is_one_to_one_and_as_large_as_can_be(first, second):
    def overlap(a, b):
        return b is not None and a[0] < b[1] and b[0] < a[1]

    matches = match_spans(first, second)
    assert all(overlap(a, b) for a, b in matches)
    assert len(matches) == len({a for a, _ in matches}) == len({b for _, b in matches})
    rest, others = sorted(first - second), [*(second - first), *[None] * len(first - second)]
    most = max(sum(map(overlap, rest, order)) for order in set(permutations(others, len(rest))))
    assert len(matches) == len(first & second) + most
