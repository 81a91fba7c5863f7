from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any

from annotation.errors import BadFileError, ReaderlyError
from annotation.formats.sources import DEFAULT_ANNOTATOR, Source
from annotation.languages import clean_language
from annotation.management.base import ReaderlyCommand, add_file_options, argument
from annotation.scales import parse_range, parse_scale
from annotation.services.importing import ImportOptions, import_files


class Command(ReaderlyCommand):
    help = "Import reviews, and any readings of them, from CSV, JSON Lines or XML. Creates the project if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--language", type=argument(clean_language), help="default: the project's, or en")
        parser.add_argument("--scale", type=argument(parse_scale), metavar="1-10", help="the readers' scale")
        parser.add_argument("--writer-scale", type=argument(parse_range), metavar="1-5", help="the writers' scale")
        parser.add_argument("--readers", type=int, metavar="N", help="readers per review (3 in a new project)")
        parser.add_argument(
            "--annotator", metavar="NAME", help=f"for readings that name none (default: {DEFAULT_ANNOTATOR})"
        )
        add_file_options(parser)
        parser.add_argument("--dry-run", action="store_true", help="check the files and change nothing")

    def handle(self, *, project: str, files: list[Path], **options: Any) -> None:
        chosen = ImportOptions(**{field.name: options[field.name] for field in fields(ImportOptions)})
        try:
            summary = import_files(project, [Source.from_path(path) for path in files], chosen)
        except BadFileError as error:
            raise ReaderlyError(f"Nothing was imported.\n{error}") from error
        self.write_notices(summary.notices)
        counts = {"review": summary.reviews, "reading": summary.readings, "opinion": summary.opinions}
        added = ", ".join(_counted(count, noun) for noun, count in counts.items())
        gold = f" and {_counted(summary.gold, 'gold reading')}" if summary.gold else ""
        self.stdout.write(f"{'Would import' if chosen.dry_run else 'Imported'} {added}{gold} into {summary.project}.")
        if summary.known_reviews:
            known = f"{_counted(summary.known_reviews, 'review')}, {_counted(summary.known_readings, 'reading')}"
            self.stdout.write(f"Already there: {known}.")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
