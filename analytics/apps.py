from typing import Any

from django.apps import AppConfig

AGREEMENT_JOB = "agreement"
CONSENSUS_JOB = "consensus"
SNAPSHOT_JOB = "snapshot-report"


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        from annotation.services import jobs
        from annotation.signals import readings_changed, snapshot_frozen

        def recompute(project: Any, **_: Any) -> None:
            jobs.request(project, AGREEMENT_JOB)

        def report_on_snapshot(project: Any, **_: Any) -> None:
            jobs.request(project, SNAPSHOT_JOB)

        jobs.register(CONSENSUS_JOB, "analytics.adjudication.accept_consensus")
        jobs.register(SNAPSHOT_JOB, "analytics.reports.report_on_snapshots")
        snapshot_frozen.connect(report_on_snapshot, weak=False, dispatch_uid=SNAPSHOT_JOB)
        jobs.register(AGREEMENT_JOB, "analytics.reports.refresh", delay_seconds=1)
        readings_changed.connect(recompute, weak=False, dispatch_uid=AGREEMENT_JOB)
