"""Creating a project and changing its settings."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify

from annotation.errors import InvalidInputError, quoted
from annotation.languages import clean_language
from annotation.models import Category, Gold, Guidelines, PastReading, Project
from annotation.names import clean_name, name_key
from annotation.presets import Preset
from annotation.services.locks import announce_change, lock_project
from annotation.shortcuts import free_key, reserved_keys

MAX_CATEGORIES = 1000
MAX_POLARITIES = 12


def get_project(slug: str) -> Project:
    project = Project.objects.filter(slug=slug_of(slug)).first()
    if project is None:
        known = ", ".join(Project.objects.values_list("slug", flat=True)[:30]) or "none yet"
        raise InvalidInputError(f"There is no project {quoted(slug)}. Projects: {known}.")
    return project


def slug_of(name: str) -> str:
    slug = slugify(name, allow_unicode=True)[:70]
    if not slug:
        raise InvalidInputError(f"{quoted(name)} cannot name a project; use letters or digits.")
    return slug


def free_slug(name: str) -> str:
    stem = slug_of(name)
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())


@transaction.atomic
def create_project(*, slug: str, name: str, preset: Preset, **settings: Any) -> Project:
    project = Project(
        slug=slug, name=name, **({"rates": preset.rates, "marks_opinions": preset.marks_opinions} | settings)
    )
    _validate_and_save(project)
    add_categories(project, preset.categories)
    set_guidelines(project, preset.guidelines)
    return project


@transaction.atomic
def update_project(project: Project, **settings: Any) -> Project:
    project = lock_project(project.id)
    old_scale, old_polarities = project.scale, project.polarities
    for name, value in settings.items():
        setattr(project, name, value)
    if project.scale != old_scale and has_ratings(project):
        raise InvalidInputError("The scale cannot change under existing ratings.")
    _validate_and_save(project)
    if project.polarities != old_polarities:
        _free_reserved_keys(project)
    announce_change(project)
    return project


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


@transaction.atomic
def add_categories(project: Project, descriptions: Mapping[str, str]) -> None:
    added = [Category(name=name, description=description) for name, description in descriptions.items()]
    save_categories(project, [*project.categories.all(), *added])


@transaction.atomic
def save_categories(project: Project, categories: list[Category]) -> None:
    """Save changed and new categories. Each that lacks a key gets a free letter, while they last."""
    project = lock_project(project.id)
    untouched = project.categories.in_bulk()
    for category in categories:
        if category.id is not None and untouched.pop(category.id, None) is None:
            raise InvalidInputError("The categories were changed meanwhile. Load the page again.")
    categories = [*categories, *untouched.values()]
    if len(categories) > MAX_CATEGORIES:
        raise InvalidInputError(f"A project has at most {MAX_CATEGORIES} categories.")
    for category in categories:
        category.project, category.name = project, clean_name(category.name, "category")
        category.key = "" if category.retired else category.key.lower()
    _refuse_repeats((category.name for category in categories), "categories")
    _assign_keys(categories, reserved_keys(project.polarities))
    # Two categories may swap names or keys, and uniqueness is checked row by row.
    stored = [category for category in categories if category.id]
    Category.objects.bulk_update([Category(id=c.id, name=f"\t{c.id}", key="") for c in stored], ["name", "key"])
    Category.objects.bulk_update(stored, ["name", "description", "key", "retired"])
    Category.objects.bulk_create([category for category in categories if not category.id])
    announce_change(project)


def _assign_keys(categories: list[Category], taken: dict[str, str]) -> None:
    for category in categories:
        if category.key in taken:
            raise InvalidInputError(
                f"{quoted(category.name)} cannot have the key {category.key}: it is for {taken[category.key]}."
            )
        if category.key and not "a" <= category.key <= "z":
            raise InvalidInputError(f"The key of {quoted(category.name)} must be a letter from a to z.")
        if category.key:
            taken[category.key] = f"the category {category.name}"
    waiting = [category for category in categories if not category.key and not category.retired]
    # Initials go first, so that "service" is not left without its s.
    for category in waiting:
        if category.name[0].lower() == free_key(category.name, taken):
            category.key = category.name[0].lower()
            taken[category.key] = category.name
    for category in waiting:
        category.key = category.key or free_key(category.name, taken)
        taken[category.key] = category.name


def _free_reserved_keys(project: Project) -> None:
    project.categories.filter(key__in=reserved_keys(project.polarities)).update(key="")
    save_categories(project, [])


def _refuse_repeats(names: Iterable[str], plural: str) -> None:
    seen = set()
    for name in names:
        if name_key(name) in seen:
            raise InvalidInputError(f"Two {plural} are named {quoted(name)}.")
        seen.add(name_key(name))


def _validate_and_save(project: Project) -> None:
    project.language = clean_language(project.language)
    project.polarities = [clean_name(name, "polarity") for name in project.polarities]
    if not 0 < len(project.polarities) <= MAX_POLARITIES:
        found = ", ".join(quoted(name, 20) for name in project.polarities[: MAX_POLARITIES + 1])
        raise InvalidInputError(f"A project has from 1 to {MAX_POLARITIES} polarities. These are: {found or 'none'}.")
    _refuse_repeats(project.polarities, "polarities")
    try:
        project.full_clean()
    except ValidationError as error:
        raise InvalidInputError(" ".join(error.messages)) from None
    project.save()
