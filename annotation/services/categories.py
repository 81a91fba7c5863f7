"""Adding, renaming, retiring and merging categories. None of it rewrites or removes a reading."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext

from annotation.errors import InvalidInputError, quoted
from annotation.models import Category, Project
from annotation.names import clean_name, refuse_repeats
from annotation.prepared import prepared
from annotation.services import audit
from annotation.services.locks import announce_change, announce_edition, lock_project
from annotation.shortcuts import free_key, reserved_keys

MAX_CATEGORIES = 1000
_EDITED = ("name", "description", "key", "retired")


def are_missing(project: Project) -> bool:
    return project.marks_opinions and not _one_in_use(project)


@prepared
def _one_in_use(project: Project) -> QuerySet[Category, int]:
    return Category.objects.filter(project=project, retired=False).order_by().values_list("id", flat=True)[:1]


def add_categories(project: Project, descriptions: Mapping[str, str]) -> None:
    save_categories(project, [{"name": name, "description": text} for name, text in descriptions.items()])


@transaction.atomic
def save_categories(project: Project, changes: Iterable[Mapping[str, Any]]) -> None:
    """A change with an `id` edits that category, and one without adds one. Each gets a key while letters last."""
    project = lock_project(project.id)
    stored = {category.id: category for category in project.categories.all()}
    before = {category.id: _described(category) for category in stored.values()}
    added = []
    for change in changes:
        if change.get("id") is None:
            added.append(category := Category(project=project))
        elif change["id"] in stored and not stored[change["id"]].merged_into_id:
            category = stored[change["id"]]
        else:
            raise InvalidInputError(gettext("The categories were changed meanwhile. Load the page again."))
        old_name = category.name
        for field in _EDITED:
            setattr(category, field, change.get(field, getattr(category, field)))
        category.name = clean_name(category.name, "category")
        if old_name and old_name != category.name:
            category.former_names = [*category.former_names, (old_name, project.edition)]
    everything = [*stored.values(), *added]
    if len(everything) > MAX_CATEGORIES:
        raise InvalidInputError(gettext("A project has at most %(most)s categories.") % {"most": MAX_CATEGORIES})
    refuse_repeats((category.name for category in everything), "categories")
    _assign_keys(everything, reserved_keys(project.polarities))
    # Two categories may swap names or keys, and uniqueness is checked row by row.
    Category.objects.bulk_update([Category(id=pk, name=f"\t{pk}", key="") for pk in stored], ["name", "key"])
    Category.objects.bulk_update(stored.values(), [*_EDITED, "former_names"])
    Category.objects.bulk_create(added)
    _record(project, before, everything)
    announce_edition(project)
    announce_change(project)


@transaction.atomic
def merge(project: Project, category_id: int, into_id: int | None) -> None:
    """Show one category's opinions as another's. With no other, undo that."""
    lock_project(project.id)
    known = project.categories.in_bulk()
    into = known.get(into_id)
    if category_id not in known or (
        into_id is not None and (not into or into.merged_into_id or into_id == category_id)
    ):
        raise InvalidInputError(gettext("Choose two different categories of this project."))
    name = known[category_id].name
    was = known.get(known[category_id].merged_into_id)
    audit.record_changes(
        audit.Action.CATEGORIES_CHANGED,
        project,
        {f"{name}: merged into": was and was.name},
        {f"{name}: merged into": into and into.name},
    )
    project.categories.filter(id=category_id).update(merged_into=into, retired=into is not None, key="")
    save_categories(project, [])


def free_reserved_keys(project: Project) -> None:
    """After the polarities changed, give other keys to the categories that had theirs."""
    project.categories.filter(key__in=reserved_keys(project.polarities)).update(key="")
    save_categories(project, [])


def _described(category: Category) -> dict[str, Any]:
    return {field: getattr(category, field) for field in _EDITED}


def _record(project: Project, before: Mapping[int, Mapping[str, Any]], categories: list[Category]) -> None:
    old: dict[str, Any] = {}
    new: dict[str, Any] = {"added": [one.name for one in categories if one.id not in before] or None}
    for category in (one for one in categories if one.id in before):
        for field, value in _described(category).items():
            label = f"{category.name}: {field}"
            old[label], new[label] = before[category.id][field], value
    audit.record_changes(audit.Action.CATEGORIES_CHANGED, project, old, new)


def _assign_keys(categories: list[Category], taken: dict[str, str]) -> None:
    for category in categories:
        key = category.key = "" if category.retired else category.key.lower()
        if key in taken:
            raise InvalidInputError(
                gettext("%(name)s cannot have the key %(key)s: it is for %(use)s.")
                % {"name": quoted(category.name), "key": key, "use": taken[key]}
            )
        if key and not (len(key) == 1 and "a" <= key <= "z"):
            raise InvalidInputError(
                gettext("The key of %(name)s must be a letter from a to z.") % {"name": quoted(category.name)}
            )
        if key:
            taken[key] = f"the category {category.name}"
    # Initials are dealt first, so that "service" is not left without its s.
    for initials_only in (True, False):
        for category in categories:
            key = "" if category.key or category.retired else free_key(category.name, taken)
            if key and (key == category.name[0].lower() or not initials_only):
                category.key, taken[key] = key, category.name
