from typing import Any

from django.apps import AppConfig

AGREEMENT_JOB = "agreement"


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        from annotation.services import jobs
        from annotation.signals import readings_changed

        def recompute(project: Any, **_: Any) -> None:
            jobs.request(project, AGREEMENT_JOB)

        jobs.register(AGREEMENT_JOB, "analytics.reports.refresh", delay_seconds=1)
        readings_changed.connect(recompute, weak=False, dispatch_uid=AGREEMENT_JOB)
