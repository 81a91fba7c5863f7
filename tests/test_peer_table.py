import pytest

from benchmarks.peers.table import OURS, ROWS, Figure, Row, cell, ratio, render, verdict

TIME = Row("next", "Next review", 5)
RATE = Row("load", "Load", 6, "reviews/s")
NONE = Figure(None, "only at start")


def every_row(value, **others):
    return {row.key: Figure(value) for row in ROWS} | {key.replace("_", " "): others[key] for key in others}


def cells(table, label):
    line = next(line for line in table.splitlines() if label in line)
    return [part.strip() for part in line.strip("|").split("|")][1:]


def test_the_better_peer_is_the_quicker_or_the_one_that_does_more():
    assert ratio(TIME, Figure(2), [Figure(30), Figure(10)]) == 5
    assert ratio(RATE, Figure(90), [Figure(30), Figure(10)]) == 3


def test_a_peer_without_the_job_is_left_out():
    assert ratio(TIME, Figure(2), [NONE, Figure(10)]) == 5
    assert verdict(TIME, Figure(2), [NONE]) == verdict(TIME, Figure(2), []) == "not compared"


@pytest.mark.parametrize(("ours", "expected"), [(1.9, "met"), (2, "met"), (2.001, "missed")])
def test_a_target_is_met_from_its_ratio_on(ours, expected):
    assert verdict(TIME, Figure(ours), [Figure(10)]) == expected


def test_our_errors_miss_the_target_and_a_peers_do_not_excuse_us():
    assert verdict(RATE, Figure(100, errors=0), [Figure(10, errors=0)]) == "met"
    assert verdict(RATE, Figure(100, errors=1), [Figure(10, errors=0)]) == "missed"
    assert verdict(RATE, Figure(100, errors=0), [Figure(10, errors=0), Figure(20, errors=50)]) == "missed"


def test_peers_that_finish_nothing_under_load_give_no_ratio():
    assert ratio(RATE, Figure(100, errors=0), [Figure(0, errors=50)]) is None


@pytest.mark.parametrize(
    ("figure", "unit", "expected"),
    [
        (Figure(0.00312), "s", "3.1 ms"),
        (Figure(0.338), "s", "338 ms"),
        (Figure(4.5, "no intervals"), "s", "4.50 s (no intervals)"),
        (Figure(6_090_000), "bytes", "6,090 kB"),
        (Figure(18.72, errors=1), "reviews/s", "18.7 reviews/s, 1 error"),
        (NONE, "s", "only at start"),
    ],
)
def test_cells(figure, unit, expected):
    assert cell(figure, unit) == expected


def test_our_xml_stands_against_their_json():
    table = render({"Other": every_row(1, export_json=Figure(8)), OURS: every_row(1, export_xml=Figure(2))})
    assert cells(table, "XML") == ["8.00 s", "2.00 s", "4.00×", "4×", "met"]


def test_a_near_miss_is_not_rounded_up_to_its_target():
    table = render({"Other": every_row(4.999), OURS: every_row(1)})
    assert cells(table, "Next review")[2:] == ["4.99×", "5×", "missed"]


def test_the_peers_can_run_without_us():
    assert cells(render({"Other": every_row(1)}), "Search") == ["1.00 s", "not run", "", "1×", "not compared"]
