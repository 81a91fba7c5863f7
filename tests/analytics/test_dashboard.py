import json
import re

import msgspec
import pytest

from analytics import reports
from annotation.scales import Scale
from annotation.services import jobs
from tests.support.study import load
from tests.support.tools import corpus

pytestmark = pytest.mark.django_db


def rated(**ratings):
    return [{"annotator": name, "rating": rating, "opinions": []} for name, rating in ratings.items()]


def test_the_api_gives_the_commands_report_and_says_when_it_is_stale(make_study):
    study = make_study([{"text": f"R{n}.", "writer_rating": n, "readings": rated(a=n, b=11 - n)} for n in range(1, 11)])
    lead = study.lead()
    assert lead.client.get(f"{lead.api}agreement/").status_code == 202
    jobs.run_queued(study.project)
    stored = lead.client.get(f"{lead.api}agreement/").json()
    assert stored.items() >= json.loads(msgspec.json.encode(reports.compute(study.project))).items()
    assert (stored["stale"], stored["age_seconds"] < 60) == (False, True)
    study.person("c").submit()
    assert lead.client.get(f"{lead.api}agreement/").json()["stale"]


def test_only_independent_submitted_readings_count(make_study):
    others = [
        {"annotator": "c", "rating": 1, "assisted": True},
        {"annotator": "d", "rating": 1, "state": "draft"},
        {"annotator": "e", "rating": 1, "kind": "surplus"},
        {"annotator": "a", "rating": 1, "kind": "repeat"},
        {"annotator": "b", "rating": 7, "round": 2},
    ]
    study = make_study([{"text": "Fine.", "readings": rated(a=7, b=1) + others, "gold": {"rating": 1}}])
    report = reports.compute(study.project)
    assert [(p["a"], p["b"], p["two_class"]["percent"].value) for p in report["ratings"]["pairs"]] == [("a", "b", 1)]
    assert report["used"]["left_out"] == {"assisted": 1, "draft": 1, "repeat": 1, "superseded": 1, "surplus": 1}
    assert len(reports.compute(study.project, "include")["ratings"]["pairs"]) == 3


def test_three_of_five_stars_is_six(make_study):
    study = make_study([{"text": "Fine.", "writer_rating": 3, "writer_scale": [1, 5], "readings": rated(a=6)}])
    [pair] = reports.compute(study.project)["ratings"]["pairs"]
    assert (pair["a"], pair["four_class"]["percent"].value) == ("writer", 1)
    study.change(strong_negative_to=3, negative_to=6, weak_positive_to=8)
    study.person("b").submit(rating=7)
    assert [p["two_class"]["percent"].value for p in reports.compute(study.project)["ratings"]["pairs"]] == [1, 0, 0]


def test_polling_is_empty_until_something_changes(study):
    lead = study.lead()
    jobs.run_queued(study.project)
    stamp = re.search(r"\?seen=([\w-]+)", lead.get().text)[1]
    assert lead.get(seen=stamp).status_code == 204
    study.person("ann").submit()
    assert "Updating" in lead.get(seen=stamp).text


def test_a_large_team_is_paged_and_can_be_filtered(make_study):
    study = make_study([{"text": "Fine.", "readings": rated(**{f"w{n}": 6 for n in range(30)})}])
    jobs.run_queued(study.project)
    lead = study.lead()
    assert "1–12 of 435" in lead.get().text
    assert "13–24 of 435" in lead.get(**{"rating-pairs": 2}).text
    own = [cells[0].text for _, cells in lead.get(rater="W1").context["blocks"][0]["lines"]]
    assert len(own) == 29
    assert all("w1" in pair.split(" – ") for pair in own)
    assert "w28 and w3" in lead.get("agreement/ratings/", down=1, across=1).text


def test_cebabs_known_values():
    study = load(corpus("cebab-ratings.csv").read_bytes(), scale=Scale(1, 5), writer_scale=(1, 5))
    ratings = reports.compute(study.project)["ratings"]
    assert [round(s.value, 4) for s in ratings["alpha"].values()][:3] == [0.4163, 0.7671, 0.7802]
    assert [round(s.value, 4) for s in ratings["writer_vs_readers"]["pearson"].values()][:2] == [0.7237, 0.7802]
    assert sum(pair["a"] != "writer" for pair in ratings["pairs"]) == 4553


@pytest.mark.parametrize(("assisted", "f1"), [("exclude", 0.7299), ("only", 0.7727)])
def test_annoabsas_known_values(assisted, f1):
    study = load(corpus("annoabsa-opinions.jsonl").read_bytes(), "a.jsonl")
    assert round(reports.compute(study.project, assisted)["opinions"]["pooled"]["target_f1"].value, 4) == f1
