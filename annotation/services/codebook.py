"""Opinions as they are stored: compact arrays that name their category by id."""

from typing import Any

from django.db.models import QuerySet
from msgspec import UNSET, Struct

from annotation.models import Category, Project
from annotation.prepared import prepared
from annotation.records import Opinion, Span

Packed = list[list[Any]]


class PackedOpinion(Struct, array_like=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """One of those arrays, for checking those that come from elsewhere."""

    sentence: int | None
    target: Span | None
    category: int | None
    polarity: str | None
    terms: tuple[Span, ...]
    unplaced_target: str | None = None
    unplaced_terms: tuple[str, ...] | None = None

    def named(self, category: str | None) -> Opinion:
        return Opinion(self.sentence, self.target, category, self.polarity, self.terms, self.unplaced_target or UNSET)


class Codebook:
    def __init__(self, project: Project) -> None:
        rows = _categories(project)
        own_names = {pk: name for pk, name, *_ in rows}
        merges = {pk: merged_into for pk, _, _, merged_into, _ in rows if merged_into}
        self._names: dict[int | None, str | None] = {None: None}
        for pk in own_names:
            shown = pk
            while shown in merges:
                shown = merges[shown]
            self._names[pk] = own_names[shown]
        self._ids: dict[str | None, int | None] = {None: None} | {name: pk for pk, name in own_names.items()}
        self._former = sorted((edition, name, pk) for pk, *_, former_names in rows for name, edition in former_names)
        self.in_use = {name for _, name, retired, *_ in rows if not retired}

    def current_name(self, category: str | None, edition: int | None) -> str | None:
        """What a category is called now that had this name at this edition of the project, or failing that ever."""
        former = [(last_edition, pk) for last_edition, name, pk in self._former if name == category]
        meant: list[int | None] = [pk for last_edition, pk in former if edition is not None and last_edition >= edition]
        meant += [self._ids[category]] if category in self._ids else [pk for _, pk in reversed(former)]
        return self._names[meant[0]] if meant else category

    def pack(self, opinions: list[Opinion] | None) -> Packed | None:
        if opinions is None:
            return None
        packed = []
        for opinion in opinions:
            row: list[Any] = [
                opinion.sentence,
                opinion.target,
                self._ids[opinion.category],
                opinion.polarity,
                opinion.terms,
            ]
            if opinion.unplaced_target or opinion.unplaced_terms:
                row += [opinion.unplaced_target or None, opinion.unplaced_terms or None]
            packed.append(row)
        return packed

    def unpack(self, packed: Packed | None) -> list[Opinion] | None:
        if packed is None:
            return None
        return [
            Opinion(
                sentence,
                target and tuple(target),
                self._names[category],
                polarity,
                tuple(map(tuple, terms)),
                *((unplaced[0] or UNSET, tuple(unplaced[1] or ()) or UNSET) if unplaced else ()),
            )
            for sentence, target, category, polarity, terms, *unplaced in packed
        ]


@prepared
def _categories(project: Project) -> QuerySet[Category, Any]:
    return Category.objects.filter(project=project).values_list("id", "name", "retired", "merged_into", "former_names")
