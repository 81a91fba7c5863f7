"""Opinions laid out for a template."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from annotation.formats.wording import target_text, term_texts
from annotation.models import Review
from annotation.occurrences import occurrence
from annotation.records import Opinion, Span

_SHAPED_POLARITIES = ("positive", "negative", "neutral")


@dataclass(frozen=True)
class ShownOpinion:
    sentence: int | None
    target: str | None
    occurrence: int | None
    category: str | None
    polarity: str | None
    tone: str
    terms: list[str]


def show_opinions(review: Review, opinions: Sequence[Opinion] | None) -> list[ShownOpinion]:
    return [
        ShownOpinion(
            sentence=opinion.sentence,
            target=target_text(review.text, opinion),
            occurrence=(
                occurrence(review.text, review.sentences[opinion.sentence], opinion.target)
                if opinion.target and opinion.sentence is not None
                else None
            ),
            category=opinion.category,
            polarity=opinion.polarity,
            tone=tone if (tone := (opinion.polarity or "").lower()) in _SHAPED_POLARITIES else "other",
            terms=term_texts(review.text, opinion),
        )
        for opinion in opinions or ()
    ]


def pieces(text: str, sentence: Span, targets: Sequence[Span]) -> list[tuple[str, bool]]:
    """The sentence cut at every edge of a target, and whether each piece is in one."""
    start, end = sentence
    inside = [target for target in targets if start <= target[0] and target[1] <= end]
    edges = sorted({start, end, *(edge for target in inside for edge in target)})
    return [(text[a:b], any(first <= a and b <= last for first, last in inside)) for a, b in pairwise(edges)]
