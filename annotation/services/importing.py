"""Importing files into a project: all of them, or nothing."""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext

from annotation import database
from annotation.errors import BadFileError, ConflictError, Fault
from annotation.formats import entries, intake
from annotation.formats.entries import Entry
from annotation.formats.findings import Findings
from annotation.formats.sources import Source
from annotation.formats.spool import Spool
from annotation.languages import clean_language, language_other_than_english
from annotation.models import Import, Project, Reading, Review
from annotation.models.projects import default_polarities
from annotation.names import name_key
from annotation.presets import BLANK, OPINION_GUIDELINES, RATING_GUIDELINES
from annotation.scales import Scale
from annotation.services import accounts, assignment, import_undo, jobs, projects
from annotation.services.categories import add_categories
from annotation.services.codebook import Codebook
from annotation.services.import_checking import Addition, Checked, Checker
from annotation.services.import_options import ImportOptions as ImportOptions
from annotation.services.import_options import ImportSummary as ImportSummary
from annotation.services.import_storage import store
from annotation.services.locks import announce_change, lock_project

MANY_REVIEWS = 1000

Report = Callable[[float, str], None]


class FaultyRowsError(BadFileError):
    """The files could be imported without these rows."""


class StoppedError(ConflictError):
    def __init__(self) -> None:
        super().__init__(gettext("The import was stopped."))


def import_files(
    name: str,
    sources: Sequence[Source],
    options: ImportOptions,
    log: Import | None = None,
    *,
    summary: ImportSummary | None = None,
    report: Report = lambda share, step: None,
) -> ImportSummary:
    """Import into the project of this name, which is created if it is new.

    `log` is an upload's own record. `summary` is filled in as far as the import gets, also when it fails.
    """
    slug = projects.slug_of(name)
    summary = summary or ImportSummary(slug)
    findings = Findings()
    with nullcontext() if options.dry_run else import_undo.sole_writer(slug), Spool(Addition) as spool:
        project = projects.find_project(slug)
        try:
            checked, scale = _check(project, sources, options, spool, summary, findings, report)
            with transaction.atomic():
                project, effects = _prepare(project, slug, name, checked, scale, options, summary.language, findings)
                if not options.dry_run:
                    log = _begin(project, log, sources, options, effects)
                transaction.set_rollback(options.dry_run)
        finally:
            _sum_up(summary, findings)
        if log and not options.dry_run:
            _write(project, log, checked, summary, report)
    return summary


def record_outcome(summary: ImportSummary) -> dict[str, Any]:
    """As the fields of an Import, which keeps the long list of faults apart."""
    return {"summary": replace(summary, faults=[]), "faults": summary.faults}


def _check(
    project: Project | None,
    sources: Sequence[Source],
    options: ImportOptions,
    spool: Spool[Addition],
    summary: ImportSummary,
    findings: Findings,
    report: Report,
) -> tuple[Checked, Scale]:
    def step(start: float, end: float, words: str) -> Callable[[float], None]:
        whole = 0.7 if options.dry_run else 1
        return lambda share: report((start + share * (end - start)) / whole, words)

    summary.language = clean_language(options.language or (project.language if project else "en"))
    polarities = project.polarities if project else []
    reading = step(0, 0.35, gettext("Reading the files"))
    with intake.take_in(sources, options, findings, summary.layout, polarities, reading) as taken:
        is_assumed = not options.language and summary.language == "en"
        if is_assumed and (found := language_other_than_english(taken.texts_without_language())):
            options, summary.language = replace(options, language=found), found
            findings.notice(f"The reviews were taken to be in the language {found} (--language on the command line)")
        checker = Checker(project, taken, options, summary, findings)
        checked = checker.check(spool, step(0.35, 0.7, gettext("Checking the reviews")))
    summary.scale = str(checker.scale) if checked.rates else ""
    findings.faults.sort(key=_in_file_order)
    if not summary.reviews + summary.known_reviews:
        findings.stop_if_faulty()
        names = ", ".join(source.name for source in sources[:5])
        raise BadFileError(Fault(names, "there is no review with text in it"))
    if findings.faults and not options.skip_faulty:
        raise FaultyRowsError(*findings.faults)
    return checked, checker.scale


def _in_file_order(fault: Fault) -> list[Any]:
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,9})", fault.place))]


def _sum_up(summary: ImportSummary, findings: Findings) -> None:
    summary.notices, summary.faults, summary.faulty = findings.notices, findings.faults, len(findings.faults)
    summary.empty = findings.count(entries.EMPTY) + findings.count(entries.EMPTY_BUT_READ)
    summary.duplicates = findings.count(entries.LISTED_AGAIN)
    summary.same_text = findings.count(intake.SAME_TEXT)


