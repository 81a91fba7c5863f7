import pytest

from analytics.opinions import opinions_report
from annotation.records import Opinion

BED, VIEW, STAFF = (17, 20), (7, 11), (40, 45)


def opinion(target, category="room", polarity="negative"):
    return Opinion(0, target, category, polarity)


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
