"""Computing a project's agreement report. This loads NumPy, so the web server imports it only when asked to compute."""

from django.db import transaction

from analytics import effort, storage
from analytics.loading import load_ratings, rated_readings
from analytics.models import SnapshotReport
from analytics.reporting.ratings import ratings_in_full
from analytics.reporting.selections import Selections
from analytics.reporting.study import Report, Study
from analytics.reporting.whole import agreement_report
from annotation import database
from annotation.models import Project, Snapshot
from annotation.services import loading, snapshots
from annotation.services.locks import lock_project


def compute(project: Project, assisted: str = "exclude", frozen: Snapshot | None = None) -> Report:
    if frozen is None:
        return agreement_report(_load(project, assisted)[1])
    report = agreement_report(Study(snapshots.records(frozen), snapshots.facts(frozen), assisted))
    return report | {
        "snapshot": {"name": frozen.name, "sha256": frozen.digest, "frozen_on": frozen.created_at.date().isoformat()}
    }


def compute_ratings(project: Project, assisted: str = "exclude", *, in_request: bool = False) -> Report:
    """The report's `ratings`. `in_request` refuses a study that would take more than seconds."""
    with database.snapshot():
        project = Project.objects.get(id=project.id)
        if in_request:
            enough = slice(effort.MOST_ROWS + 1)
            effort.check_rows(project.reviews.all()[enough].count(), rated_readings(project, assisted)[enough].count())
        ratings = load_ratings(project, assisted)
    if in_request:
        effort.check_pairs(ratings)
    return ratings_in_full(ratings, Selections())


def compute_part(project: Project, part: str, assisted: str = "exclude", frozen: Snapshot | None = None) -> Report:
    """A report with this key alone."""
    if part == "ratings" and frozen is None:
        return {part: compute_ratings(project, assisted)}
    return {part: compute(project, assisted, frozen)[part]}


def refresh(project: Project) -> None:
    project, study = _load(project, "exclude")
    storage.save_report(project, agreement_report(study), study.selections)


def report_on_snapshots(project: Project) -> None:
    for name in list(project.snapshots.filter(report=None).values_list("name", flat=True)):
        frozen = snapshots.find(project, name)
        body = compute(project, frozen=frozen)
        with transaction.atomic():
            lock_project(project.id)
            # If it was redacted meanwhile, another job is waiting.
            if frozen and project.snapshots.filter(name=name, digest=frozen.digest).exists():
                SnapshotReport.objects.get_or_create(snapshot=frozen, defaults={"body": body})


def _load(project: Project, assisted: str) -> tuple[Project, Study]:
    """The project as it was at the moment of its readings."""
    with database.snapshot():
        project = Project.objects.get(id=project.id)
        records = loading.load_records(project, loading.saved_readings(project))
        return project, Study(records, loading.study_facts(project), assisted)
