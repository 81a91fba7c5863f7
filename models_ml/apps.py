from typing import Any

from django.apps import AppConfig

TRAINING_JOB, TABLES_JOB, SUGGESTING_JOB, SWAY_JOB, PREDICTING_JOB = "train", "tables", "suggest", "sway", "predict"


class ModelsConfig(AppConfig):
    name = "models_ml"

    def ready(self) -> None:
        from annotation.archive import tables
        from annotation.services import jobs
        from annotation.signals import readings_changed
        from models_ml.models import TrainingSettings, UploadedLexicon
        from models_ml.text.lexicons import Lexicon

        # Only an admin of this installation names its encoder.
        tables.register(tables.Table("training.jsonl", TrainingSettings, left_behind=("encoder",)))
        tables.register(tables.Table("lexicons.jsonl", UploadedLexicon), content=Lexicon)

        def follow(project: Any, **_: Any) -> None:
            jobs.request(project, TRAINING_JOB)
            if project.suggests or project.uncertain_first:
                jobs.request(project, SUGGESTING_JOB)
            if project.suggests:
                jobs.request(project, SWAY_JOB)

        jobs.register(TRAINING_JOB, "models_ml.services.retraining.retrain_if_due", queue="training", delay_seconds=2)
        jobs.register(TABLES_JOB, "models_ml.services.comparing.compute_tables", queue="training", delay_seconds=1)
        jobs.register(SUGGESTING_JOB, "models_ml.services.suggesting.suggest", queue="training")
        # Neither must wait for a training run.
        jobs.register(SWAY_JOB, "models_ml.services.swaying.measure", delay_seconds=2)
        jobs.register(PREDICTING_JOB, "models_ml.services.predicting.run_errands")
        readings_changed.connect(follow, weak=False, dispatch_uid=TRAINING_JOB)
