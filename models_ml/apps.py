from typing import Any

from django.apps import AppConfig

NAIVE_BAYES = "nb"
TRAINING_JOB = "train"


class ModelsConfig(AppConfig):
    name = "models_ml"

    def ready(self) -> None:
        from annotation.services import jobs
        from annotation.signals import readings_changed

        def retrain(project: Any, **_: Any) -> None:
            if project.rates:
                jobs.request(project, TRAINING_JOB)

        jobs.register(TRAINING_JOB, "models_ml.training.retrain", queue="training", delay_seconds=5)
        readings_changed.connect(retrain, weak=False, dispatch_uid=TRAINING_JOB)
