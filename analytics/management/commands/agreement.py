from argparse import ArgumentParser
from typing import Any

from tabulate import tabulate

from analytics import reports
from analytics.reporting.choices import ASSISTED_CHOICES, PARTS
from annotation.management.base import ReaderlyCommand, add_snapshot_option
from annotation.services import snapshots
from annotation.services.projects import get_project

ROWS_SHOWN = 40


class Command(ReaderlyCommand):
    help = "Compute a project's agreement afresh."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--json", action="store_true", help="print the whole report as JSON")
        parser.add_argument("--assisted", choices=ASSISTED_CHOICES, default="exclude", help="default: exclude")
        parser.add_argument("--only", choices=PARTS, help="compute this part of the report alone")
        add_snapshot_option(parser)

    def handle(self, *, project: str, assisted: str, only: str | None, **options: Any) -> None:
        chosen = get_project(project)
        frozen = snapshots.find(chosen, options["snapshot"])
        report = (
            reports.compute_part(chosen, only, assisted, frozen) if only else reports.compute(chosen, assisted, frozen)
        )
        if options["json"]:
            self.write_json(report)
            return
        if "used" in report:
            self._write_used(report["used"])
        written = False
        if "ratings" in report and report["ratings"]["pairs"]:
            self._write_ratings(report["ratings"])
            written = True
        if "opinions" in report and report["opinions"]["counts"]:
            self._write_opinions(report["opinions"])
            written = True
        if only and not written:
            self.stdout.write(f"There are no {only} to compare.")

    def _write_used(self, used: dict[str, Any]) -> None:
        left_out = ", ".join(f"{count:,} {reason}" for reason, count in used["left_out"].items()) or "none"
        self.stdout.write(
            f"{used['readings']:,} readings by {used['readers']:,} readers. {used['shared_reviews']:,} of "
            f"{used['reviews']:,} reviews have two or more. Left out: {left_out}. Intervals are 95%."
        )

    def _write_ratings(self, ratings: dict[str, Any]) -> None:
        figures = {f"Readers' alpha, {level}": alpha for level, alpha in ratings["alpha"].items()}
        figures |= {
            f"Pooled r, {side.replace('_', '-')}": r for side, r in ratings["writer_vs_readers"]["pearson"].items()
        }
        self._write_table(["Ratings", "Value", "Reviews"], [[name, str(s), s.n] for name, s in figures.items()])
        rows = [
            [f"{pair['a']} – {pair['b']}", str(pair["pearson"])]
            + [str(pair[classes][name]) for classes in ("two_class", "four_class") for name in ("kappa", "percent")]
            + [pair["n"]]
            for pair in ratings["pairs"]
        ]
        header = ["Pair", "Pearson r", "2-class kappa", "2-class same", "4-class kappa", "4-class same", "Reviews"]
        self._write_table(header, rows)

    def _write_opinions(self, opinions: dict[str, Any]) -> None:
        pooled = opinions["pooled"]["target_f1"]
        pairs = [[f"{pair['a']} – {pair['b']}", str(pair["target_f1"]), pair["n"]] for pair in opinions["pairs"]]
        self._write_table(["Opinions", "Target F1", "Reviews"], [["All pairs, pooled", str(pooled), pooled.n], *pairs])
        rows = [
            [" + ".join(row["annotators"])[:60], row["targets"], row["categories"], row["polarities"], row["reviews"]]
            for row in opinions["counts"]
        ]
        self._write_table(["In common", "Targets", "Categories", "Polarities", "Reviews"], rows)

    def _write_table(self, header: list[str], rows: list[list[Any]]) -> None:
        shown = rows if len(rows) <= ROWS_SHOWN else sorted(rows, key=lambda row: -row[-1])[:ROWS_SHOWN]
        self.stdout.write("\n" + tabulate(shown, header, disable_numparse=True))
        if len(shown) < len(rows):
            self.stdout.write(f"... and {len(rows) - len(shown):,} rows with fewer reviews. --json has them all.")
