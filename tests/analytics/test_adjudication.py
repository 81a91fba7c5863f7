from collections import Counter
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analytics import adjudication
from analytics.consensus import consensus
from annotation.records import Answer, Opinion
from annotation.services import gold, jobs
from tests.support.study import BED, BED_REVIEW, jsonl, load

VIEW = {"sentence": 0, "target": [7, 11], "category": "room", "polarity": "positive", "terms": [[0, 6]]}


def review(*answers):
    readings = [
        {"annotator": f"p{n}", "rating": rating, "opinions": opinions} for n, (rating, *opinions) in enumerate(answers)
    ]
    return {"text": BED_REVIEW, "readings": readings}


def accept_consensus(study):
    study.lead().post("gold/")
    jobs.run_queued(study.project)
    return [record.get("gold") for record in study.records()]


def waiting(study):
    return [row["review_id"] for row in study.lead().rows("gold/queue/")]


def decide(study, **decision):
    lead, body = study.lead(), {"version": 0, "rating": 5, "opinions": []} | decision
    return lead.client.put(
        f"{lead.api}gold/{study.project.reviews.earliest('id').id}/", body, content_type="application/json"
    )


def test_the_queue_respects_distance_on_the_scale(make_study):
    study = make_study(
        [review([6], [7], [8]), review([1], [1], [10]), review([9], [9]), review([4]), review([7, BED], [7])]
    )
    jobs.run_queued(study.project)
    assert waiting(study) == ["r5", "r2", "r1", "r3"]
    decide(study)
    assert waiting(study) == ["r5", "r2", "r3"]


def test_consensus_takes_majorities_and_leaves_ties(make_study):
    wider, other = BED | {"target": [13, 20]}, BED | {"category": "service"}
    study = make_study(
        [
            review([2, BED, VIEW], [4, wider], [9, other]),
            review([4, BED], [6, BED]),
            review([4, BED], [4]),
            review([4, BED], [4, other]),
            review([4, BED], [4, BED]),
            review([4, BED]),
        ]
    )
    agreed = {"rating": 4, "opinions": [BED]}
    assert accept_consensus(study) == [agreed, None, None, None, agreed, None]


def test_consensus_never_overwrites_a_decision_by_hand(make_study):
    study = make_study([review([4], [4]), review([4], [4]) | {"gold": {"rating": 1}}])
    assert decide(study, rating=9).status_code == 200
    assert [answer["rating"] for answer in accept_consensus(study)] == [9, 1]


def test_gold_is_flagged_when_a_reading_under_it_changes(make_study):
    study = make_study([BED_REVIEW])
    ann = study.person("ann")
    first = ann.submit(rating=4)
    study.person("bob").submit(rating=4)
    accept_consensus(study)
    assert not gold.flagged(study.project).exists()
    ann.submit(first, rating=9)
    assert "Flagged" in study.lead().get("gold/").text
    assert accept_consensus(study) == [None]  # Now a tie.

    seen = adjudication.case(study.project, study.project.reviews.get(), hide_names=False)["saved"]
    study.person("cy").submit()  # While the lead has the page open.
    decide(study, **seen)
    assert gold.flagged(study.project).exists()
    decide(study, version=1)
    assert not gold.flagged(study.project).exists()


@pytest.mark.parametrize(
    ("decision", "status"), [({}, 409), ({"version": 1, "rating": 99}, 400), ({"version": 1}, 200)]
)
def test_a_second_decision(make_study, decision, status):
    study = make_study([review([4], [4])])
    decide(study)
    assert decide(study, **decision).status_code == status


def test_a_case_accepts_what_is_agreed_and_can_hide_names(make_study):
    study = make_study([review([4, VIEW, BED], [4, VIEW | {"terms": []}, BED | {"target": [13, 20]}], [7, VIEW])])
    case = adjudication.case(study.project, study.project.reviews.get(), hide_names=False)
    [accepted], [dispute] = case["accepted"], case["disputes"]
    assert (accepted.target, accepted.terms) == ((7, 11), ((0, 6),))
    assert ([choice["readers"] for choice in dispute["choices"]], dispute["missed"]) == ([["p1"], ["p0"]], ["p2"])
    lead, url = study.lead(), f"gold/{study.project.reviews.get().id}/"
    assert ['"p0"' in lead.get(url, **query).text for query in ({}, {"names": "hide"}, {})] == [True, False, False]


def test_imported_gold_replaces_a_consensus_and_then_stays(make_study):
    study = make_study([review([4], [4])])
    accept_consensus(study)
    load(jsonl({"id": "r1", "text": BED_REVIEW, "gold": {"rating": 4, "opinions": [BED]}}), "gold.jsonl")
    assert accept_consensus(study) == [{"rating": 4, "opinions": [BED]}]


def test_one_persons_answer_is_no_consensus():
    assert consensus({"ann": Answer(rating=3), "bob": Answer(opinions=[])}) is None


OPINIONS = st.builds(
    Opinion,
    st.just(1),
    st.sampled_from([None, (17, 20), (13, 20), (13, 16)]),
    st.sampled_from(["room", "view"]),
    st.sampled_from(["positive", "negative"]),
)


@given(st.lists(st.lists(OPINIONS, max_size=3), min_size=2, max_size=4))
def test_consensus_ignores_names_and_keeps_what_most_marked(readings):
    first, *others = (
        consensus({name: Answer(opinions=own) for name, own in zip("abcd", order, strict=False)})
        for order in permutations(readings)
    )
    assert all(other == first for other in others)
    if first:
        votes = Counter(opinion for own in readings for opinion in set(own))
        assert {opinion for opinion, n in votes.items() if 2 * n > len(readings)} <= set(first.opinions)
        assert len(set(first.opinions)) == len(first.opinions)
