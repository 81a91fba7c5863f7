"""Which version of each model is in use."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext

from annotation.errors import InvalidInputError
from annotation.models import Project
from annotation.services import audit, jobs
from annotation.services.locks import lock_project
from models_ml.apps import SUGGESTING_JOB
from models_ml.models import Version

VERSIONS_KEPT_WHOLE = 10
_BULKY = ("parameters", "texts", "errors", "disputes")


def listed(project: Project) -> QuerySet[Version]:
    versions = project.model_versions.defer(*_BULKY).order_by("-trained_at", "model", "-number")
    return versions.annotate(is_whole=Q(parameters__isnull=False))


def in_use(project: Project) -> dict[str, Version]:
    return {version.model: version for version in listed(project).filter(in_use=True)}


def add(project: Project, version: Version, *, adopt: bool) -> None:
    """Call it with the project locked."""
    siblings = project.model_versions.filter(model=version.model)
    version.project = project
    version.number = (siblings.order_by("-number").values_list("number", flat=True).first() or 0) + 1
    if adopt and not siblings.filter(is_pinned=True).exists():
        siblings.filter(in_use=True).update(in_use=False)
        version.in_use = True
    version.save()
    old = siblings.filter(number__lte=version.number - VERSIONS_KEPT_WHOLE, in_use=False, parameters__isnull=False)
    old.update(**dict.fromkeys(_BULKY))


@transaction.atomic
def use(project: Project, model: str, number: int) -> None:
    """One from an earlier run stays in use until the lead chooses another."""
    project = lock_project(project.id)
    siblings = project.model_versions.filter(model=model)
    chosen = listed(project).filter(model=model, number=number, parameters__isnull=False).first()
    if chosen is None:
        raise InvalidInputError(gettext("There is no such version, or only its record is kept."), "version")
    siblings.filter(in_use=True).update(in_use=False, is_pinned=False)
    siblings.filter(id=chosen.id).update(
        in_use=True, is_pinned=siblings.filter(trained_at__gt=chosen.trained_at).exists()
    )
    audit.record(audit.Action.MODELS_CHANGED, project, model=model, version_in_use=number)
    refresh_suggestions(project)


def refresh_suggestions(project: Project) -> None:
    if project.suggests or project.uncertain_first:
        jobs.request(project, SUGGESTING_JOB)
