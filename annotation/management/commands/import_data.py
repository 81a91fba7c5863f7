import sys
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from annotation.errors import BadFileError, InvalidInputError, ReaderlyError, quoted
from annotation.formats.choices import DEFAULT_ANNOTATOR, Meaning, Role
from annotation.formats.fault_list import write_faults
from annotation.formats.unpacking import sources_at
from annotation.languages import clean_language
from annotation.management.base import ReaderlyCommand, add_file_options, argument
from annotation.scales import parse_range, parse_scale
from annotation.services.importing import FaultyRowsError, ImportOptions, ImportSummary, Report, import_files
from annotation.services.projects import slug_of

SKIPPED_ROWS_SHOWN = 20
BAR_WIDTH = 30


class Command(ReaderlyCommand):
    help = (
        "Import reviews, and any readings of them, from tables, JSON, text, XML, Label Studio, doccano or brat, "
        "also in zips and folders. Creates the project if it is new."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("project")
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--language", type=argument(clean_language), help="default: the project's, or en")
        parser.add_argument("--scale", type=argument(parse_scale), metavar="1-10", help="the readers' scale")
        parser.add_argument("--writer-scale", type=argument(parse_range), metavar="1-5", help="the writers' scale")
        parser.add_argument("--readers", type=int, metavar="N", help="readers per review (3 in a new project)")
        parser.add_argument("--dry-run", action="store_true", help="show how the files are read, and change nothing")
        add_file_options(parser)

        def repeated(group: Any, flag: str, dest: str, parse: Any, metavar: str, help: str) -> None:
            group.add_argument(flag, dest=dest, type=argument(parse), action="append", metavar=metavar, help=help)

        group = parser.add_argument_group("tables")
        group.add_argument("--sheet", metavar="NAME", help="default: each visible sheet with a known header")
        group.add_argument("--header-row", type=argument(_count), metavar="N", help="0 if there is no header")
        repeated(group, "--column", "columns", _column, "NAME=ROLE", ", ".join(get_args(Role)))

        group = parser.add_argument_group("annotators and labels")
        group.add_argument(
            "--annotator", metavar="NAME", help=f"for readings that name none (default: {DEFAULT_ANNOTATOR})"
        )
        group.add_argument("--annotator-per-file", action=BooleanOptionalAction, help="each file is one annotator's")
        repeated(group, "--rename-annotator", "annotators", _pair, "OLD=NEW", "as for Label Studio's numbers")
        repeated(group, "--label", "labels", _label, "LABEL=CATEGORY[:POLARITY]", "what a label stands for")
        repeated(
            group, "--term-label", "labels", lambda name: (name, Meaning(use="term")), "LABEL", "marks polarity terms"
        )
        repeated(group, "--ignore-label", "labels", lambda name: (name, Meaning(use="ignore")), "LABEL", "leave it out")
        repeated(group, "--polarity", "polarities", _pair, "OLD=NEW", "rename a polarity")
        group.add_argument(
            "--unmarked-is-read", action="store_true", help="in doccano and brat, no marks means no opinions"
        )

        group = parser.add_argument_group("rows")
        group.add_argument("--skip-faulty", action="store_true", help="import the rest of the rows")
        group.add_argument(
            "--faults", type=Path, metavar="PATH", help="write every faulty row's place and cause as CSV"
        )
        group.add_argument(
            "--merge-duplicates", action="store_true", help="reviews of the same text and rating are one"
        )
        group.add_argument(
            "--sample", type=argument(_count), metavar="N", help="import only this many reviews, at random"
        )
        group.add_argument("--seed", type=int, default=0, help="of the sample (default: 0)")
        group.add_argument("--stratify-by", metavar="NAME", help="writer_rating, language or a metadata column")
        group.add_argument("--equal-strata", action="store_true", help="as many from each stratum, not its share")

    def handle(self, *, project: str, files: list[Path], faults: Path | None, **options: Any) -> None:
        options |= {name: dict(options[name] or ()) for name in ("columns", "labels", "polarities", "annotators")}
        chosen = ImportOptions(**{field.name: options[field.name] for field in fields(ImportOptions)})
        if faults and any(faults.resolve() == path.resolve() for path in files):
            raise InvalidInputError("--faults would write over a file that is to be imported.")
        summary = ImportSummary(slug_of(project))
        # Opened first, so that a path which cannot be written does not fail an import that has succeeded.
        with faults.open("wb") if faults else nullcontext() as fault_list:
            try:
                with _progress_bar() as report:
                    import_files(project, sources_at(files), chosen, summary=summary, report=report)
            except BadFileError as error:
                summary.faults = list(error.faults)
                advice = "\n--skip-faulty imports the other rows, and --faults PATH lists all the faulty ones."
                raise ReaderlyError(
                    f"Nothing was imported.\n{error}{advice * isinstance(error, FaultyRowsError)}"
                ) from error
            finally:
                if chosen.dry_run:
                    self.write_notices(_understood(summary))
                if fault_list:
                    write_faults(summary.faults, fault_list)
        self.write_notices([*summary.notices, *(f"Skipped {fault}" for fault in summary.faults[:SKIPPED_ROWS_SHOWN])])
        for line in _outcome(summary, "Would import" if chosen.dry_run else "Imported"):
            self.stdout.write(line)


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit()):
        raise InvalidInputError(f"{quoted(text)} is not a whole number")
    return int(text)


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.rpartition("=")
    if not (name and equals):
        raise InvalidInputError(f"{quoted(text)} needs the name in the file, then = and what it stands for")
    return name, value