def _prepare(
    seen: Project | None,
    slug: str,
    name: str,
    checked: Checked,
    scale: Scale,
    options: ImportOptions,
    language: str,
    findings: Findings,
) -> tuple[Project, import_undo.SideEffects]:
    """Give the project the settings, labels and people that the reviews need."""
    effects = import_undo.SideEffects(created_project=seen is None)
    wanted = {"scale_low": scale.low, "scale_high": scale.high}
    wanted |= {} if options.readers is None else {"readers_per_review": options.readers}
    if seen is None:
        project = _create_project(slug, name, checked, language=language, **wanted)
    else:
        project = _lock_unchanged(seen)
        effects.settings = {
            key: (getattr(project, key), new) for key, new in wanted.items() if getattr(project, key) != new
        }
        project = projects.update_project(project, **wanted) if effects.settings else project

    known = {name_key(polarity) for polarity in project.polarities}
    effects.polarities = [polarity for polarity in checked.polarities if name_key(polarity) not in known]
    if effects.polarities:
        project = projects.update_project(project, polarities=project.polarities + effects.polarities)
    categories = sorted(checked.categories.keys() - set(project.categories.values_list("name", flat=True)))
    if categories:
        add_categories(project, dict.fromkeys(categories, ""))
        effects.categories = list(project.categories.filter(name__in=categories).values_list("id", flat=True))
    for plural, added in (("Categories", categories), ("Polarities", sorted(effects.polarities))):
        if added:
            more = f" and {len(added) - 8} more" if len(added) > 8 else ""
            findings.notice(f"{plural} added: {', '.join(added[:8])}{more}")
    if project.marks_opinions and not project.categories.exists():
        findings.notice("The project has no categories. Annotation starts once its lead adds them under Settings")

    known = set(accounts.ids_by_name_key())
    new_people = [annotator for key, annotator in checked.annotators.items() if key not in known]
    effects.users = [] if options.dry_run else [accounts.get_or_create_user(annotator).id for annotator in new_people]
    return project, effects


def _create_project(slug: str, name: str, checked: Checked, **settings: Any) -> Project:
    rates, marks = checked.rates, checked.marks
    project = projects.create_project(
        slug=slug, name=name, preset=BLANK, rates=rates or not marks, marks_opinions=marks or not rates, **settings
    )
    if rates != marks:
        project.guidelines.update(text=RATING_GUIDELINES if rates else OPINION_GUIDELINES)
    if checked.polarities and checked.polarities.keys().isdisjoint(default_polarities()):
        project.polarities = []  # The file has names of its own for them, which are added next.
    return project


def _lock_unchanged(seen: Project) -> Project:
    project = lock_project(seen.id)
    if project.scale != seen.scale or not set(seen.polarities) <= set(project.polarities):
        raise ConflictError(gettext("The project's scale or polarities were changed during the import. Import again."))
    return project


def _begin(
    project: Project,
    log: Import | None,
    sources: Sequence[Source],
    options: ImportOptions,
    effects: import_undo.SideEffects,
) -> Import:
    if log is None:
        names = [PurePath(source.name).name for source in sources[:100]]
        log = Import.objects.create(project=project, file_names=names, options=options)
        jobs.request(project, "import")  # If this process is killed, a worker takes away what it wrote.
    asked = Import.objects.filter(id=log.id, version=log.version, state=Import.State.WAITING)
    if not asked.update(state=Import.State.WRITING, side_effects=effects):
        raise StoppedError
    return log


def _write(project: Project, log: Import, checked: Checked, summary: ImportSummary, report: Report) -> None:
    """Its rows are hidden until the last transaction shows them all."""
    writing = Import.objects.filter(id=log.id, state=Import.State.WRITING)
    done = 0

    def write_batch(additions: Sequence[Addition]) -> None:
        nonlocal done
        batch = [Entry.of(joined) for joined, _ in additions]
        known = [joined.record.id for joined, is_new in additions if not is_new]
        with transaction.atomic():
            locked = _lock_unchanged(project)
            if not writing.exists():
                raise StoppedError
            store(locked, log, batch, known, people, codebook)
        report(0.7 + 0.3 * (done := done + len(batch)) / checked.count, gettext("Saving"))

    try:
        people, codebook = accounts.ids_by_name_key(), Codebook(project)
        database.in_turns(checked.spool.items(), write_batch)
        if checked.count >= MANY_REVIEWS:
            database.refresh_statistics(Review, Reading)
        with transaction.atomic():
            locked = _lock_unchanged(project)
            if not writing.update(
                state=Import.State.DONE, error="", finished_at=timezone.now(), **record_outcome(summary)
            ):
                raise StoppedError
            if not locked.imports.filter(state__in=Import.BUSY).exists():
                jobs.withdraw(locked, "import")
            assignment.apply(locked)
            announce_change(locked)
    except BaseException:  # Ctrl-C too.
        import_undo.take_back_failed(log)
        raise
