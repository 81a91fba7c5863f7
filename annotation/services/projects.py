"""Creating a project and changing its settings."""

from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext

from annotation.errors import ConflictError, InvalidInputError, quoted
from annotation.languages import clean_language
from annotation.models import Gold, Guidelines, PastReading, Project
from annotation.names import clean_name, refuse_repeats
from annotation.presets import Preset
from annotation.services import assignment, audit, categories, suggestions
from annotation.services.locks import announce_change, announce_edition, lock_project

MAX_POLARITIES = 12
LONGEST_SLUG = 70


def find_project(slug: str) -> Project | None:
    """None if the slug is free. A deleted project keeps its own, so that it can come back as it was."""
    project = Project.objects.filter(slug=slug).first()
    if project and project.deleted_at:
        message = gettext(
            "The project %(slug)s is deleted. An admin can restore it; until it is purged, its name is taken."
        )
        raise ConflictError(message % {"slug": quoted(slug)})
    return project


def get_project(slug: str) -> Project:
    project = find_project(slug_of(slug))
    if project is None:
        known = ", ".join(Project.objects.filter(deleted_at=None).values_list("slug", flat=True)[:30]) or "none yet"
        raise InvalidInputError(
            gettext("There is no project %(slug)s. Projects: %(known)s.") % {"slug": quoted(slug), "known": known}
        )
    return project


def slug_of(name: str, suffix: str = "") -> str:
    """Commands and imports take a name or a slug, so a slug must give itself again."""
    slug = slugify(name, allow_unicode=True)[: LONGEST_SLUG - len(suffix)].rstrip("-_")
    if not slug:
        raise InvalidInputError(
            gettext("%(name)s cannot name a project; use letters or digits.") % {"name": quoted(name)}
        )
    return slug + suffix


def free_slug(name: str) -> str:
    slugs = (slug_of(name, "" if number == 1 else f"-{number}") for number in count(1))
    return next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())


@transaction.atomic
def create_project(*, slug: str, name: str, preset: Preset, **settings: Any) -> Project:
    project = Project(
        slug=slug, name=name, **({"rates": preset.rates, "marks_opinions": preset.marks_opinions} | settings)
    )
    _validate_and_save(project)
    audit.record(audit.Action.PROJECT_CREATED, project)
    categories.add_categories(project, preset.categories)
    set_guidelines(project, preset.guidelines)
    return project


@transaction.atomic
def update_project(project: Project, **settings: Any) -> Project:
    project = lock_project(project.id)
    old_scale, old_polarities, old_order = project.scale, project.polarities, project.uncertain_first
    before = {name: getattr(project, name) for name in settings}
    for name, value in settings.items():
        setattr(project, name, value)
    if project.scale != old_scale and has_ratings(project):
        raise InvalidInputError(
            gettext("The scale cannot change under existing ratings. If they were imported, undo that first.")
        )
    _validate_and_save(project)
    after = {name: getattr(project, name) for name in settings}
    audit.record_changes(audit.Action.SETTINGS_CHANGED, project, before, after)
    if project.polarities != old_polarities:
        categories.free_reserved_keys(project)
    if project.uncertain_first != old_order:
        suggestions.forget(project)  # A worker makes them again, with priorities or without.
    assignment.apply(project)
    announce_edition(project)
    announce_change(project)
    return project


@transaction.atomic
def set_paused(project: Project, paused: bool) -> None:
    project = lock_project(project.id)
    audit.record_changes(audit.Action.SETTINGS_CHANGED, project, {"paused": project.paused}, {"paused": paused})
    Project.objects.filter(id=project.id).update(paused=paused)


def has_ratings(project: Project) -> bool:
    return any(
        answers.filter(rating__isnull=False).exists()
        for answers in (
            project.readings,
            Gold.objects.filter(review__project=project),
            PastReading.objects.filter(reading__project=project),
        )
    )


@transaction.atomic
def set_guidelines(project: Project, text: str) -> None:
    lock_project(project.id)
    text = text.replace("\r\n", "\n").strip()
    current = project.guidelines.order_by("version").last()
    if current is None or current.text != text:
        Guidelines.objects.create(project=project, text=text, version=current.version + 1 if current else 1)
        if current:
            audit.record(audit.Action.GUIDELINES_CHANGED, project, version=current.version + 1)
        announce_edition(project)


def _validate_and_save(project: Project) -> None:
    project.language = clean_language(project.language)
    project.polarities = [clean_name(name, "polarity") for name in project.polarities]
    if not 0 < len(project.polarities) <= MAX_POLARITIES:
        found = ", ".join(quoted(name, 20) for name in project.polarities[: MAX_POLARITIES + 1])
        raise InvalidInputError(
            gettext("A project has from 1 to %(most)s polarities. These are: %(found)s.")
            % {"most": MAX_POLARITIES, "found": found or "none"}
        )
    refuse_repeats(project.polarities, "polarities")
    try:
        project.full_clean()
    except ValidationError as error:
        raise InvalidInputError(" ".join(error.messages)) from None
    project.save()
