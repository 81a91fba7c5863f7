"""Computing a project's agreement report. This loads NumPy, so the web server imports it only when asked to compute."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef

from analytics import effort
from analytics.loading import load_ratings, rated_readings, review_numbers, used_readings
from analytics.models import SnapshotReport
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.opinions import opinions_in_full
from analytics.reporting.ratings import ratings_in_full
from analytics.reporting.selections import Selections
from analytics.reporting.study import Report, Study
from analytics.reporting.whole import agreement_report
from analytics.saving import save_report
from annotation import database
from annotation.models import Project, Snapshot
from annotation.services import loading, snapshots
from annotation.services.locks import lock_project
from annotation.services.progress import project_progress


def compute(project: Project, assisted: str = "exclude", frozen: Snapshot | None = None) -> Report:
    if frozen is None:
        with _one_moment(project) as project:
            study = _study(project, assisted)
        return agreement_report(study)
    return agreement_report(_frozen_study(frozen, assisted)) | {
        "snapshot": {"name": frozen.name, "sha256": frozen.digest, "frozen_on": frozen.created_at.date().isoformat()}
    }


def compute_ratings(project: Project, assisted: str = "exclude", *, in_request: bool = False) -> Report:
    """The report's `ratings`. `in_request` refuses a study that would take more than seconds."""
    with _one_moment(project) as project:
        if in_request:
            enough = slice(effort.MOST_ROWS + 1)
            effort.check_rows(project.reviews.all()[enough].count(), rated_readings(project, assisted)[enough].count())
        ratings = load_ratings(project, assisted)
    if in_request:
        effort.check_pairs(ratings)
    return ratings_in_full(ratings, Selections())


def compute_part(project: Project, part: str, assisted: str = "exclude", frozen: Snapshot | None = None) -> Report:
    """A report with this key alone."""
    if frozen is not None:
        study = _frozen_study(frozen, assisted)
    elif part == "ratings":
        return {part: compute_ratings(project, assisted)}
    else:
        with _one_moment(project) as project:
            marked = used_readings(project, assisted).filter(opinions__isnull=False)
            reviews = project.reviews.filter(Exists(marked.filter(review=OuterRef("id"))))
            study = Study(loading.load_records(project, marked, reviews), loading.study_facts(project), assisted)
    if part == "ratings":
        return {part: ratings_in_full(study.ratings(study.used), study.selected)}
    return {part: opinions_in_full(Aligned(study))}


def refresh(project: Project) -> None:
    with _one_moment(project) as project:
        study, numbers = _study(project, "exclude"), review_numbers(project.reviews.all())
        progress = project_progress(project)
    save_report(project, agreement_report(study), study.selected, numbers, progress)


def report_on_snapshots(project: Project) -> None:
    for name in list(project.snapshots.filter(report=None).values_list("name", flat=True)):
        frozen = snapshots.find(project, name)
        body = compute(project, frozen=frozen)
        with transaction.atomic():
            lock_project(project.id)
            # If it was redacted meanwhile, another job is waiting.
            if frozen and project.snapshots.filter(name=name, digest=frozen.digest).exists():
                SnapshotReport.objects.get_or_create(snapshot=frozen, defaults={"body": body})


@contextmanager
def _one_moment(project: Project) -> Iterator[Project]:
    """Gives the project as it is at the moment of the readings that are loaded within."""
    with database.snapshot():
        yield Project.objects.get(id=project.id)


def _study(project: Project, assisted: str) -> Study:
    records = loading.load_records(project, loading.saved_readings(project))
    return Study(records, loading.study_facts(project), assisted)


def _frozen_study(frozen: Snapshot, assisted: str) -> Study:
    return Study(snapshots.records(frozen), snapshots.facts(frozen), assisted)
