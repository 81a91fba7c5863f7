from typing import Any

from django.apps import AppConfig
from django.utils.module_loading import import_string

TRAINING_JOB, TABLES_JOB, SUGGESTING_JOB, SWAY_JOB, PREDICTING_JOB = "train", "tables", "suggest", "sway", "predict"
FORGETTING_JOB = "forget"
_FORGETTING = "models_ml.services.forgetting"


def _receiver(name: str) -> Any:
    """Imported when it is called, so that start-up loads no NumPy."""
    return lambda signal, sender, **sent: import_string(f"{_FORGETTING}.{name}")(**sent)


class ModelsConfig(AppConfig):
    name = "models_ml"

    def ready(self) -> None:
        from annotation.archive import tables
        from annotation.services import jobs
        from annotation.signals import person_anonymised, project_purged, readings_changed, review_erased
        from models_ml.models import TrainingSettings, UploadedLexicon
        from models_ml.services.versions import refresh_suggestions
        from models_ml.text.lexicons import Lexicon

        # Only an admin of this installation names its encoder.
        tables.register(tables.Table("training.jsonl", TrainingSettings, left_behind=("encoder",)))
        tables.register(tables.Table("lexicons.jsonl", UploadedLexicon), content=Lexicon)

        def follow(project: Any, **_: Any) -> None:
            jobs.request(project, TRAINING_JOB)
            refresh_suggestions(project)
            if project.suggests:
                jobs.request(project, SWAY_JOB)

        jobs.register(TRAINING_JOB, "models_ml.services.retraining.retrain_if_due", queue="training", delay_seconds=2)
        jobs.register(TABLES_JOB, "models_ml.services.comparing.compute_tables", queue="training", delay_seconds=1)
        jobs.register(SUGGESTING_JOB, "models_ml.services.suggesting.suggest", queue="training")
        # Neither must wait for a training run.
        jobs.register(SWAY_JOB, "models_ml.services.swaying.measure", delay_seconds=2)
        jobs.register(PREDICTING_JOB, "models_ml.services.predicting.run_errands")
        jobs.register(FORGETTING_JOB, f"{_FORGETTING}.forget_vectors", queue="training")
        review_erased.connect(_receiver("forget_review"), weak=False, dispatch_uid=FORGETTING_JOB)
        person_anonymised.connect(_receiver("forget_person"), weak=False, dispatch_uid=FORGETTING_JOB)
        project_purged.connect(_receiver("forget_vectors"), weak=False, dispatch_uid=FORGETTING_JOB)
        readings_changed.connect(follow, weak=False, dispatch_uid=TRAINING_JOB)
