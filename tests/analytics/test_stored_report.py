"""Storing a report, and what its pages ask of the database."""

import io
import json

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from analytics import adjudication, reports, saving, selected, storage
from analytics.models import ReportRow, Selection, SnapshotReport
from analytics.selected import Selected
from annotation.presets import BLANK
from annotation.services import accounts, jobs, projects, removal, snapshots
from annotation.services.progress import Progress
from tests.analytics.test_adjudication import VIEW
from tests.support.study import BED, BED_REVIEW, load, unzipped

pytestmark = pytest.mark.django_db

MOST_QUERIES = {
    "": 17,
    "agreement/ratings/": 12,
    "agreement/opinions/": 10,
    "agreement/annotators/": 10,
    "figure/?figure=readers|4": 11,
    "report/report.html": 15,
    "report/rating-pairs.csv": 6,
    "gold/": 10,
    "gold/next/": 7,
    "/api/v1/projects/{}/agreement/": 9,
    "/api/v1/projects/{}/agreement/ratings/": 9,
    "/api/v1/projects/{}/gold/queue/": 6,
}


def reviews(count, team=3):
    def readings(n):
        opinions = [[BED], [BED, VIEW], []]
        return [
            {
                "annotator": f"p{(n + i * (n % 4 + 1)) % team if team > 3 else i}",
                "rating": 4 + i * (n % 3),
                "opinions": own,
            }
            for i, own in enumerate(opinions)
        ]

    return [{"text": BED_REVIEW, "writer_rating": n % 10 + 1, "readings": readings(n)} for n in range(count)]


def reported(study):
    jobs.run_queued(study.project, ["default"])
    return study


def queries(lead, path):
    url = path.format(lead.study.slug) if path.startswith("/") else lead.study.url(path)
    lead.client.get(url)  # The first visit also records what the lead has seen.
    with CaptureQueriesContext(connection) as made:
        assert lead.client.get(url).status_code in (200, 302)
    return len([query for query in made if "SAVEPOINT" not in query["sql"]])


def test_a_larger_study_takes_no_more_queries(make_study):
    small, large = (
        reported(make_study(reviews(count, team), slug=f"s{count}")).lead() for count, team in [(3, 3), (60, 13)]
    )
    counts = {path: queries(small, path) for path in MOST_QUERIES}
    assert {path: queries(large, path) for path in MOST_QUERIES} == counts
    assert {path: count for path, count in counts.items() if count > MOST_QUERIES[path]} == {}


def test_a_file_alone_is_the_one_in_the_zip(make_study):
    lead = reported(make_study(reviews(60, 13))).lead()
    files = unzipped(lead.get("report/report.zip").getvalue())
    del files["report.json"]
    assert {name: lead.get(f"report/{name}").getvalue() for name in files} == files


def test_a_long_selection_is_read_across_its_parts(make_study, monkeypatch):
    for module in (saving, selected):
        monkeypatch.setattr(module, "PART", 4)
    project = reported(make_study(reviews(11))).project
    numbers, stored = list(project.reviews.order_by("id").values_list("id", flat=True)), Selected(project, "readers|4")
    assert (list(stored), len(stored), stored[5], stored[-1]) == (numbers, 11, numbers[5], numbers[-1])
    for part in (slice(0, 4), slice(3, 9), slice(4, 5), slice(8, 20), slice(20, 30)):
        assert stored[part] == numbers[part]


def test_a_report_shows_whole_or_not_at_all(make_study, monkeypatch):
    study = reported(make_study(reviews(3)))
    study.change(readers_per_review=4)
    study.person("zoe").submit(rating=4)
    seen, insert = [], saving.insert_rows

    def look():
        return len(storage.whole_report(study.project)["annotators"]["rows"]), list(
            Selected(study.project, "readers|4")
        )

    before = look()
    monkeypatch.setattr(saving, "insert_rows", lambda *rows: (insert(*rows), seen.append(look())))
    reports.refresh(study.project)
    assert (seen, before[0], look()[0]) == ([before, before], 3, 4)
    assert len({row.generation for model in (ReportRow, Selection, SnapshotReport) for row in model.objects.all()}) == 1


def test_a_report_that_is_forgotten_while_it_is_written_leaves_nothing(make_study, monkeypatch):
    project, insert = make_study(reviews(3)).project, saving.insert_rows

    def erase_first(model, rows):
        if model is Selection:
            storage.forget(project)
        insert(model, rows)

    monkeypatch.setattr(saving, "insert_rows", erase_first)
    reports.refresh(project)
    assert (storage.whole_report(project), ReportRow.objects.count(), Selection.objects.count()) == (None, 0, 0)


def test_pages_pass_over_a_review_that_has_gone_since_the_report(make_study):
    study = reported(make_study(reviews(3)))
    gone, following, _ = adjudication.waiting(study.project)
    removal.delete_reviews([gone])
    assert len(study.lead().get("figure/", figure="readers|4").context["reviews"]) == 2
    assert adjudication.next_review(study.project).id == following


def test_the_next_case_goes_on_from_the_last_and_comes_round(make_study):
    project = reported(make_study(reviews(3))).project
    first, second, third = (project.reviews.get(id=number) for number in adjudication.waiting(project))
    assert [adjudication.next_review(project, after) for after in (None, first, third)] == [first, second, first]


def test_the_methods_paragraph_says_when_bundles_were_drawn(make_study, monkeypatch):
    study = reported(make_study(reviews(12)))
    assert b"bundles" not in study.lead().get("report/report.html").getvalue()
    for module in ("measures.statistic", "reporting.whole"):
        monkeypatch.setattr(f"analytics.{module}.MOST_BUNDLES", 10)
    reports.refresh(study.project)
    assert b"into 10 bundles" in study.lead().get("report/report.html").getvalue()


def test_the_dashboards_progress_follows_imports_readings_and_the_team(make_study):
    def shown():
        jobs.run_queued(study.project, ["default"])
        return lead.get().context["progress"]

    study = make_study([BED_REVIEW, "Rude staff."], assignment="everyone")
    lead, ann = study.lead(), study.person("ann")
    assert shown() == Progress(reviews=2, finished_reviews=0, filled_slots=0, slots=2)
    ann.submit()
    assert shown() == Progress(2, 1, 1, 2)
    bob = study.person("bob").user
    assert shown() == Progress(2, 0, 1, 4)
    for active, slots in [(False, 2), (True, 4)]:
        accounts.set_active(bob, active)
        assert shown().slots == slots
    accounts.remove_member(study.project, bob)
    load("text\nOne more.")
    assert shown() == Progress(3, 1, 1, 3)


def test_a_report_from_before_the_first_import_does_not_ask_for_one(db):
    project = projects.create_project(slug="study", name="Study", preset=BLANK)
    reports.refresh(project)
    assert "Upload the reviews" not in load("text\nThe first.").lead().get().text


def test_the_report_command_writes_a_snapshots_kept_report(make_study, tmp_path):
    study = make_study(reviews(12))
    frozen = snapshots.freeze(study.project, "paper")
    jobs.run_queued(study.project, ["default"])
    kept = SnapshotReport.objects.get(snapshot=frozen)
    kept.body["ratings"]["alpha"]["ordinal"]["low"] = -0.123  # As another release might have drawn it.
    kept.save()
    call_command("report", "study", tmp_path, "--snapshot", "paper", stdout=io.StringIO())
    assert json.loads((tmp_path / "report.json").read_text())["ratings"]["alpha"]["ordinal"]["low"] == -0.123
