"""Drops what the models keep of a review or a person that is removed on request."""

from datetime import timedelta

from django.conf import settings as django_settings
from django.utils import timezone
from msgspec.structs import replace

from annotation.models import Project
from annotation.names import WRITER
from annotation.records import ReviewRecord
from annotation.services import jobs
from models_ml.apps import FORGETTING_JOB, TABLES_JOB, TRAINING_JOB
from models_ml.models import Version
from models_ml.services import settings
from models_ml.services.answering import LONGEST_WAIT_SECONDS
from models_ml.text.documents import Document, unpack_keys


def forget_review(project: Project, record: ReviewRecord) -> None:
    """A version that learned from it holds its words as features, so it keeps only its record."""
    key = Document(replace(record, language=record.language or project.language)).key
    whole = project.model_versions.filter(parameters__isnull=False).values_list("id", "texts", "edition")
    has_labels = bool(record.readings or record.gold) or settings.settings_of(project).labels == WRITER
    learned = [
        version
        for version, texts, edition in whole.iterator()
        # A key depends on the language, which an earlier edition of the settings may have had otherwise.
        if key in unpack_keys(texts) or (has_labels and edition != project.edition)
    ]
    Version.objects.filter(id__in=learned).update(
        in_use=False, is_pinned=False, parameters=None, texts=None, errors=None, disputes=None
    )
    project.errands.filter(created_at__lt=timezone.now() - timedelta(seconds=2 * LONGEST_WAIT_SECONDS)).delete()
    jobs.request(project, FORGETTING_JOB)
    _start_again(project, retrain=bool(learned), new_tables=bool(learned))


def forget_person(project: Project, old_name: str, new_name: str) -> None:
    for version, disputes in list(project.model_versions.exclude(disputes=None).values_list("id", "disputes")):
        for dispute in disputes["surest"] if disputes else ():
            dispute["annotators"] = [new_name if name == old_name else name for name in dispute.get("annotators", ())]
        Version.objects.filter(id=version).update(disputes=disputes)
    _start_again(project, retrain=False, new_tables=True)


def forget_vectors(project: Project) -> None:
    """All of them: a file's name depends on encoders and sentence splits that may be gone."""
    for file in (django_settings.HOME / "vectors").glob("*.npy"):
        file.unlink(missing_ok=True)


def _start_again(project: Project, *, retrain: bool, new_tables: bool) -> None:
    """A run that is under way has loaded what must go, and would store it again."""
    running = set(project.jobs.filter(state="running").values_list("kind", flat=True))
    if retrain or TRAINING_JOB in running:
        jobs.cancel(project, TRAINING_JOB)
        settings.ask_to_retrain(project)
    if TABLES_JOB in running or (new_tables and settings.state_of(project).tables_at):
        jobs.cancel(project, TABLES_JOB)
        settings.update_state(project, tables=None, tables_at=None)
        jobs.request(project, TABLES_JOB)
    settings.update_state(project, failure="")
