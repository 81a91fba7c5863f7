from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import msgspec

from analytics import reports
from analytics.display import document
from analytics.models import SnapshotReport
from annotation.management.base import ReaderlyCommand, add_snapshot_option
from annotation.services import snapshots
from annotation.services.projects import get_project
from annotation.whole_files import whole_file


class Command(ReaderlyCommand):
    help = "Write the agreement report into a folder: as HTML and JSON, its tables as CSV and LaTeX, its charts as SVG."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("folder", type=Path)
        add_snapshot_option(parser)

    def handle(self, *, folder: Path, **options: Any) -> None:
        project = get_project(options["project"])
        frozen = snapshots.find(project, options["snapshot"])
        # The kept report is the one that was published. A later release may draw its intervals otherwise.
        kept = SnapshotReport.objects.filter(snapshot=frozen).first() if frozen else None
        report = kept.body if kept else reports.compute(project, frozen=frozen)
        folder.mkdir(parents=True, exist_ok=True)
        for name, content in document.every_file(msgspec.to_builtins(report)):
            with whole_file(folder / name) as file:
                file.write(content)
        self.stdout.write(str(folder / "report.html"))
