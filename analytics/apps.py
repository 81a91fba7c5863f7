from typing import Any

from django.apps import AppConfig

AGREEMENT_JOB = "agreement"
CONSENSUS_JOB = "consensus"
SNAPSHOT_JOB = "snapshot-report"


class AnalyticsConfig(AppConfig):
    name = "analytics"

    def ready(self) -> None:
        from analytics import storage
        from analytics.models import SnapshotReport
        from annotation.services import jobs
        from annotation.signals import (
            person_anonymised,
            readings_changed,
            review_erased,
            snapshot_frozen,
            snapshot_redacted,
        )

        def recompute(project: Any, **_: Any) -> None:
            jobs.request(project, AGREEMENT_JOB)

        def report_on_snapshot(project: Any, **_: Any) -> None:
            jobs.request(project, SNAPSHOT_JOB)

        def forget_report(project: Any, **_: Any) -> None:
            storage.forget(project)

        def report_again(snapshot: Any, **_: Any) -> None:
            SnapshotReport.objects.filter(snapshot=snapshot).delete()
            report_on_snapshot(snapshot.project)

        for signal in (review_erased, person_anonymised):
            signal.connect(forget_report, weak=False, dispatch_uid=AGREEMENT_JOB)
        snapshot_redacted.connect(report_again, weak=False, dispatch_uid=SNAPSHOT_JOB)
        jobs.register(CONSENSUS_JOB, "analytics.adjudication.accept_consensus")
        jobs.register(SNAPSHOT_JOB, "analytics.reports.report_on_snapshots")
        snapshot_frozen.connect(report_on_snapshot, weak=False, dispatch_uid=SNAPSHOT_JOB)
        jobs.register(AGREEMENT_JOB, "analytics.reports.refresh", delay_seconds=1)
        readings_changed.connect(recompute, weak=False, dispatch_uid=AGREEMENT_JOB)