def _column(text: str) -> tuple[str, str]:
    name, role = _pair(text)
    if role not in get_args(Role):
        raise InvalidInputError(f"{quoted(role)} is not one of {', '.join(get_args(Role))}")
    return name, role


def _label(text: str) -> tuple[str, Meaning]:
    label, meant = _pair(text)
    category, _, polarity = meant.rpartition(":") if ":" in meant else (meant, "", "")
    return label, Meaning(category or None, polarity or None)


@contextmanager
def _progress_bar() -> Iterator[Report]:
    def draw(line: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)

    try:
        yield lambda share, step: draw(f"[{'#' * round(share * BAR_WIDTH):{BAR_WIDTH}}] {share:4.0%} {step}")
    finally:
        draw("")


def _understood(summary: ImportSummary) -> Iterator[str]:
    layout = summary.layout
    yield from (f"{file.name}: {', '.join(filter(None, [file.format, file.encoding]))}" for file in layout.files)
    yield from (f"Column {quoted(name)}: {column.role}" for name, column in layout.columns.items())
    for label, seen in layout.labels.items():
        meaning = seen.meaning
        if meaning != Meaning(label):
            yield f"Label {quoted(label)}: {', '.join(filter(None, [meaning.use, meaning.category, meaning.polarity]))}"
    if layout.annotators:
        yield f"Annotators: {', '.join(map(quoted, list(layout.annotators)[:20]))}" + ", …" * (
            len(layout.annotators) > 20
        )


def _outcome(summary: ImportSummary, verb: str) -> Iterator[str]:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{count:,} {noun}{'' if count == 1 else 's'}" for noun, count in counts.items())

    added = listed({"review": summary.reviews, "reading": summary.readings, "opinion": summary.opinions})
    gold = f" and {listed({'gold reading': summary.gold})}" if summary.gold else ""
    yield f"{verb} {added}{gold} into {summary.project}."
    if summary.known_reviews:
        amended = f" Added to: {summary.amended:,}." if summary.amended else ""
        yield f"Already there: {listed({'review': summary.known_reviews, 'reading': summary.known_readings})}.{amended}"
    left_out = {"empty row": summary.empty, "duplicate row": summary.duplicates, "faulty row": summary.faulty}
    if left_out := {
        noun: count for noun, count in (left_out | {"unsampled review": summary.not_sampled}).items() if count
    }:
        yield f"Left out: {listed(left_out)}."
    if summary.strata:
        yield f"Sampled: {', '.join(f'{count:,} of {quoted(name)}' for name, count in summary.strata.items())}."
