"""Importing files into a project: all of them, or nothing."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from django.db import transaction
from msgspec.structs import replace

from annotation.errors import BadFileError, Fault, InvalidInputError
from annotation.formats import intake, rating_scales
from annotation.formats.findings import Findings
from annotation.formats.intake import Entry
from annotation.formats.sources import ReadOptions, Source
from annotation.languages import clean_language
from annotation.models import Import, Project
from annotation.models.projects import default_polarities
from annotation.names import clean_name, name_key
from annotation.presets import BLANK, OPINION_GUIDELINES, RATING_GUIDELINES
from annotation.records import Answer
from annotation.scales import Scale
from annotation.services import assignment, projects
from annotation.services.categories import add_categories
from annotation.services.import_storage import ImportSummary, find_stored, store
from annotation.services.locks import announce_change, lock_project


@dataclass(frozen=True)
class ImportOptions(ReadOptions):
    language: str | None = None
    scale: Scale | None = None
    writer_scale: tuple[float, float] | None = None
    readers: int | None = None
    dry_run: bool = False


def import_files(
    name: str, sources: Sequence[Source], options: ImportOptions, log: Import | None = None
) -> ImportSummary:
    """Import into the project of this name, which is created if it is new. `log` is an upload's own record."""
    findings = Findings()
    slug = projects.slug_of(name)
    project = Project.objects.filter(slug=slug).first()
    language = clean_language(options.language or (project.language if project else "en"))
    entries = intake.gather(sources, options, findings)
    if not entries:
        findings.stop_if_faulty()
        raise BadFileError(Fault(", ".join(source.name for source in sources), "there is no review with text in it"))
    stored = find_stored(project, entries, findings) if project else {}
    for review_id, entry in entries.items():
        known = stored.get(review_id)
        if project and options.language:
            entry.record.language = entry.record.language or language
        if known and known.writer_high and not options.writer_scale and not entry.record.writer_scale:
            entry.record.writer_scale = (known.writer_low or 0, known.writer_high)
        intake.complete(entry, language, findings, known.sentences if known else None)
    scale = _settle_scales(project, entries.values(), options, findings)

    # Reading and checking come first, because annotators' saves wait for this transaction.
    with transaction.atomic():
        if project is None:
            project = _create_project(slug, name, entries.values(), language, scale, options)
        else:
            project = _adjust_project(project, scale, options)
        _settle_labels(project, entries.values(), findings)
        log = log or Import.objects.create(
            project=project, file_names=[PurePath(source.name).name for source in sources]
        )
        summary = store(project, log, entries, findings)
        findings.stop_if_faulty()
        assignment.apply(project)
        if project.marks_opinions and not project.categories.exists():
            findings.notice("The project has no categories. Annotation starts once its lead adds them under Settings")
        summary.notices = findings.notices
        log.state, log.summary = Import.State.DONE, summary
        log.save()
        announce_change(project)
        transaction.set_rollback(options.dry_run)
    return summary


def _answers(entries: Collection[Entry]) -> Iterator[tuple[str, Answer]]:
    return (placed for entry in entries for placed in entry.answers.values())


def _settle_scales(
    project: Project | None, entries: Collection[Entry], options: ImportOptions, findings: Findings
) -> Scale:
    findings.stop_if_faulty()
    scale = options.scale or rating_scales.unstated_readers_scale(entries, project.scale if project else None, findings)
    rating_scales.check_readers_ratings(entries, scale, findings)
    rating_scales.settle_writers_scale(entries, options.writer_scale, scale, findings)
    findings.stop_if_faulty()
    return scale


def _create_project(
    slug: str, name: str, entries: Collection[Entry], language: str, scale: Scale, options: ImportOptions
) -> Project:
    rates = any(answer.rating is not None for _, answer in _answers(entries))
    marks = any(answer.opinions is not None for _, answer in _answers(entries))
    polarities = {name_key(o.polarity or "") for _, answer in _answers(entries) for o in answer.opinions or ()} - {""}
    project = projects.create_project(
        slug=slug,
        name=name,
        preset=BLANK,
        rates=rates or not marks,
        marks_opinions=marks or not rates,
        language=language,
        scale_low=scale.low,
        scale_high=scale.high,
        **({} if options.readers is None else {"readers_per_review": options.readers}),
    )
    if rates != marks:
        project.guidelines.update(text=RATING_GUIDELINES if rates else OPINION_GUIDELINES)
    if polarities and polarities.isdisjoint(default_polarities()):
        project.polarities = []  # The file has names of its own for them, which are added next.
    return project


def _adjust_project(seen: Project, scale: Scale, options: ImportOptions) -> Project:
    project = lock_project(seen.id)
    if project.scale != seen.scale:
        raise InvalidInputError("The project's scale was changed during the import. Import again.")
    if scale != project.scale or options.readers is not None:
        readers = project.readers_per_review if options.readers is None else options.readers
        project = projects.update_project(
            project, scale_low=scale.low, scale_high=scale.high, readers_per_review=readers
        )
    return project


def _settle_labels(project: Project, entries: Collection[Entry], findings: Findings) -> None:
    """Spell each category and polarity as the project does, and add those that it lacks."""
    categories = _Labels("category", list(project.categories.values_list("name", flat=True)))
    polarities = _Labels("polarity", project.polarities)
    for place, answer in _answers(entries):
        for index, opinion in enumerate(answer.opinions or ()):
            if answer.opinions and (
                opinion.category not in categories.exact or opinion.polarity not in polarities.exact
            ):
                with findings.at(place):
                    category, polarity = categories.spell(opinion.category), polarities.spell(opinion.polarity)
                    answer.opinions[index] = replace(opinion, category=category, polarity=polarity)
    findings.stop_if_faulty()
    if polarities.added:
        project.polarities = projects.update_project(
            project, polarities=project.polarities + polarities.added
        ).polarities
    if categories.added:
        add_categories(project, dict.fromkeys(sorted(categories.added), ""))
    for labels, plural in ((categories, "Categories"), (polarities, "Polarities")):
        if labels.added:
            more = f" and {len(labels.added) - 8} more" if len(labels.added) > 8 else ""
            findings.notice(f"{plural} added: {', '.join(sorted(labels.added)[:8])}{more}")


class _Labels:
    def __init__(self, field: str, known: list[str]) -> None:
        self.field = field
        self.exact: set[str | None] = {None, *known}
        self.added: list[str] = []
        self._by_key = {name_key(name): name for name in known}

    def spell(self, name: str | None) -> str | None:
        if name is None:
            return None
        key = name_key(name)
        if key not in self._by_key:
            self._by_key[key] = cleaned = clean_name(name, self.field)
            self.added.append(cleaned)
            self.exact.add(cleaned)
        return self._by_key[key]
