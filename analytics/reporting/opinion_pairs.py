"""Two readings of one review, compared."""

from collections.abc import Sequence, Set
from typing import Any, NamedTuple

from analytics.alignment import Matches, by_target, match_opinions, match_spans
from analytics.measures.unitizing import units_of
from annotation.records import Opinion, Span

# Each F1, with what there was none of if it is undefined.
F1_MEASURES = {
    "target_f1": "target",
    "target_overlap_f1": "target",
    "term_f1": "polarity term",
    "term_overlap_f1": "polarity term",
    "targetless_f1": "opinion without a target",
    "labelled_f1": "opinion",
    "opinion_f1": "opinion",
}


class Marks:
    """One reading's opinions as sets. What is marked twice counts once."""

    __slots__ = (
        "by_target",
        "categories",
        "labelled",
        "polarities",
        "targetless",
        "terms",
        "units",
        "untargeted",
        "whole",
    )

    def __init__(self, opinions: Sequence[Opinion]) -> None:
        self.by_target = by_target(opinions)
        self.terms: set[Span] = {term for o in opinions for term in o.terms}
        self.categories = {(o.target, o.category) for o in opinions if o.target and o.category}
        self.polarities = {(o.target, o.polarity) for o in opinions if o.target and o.polarity}
        self.untargeted = [o for o in opinions if not o.target]
        self.targetless = {(o.sentence, o.category) for o in self.untargeted}
        self.labelled = {(o.target or o.sentence, o.category, o.polarity) for o in opinions}
        self.whole = {(o.target or o.sentence, o.category, o.polarity, frozenset(o.terms)) for o in opinions}
        self.units = units_of([(o.category, o.target) for o in opinions if o.target])


class Comparison(NamedTuple):
    # For each of F1_MEASURES in turn: what both marked, and what one marked plus what the other did.
    overlaps: tuple[int, ...]
    targets: list[tuple[Span, Span]]
    matches: Matches


def compare(a: Marks, b: Marks) -> Comparison:
    targets = match_spans(a.by_target, b.by_target)
    overlaps = (
        *exact_overlap(a.by_target.keys(), b.by_target.keys()),
        *(len(targets), len(a.by_target) + len(b.by_target)),
        *exact_overlap(a.terms, b.terms),
        *(len(match_spans(a.terms, b.terms)), len(a.terms) + len(b.terms)),
        *exact_overlap(a.targetless, b.targetless),
        *exact_overlap(a.labelled, b.labelled),
        *exact_overlap(a.whole, b.whole),
    )
    return Comparison(
        overlaps, targets, [m for x, y in targets for m in match_opinions(a.by_target[x], b.by_target[y])]
    )


def exact_overlap(first: Set[Any], second: Set[Any]) -> tuple[int, int]:
    return len(first & second), len(first) + len(second)
