import sys
from argparse import ArgumentParser
from typing import Any

from annotation.errors import InvalidInputError
from annotation.formats.writers import EXPORT_FORMATS
from annotation.forms.exports import ExportForm
from annotation.management.base import ReaderlyCommand, add_snapshot_option
from annotation.management.output import add_output_option, whole_output
from annotation.services.exporting import ExportResult, export_project, preview_export
from annotation.services.projects import get_project


class Command(ReaderlyCommand):
    help = "Export a project's reviews and submitted study readings."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("--format", required=True, choices=EXPORT_FORMATS)
        add_output_option(parser)
        parser.add_argument("--labels", metavar="NAME", help="an annotator, gold or all (default)")
        parser.add_argument(
            "--everything", action="store_true", help="also drafts, skips and every other kind of reading"
        )
        parser.add_argument(
            "--meta", action="append", metavar="KEY=VALUE", help="only reviews with this metadata; can be repeated"
        )
        parser.add_argument("--pseudonyms", action="store_true", help="replace annotators' names")
        parser.add_argument("--split", metavar="80/10/10", help="a zip of train, dev and test, with these percentages")
        parser.add_argument("--seed", metavar="N", help="of the split (default: 0)")
        add_snapshot_option(parser)
        parser.add_argument("--dry-run", action="store_true", help="only say what it would hold and leave out")

    def handle(self, *, project: str, dry_run: bool, **options: Any) -> None:
        chosen = get_project(project)
        wanted = ExportForm(options).options(chosen)
        if dry_run:
            result = preview_export(chosen, wanted)
            key = [f"{name} is {pseudonym}" for name, pseudonym in result.pseudonyms.items()]
            self.stdout.write("\n".join([_holds(result), *_left_out(result), *key]))
            return
        with whole_output(options["output"]) as file:
            result = export_project(chosen, file, wanted)
            if result.file_name.endswith((".zip", ".xlsx")) and not options["output"] and sys.stdout.isatty():
                raise InvalidInputError(f"This export is not text. Give --output {result.file_name}")
        self.write_notices([*result.notices, *_left_out(result)])
        if result.file_name.endswith(".zip"):
            self.write_notices([f"This is a zip. {_holds(result)}"])


def _holds(result: ExportResult) -> str:
    contents = result.contents
    parts = ", ".join(f"{part} {count:,}" for part, count in contents.parts.items())
    return (
        f"Reviews: {contents.reviews:,}{parts and f' ({parts})'}. Annotators: {len(contents.annotators):,}. "
        f"Readings: {contents.readings:,}. Opinions: {contents.opinions:,}. Gold: {contents.gold:,}."
    )


def _left_out(result: ExportResult) -> list[str]:
    lines = [f"  {what}: {count:,}" for what, count in result.contents.left_out.items()]
    return ["The format cannot hold:", *lines] if lines else []
