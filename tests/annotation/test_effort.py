"""Query counts, which must be the same at any size, and the calls whose work must not grow with the study."""

import pytest

from annotation.services import jobs
from tests.support.effort import effort
from tests.support.study import BED, BED_REVIEW

SIZES = (200, 2000)
PAGES = {
    "annotate/": 12,
    "my-readings/": 15,
    "progress/": 12,
    "notes/": 6,
    "people/": 6,
    "reviews/": 7,
    "reviews/?status=shared": 7,
    "reviews/?rater=a0&rater=a1": 10,
    "settings/": 7,
    "export/": 9,
}
LISTS = {"reviews/": 6, "readings/": 10, "my-readings/": 6, "members/": 4, "progress/": 11}


def review(number, people):
    names = [f"a{(number + offset) % people}" for offset in (0, 1)]
    readings = [{"annotator": name, "rating": number % 10 + 1, "opinions": [BED]} for name in names]
    return {"text": f"{BED_REVIEW} Number {number}.", "readings": readings}


@pytest.fixture
def studies(make_study):
    return [make_study([review(number, size // 20) for number in range(size)], slug=f"s{size}") for size in SIZES]


def spent_on(act, *arguments):
    with effort() as spent:
        response = act(*arguments)
    assert response.status_code == 200
    return spent


def test_next_and_save_do_no_more_in_a_larger_study(studies):
    asking, saving = [], []
    for study in studies:
        ann = study.person("ann")
        for _ in range(3):
            ann.submit()
        asking.append(spent_on(ann.ask))
        saving.append(spent_on(ann.put, ann.next()))
    assert [spent.queries for spent in asking + saving] == [14, 14, 12, 12]
    assert asking[1].steps <= 1.2 * asking[0].steps
    assert saving[1].steps <= 1.2 * saving[0].steps


def test_the_dashboard_does_no_more_in_a_larger_study(make_study):
    spent = []
    for size in SIZES:
        study = make_study([review(number, 3) for number in range(size)], slug=f"s{size}")
        jobs.run_queued(study.project, ["default"])
        study.person("ann").submit()
        spent.append(spent_on(study.lead().get))
    assert spent[1].steps <= 1.2 * spent[0].steps


def test_pages_and_lists_ask_as_many_queries_at_any_size(studies):
    for study in studies:
        lead = study.lead()
        for _ in range(len(study.slug)):
            lead.submit(note="Odd.")
        assert {path: spent_on(lead.client.get, study.url(path)).queries for path in PAGES} == PAGES
        assert {path: spent_on(lead.call, "GET", path).queries for path in LISTS} == LISTS
