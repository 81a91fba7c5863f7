"""Computing a project's agreement report. Workers and commands import this; pages read what is stored."""

from typing import Any

from analytics import storage
from analytics.calibration import calibration_rows
from analytics.loading import Study, load_study
from analytics.opinions import opinions_report
from analytics.ratings import ratings_report
from annotation.models import Project


def compute(project: Project, assisted: str = "exclude") -> dict[str, Any]:
    return _report(load_study(project, assisted))


def refresh(project: Project) -> None:
    study = load_study(project, "exclude")
    storage.save_report(study.project, _report(study))


def _report(study: Study) -> dict[str, Any]:
    return {
        "project": study.project.slug,
        "used": study.tally,
        "ratings": ratings_report(study.ratings),
        "opinions": opinions_report(study.opinions),
        "calibration": {"rows": calibration_rows(study.comparisons, study.project.scale, study.project.cuts)},
    }
