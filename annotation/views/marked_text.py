"""Opinions laid out for a template."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import Value

from annotation.formats.wording import target_text, term_texts
from annotation.models import Gold, Project, Reading, Review
from annotation.names import GOLD
from annotation.occurrences import occurrence
from annotation.records import Opinion, Span
from annotation.services.codebook import Codebook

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


@dataclass(frozen=True)
class Aligned:
    """A review with its counting readings and its gold laid against its sentences."""

    review: Review
    ratings: list[tuple[str, int]]
    # For each sentence: its pieces, and each distinct opinion with those who hold it.
    sentences: list[tuple[list[tuple[str, bool]], list[tuple[list[str], ShownOpinion]]]]
    of_whole_review: list[tuple[list[str], ShownOpinion]]


def side_by_side(project: Project, reviews: Sequence[Review]) -> list[Aligned]:
    codebook = Codebook(project)
    readings = Reading.shown.filter(review__in=reviews, counts=True).order_by("annotator")
    answers = [
        *readings.values_list("review", "annotator__username", "rating", "opinions"),
        *Gold.objects.filter(review__in=reviews).values_list("review", Value(GOLD), "rating", "opinions"),
    ]
    aligned = []
    for review in reviews:
        own = [answer[1:] for answer in answers if answer[0] == review.id]
        holders: dict[Opinion, list[str]] = {}
        for name, _, packed in own:
            for opinion in codebook.unpack(packed) or ():
                holders.setdefault(opinion, []).append(name)
        distinct = sorted(holders, key=lambda opinion: opinion.target or (len(review.text), 0))
        targets = [opinion.target for opinion in distinct if opinion.target]
        shown: dict[int | None, list[tuple[list[str], ShownOpinion]]] = defaultdict(list)
        for opinion, words in zip(distinct, show_opinions(review, distinct), strict=True):
            shown[opinion.sentence].append((holders[opinion], words))
        sentences = [(pieces(review.text, span, targets), shown[index]) for index, span in enumerate(review.sentences)]
        aligned.append(
            Aligned(review, [(name, rating) for name, rating, _ in own if rating is not None], sentences, shown[None])
        )
    return aligned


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
