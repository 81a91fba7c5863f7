"""What the lead decides about training: its settings, its lexicons, and when it runs."""

from typing import Any

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext

from annotation.errors import InvalidInputError
from annotation.formats.findings import Findings
from annotation.formats.sources import Source
from annotation.languages import clean_language
from annotation.models import Gold, Project, User
from annotation.services import audit, jobs
from annotation.services.locks import lock_project
from models_ml.apps import TABLES_JOB, TRAINING_JOB
from models_ml.models import TrainingSettings, TrainingState
from models_ml.text.lexicon_files import read_lexicon
from models_ml.text.lexicons import Lexicon, built_in
from models_ml.text.words import base_language

FEWEST_NEW_ANSWERS = 20
NEW_SHARE = 0.05


def settings_of(project: Project) -> TrainingSettings:
    return TrainingSettings.objects.filter(project=project).first() or TrainingSettings(project=project)


def state_of(project: Project) -> TrainingState:
    return TrainingState.objects.filter(project=project).defer("tables").first() or TrainingState(project=project)


def stored_tables(project: Project) -> dict[str, Any] | None:
    return TrainingState.objects.filter(project=project).values_list("tables", flat=True).first()


def update_state(project: Project, **changes: Any) -> None:
    """Call it with the project locked."""
    TrainingState.objects.bulk_create([TrainingState(project=project)], ignore_conflicts=True)
    TrainingState.objects.filter(project=project).update(**changes)


@transaction.atomic
def change_settings(project: Project, user: User | None, **changes: Any) -> None:
    """`user` is None for a command, which only someone with the server's own account can run."""
    lock_project(project.id)
    settings = settings_of(project)
    changed = {name for name, value in changes.items() if getattr(settings, name) != value}
    if "encoder" in changed and user and not user.is_admin:
        raise PermissionDenied(gettext("Only an admin can name the encoder."))
    before = {name: getattr(settings, name) for name in changes}
    audit.record_changes(audit.Action.MODELS_CHANGED, project, before, changes)
    for name in changed:
        setattr(settings, name, changes[name])
    try:
        settings.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise InvalidInputError(messages[0], field) from None
    settings.save()
    if changed - {"retrain_after"}:
        _reconfigured(project)


def upload_lexicon(project: Project, language: str, source: Source, encoding: str | None = None) -> list[str]:
    """Gives the notices. A file without negators or intensifiers takes its language's built-in ones."""
    language, findings = base_language(clean_language(language)), Findings()
    own, usual = read_lexicon(source, encoding, findings), built_in(language)
    lexicon = Lexicon(own.polarities, own.negators or usual.negators, own.intensifiers or usual.intensifiers)
    with transaction.atomic():
        remove_lexicon(project, language)
        project.lexicons.create(language=language, file_name=source.name, words=len(own.polarities), content=lexicon)
        audit.record(audit.Action.MODELS_CHANGED, project, lexicon_added=language)
    return findings.notices


@transaction.atomic
def remove_lexicon(project: Project, language: str) -> None:
    lock_project(project.id)
    if project.lexicons.filter(language=base_language(clean_language(language)), in_use=True).update(in_use=False):
        audit.record(audit.Action.MODELS_CHANGED, project, lexicon_removed=language)
    _reconfigured(project)


@transaction.atomic
def ask_to_retrain(project: Project) -> None:
    lock_project(project.id)
    update_state(project, asked=F("asked") + 1, failure="")
    if jobs.status(project, TABLES_JOB).state in ("working", "overdue"):
        # They can take minutes, and are begun again afterwards.
        jobs.cancel(project, TABLES_JOB)
        update_state(project, tables_are_outdated=True)
    jobs.request(project, TRAINING_JOB)


@transaction.atomic
def ask_for_tables(project: Project) -> None:
    jobs.request(lock_project(project.id), TABLES_JOB)


@transaction.atomic
def cancel(project: Project) -> None:
    """The next run comes when it is asked for, or after enough new readings."""
    project = lock_project(project.id)
    if jobs.status(project, TRAINING_JOB).state != "idle":
        update_state(project, asked=0, **as_seen(project))
    for kind in (TRAINING_JOB, TABLES_JOB):
        jobs.cancel(project, kind)


def as_seen(project: Project) -> dict[str, int]:
    answers = project.readings.filter(counts=True).count() + Gold.objects.filter(review__project=project).count()
    return {"seen_revision": project.revision, "seen_edition": project.edition, "seen_answers": answers}


def changes_until_due(project: Project) -> int | None:
    """How many more readings bring a retraining: 0 if one is due, None if only a request does."""
    state, wanted = state_of(project), settings_of(project).retrain_after
    if state.asked:
        return 0
    if wanted == 0:
        return None
    if state.seen_revision is None or state.seen_edition != project.edition:
        return 0
    answers = as_seen(project)["seen_answers"]
    if state.problems and not project.model_versions.exists():
        wanted = 1  # So that the first models come as soon as they can.
    # An import is one revision, and a revised reading no new answer.
    changes = max(project.revision - state.seen_revision, abs(answers - state.seen_answers))
    return max((wanted or max(FEWEST_NEW_ANSWERS, round(NEW_SHARE * state.seen_answers))) - changes, 0)


def _reconfigured(project: Project) -> None:
    update_state(project, tables_are_outdated=True)
    ask_to_retrain(project)
