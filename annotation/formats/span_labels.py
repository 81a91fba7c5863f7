"""An opinion as the labelled spans of general annotation tools: a target, with its terms linked to it."""

from collections.abc import Iterable, Iterator

from annotation.records import Opinion, Span

TERM = "term"
TARGET = "target"  # The label of one that has no category.
LINK = "describes"  # From a term to its target.


def packed_label(opinion: Opinion) -> str:
    return "-".join(filter(None, [opinion.category or TARGET, opinion.polarity]))


def targeted(opinions: Iterable[Opinion]) -> Iterator[tuple[Span, Opinion]]:
    return ((opinion.target, opinion) for opinion in opinions if opinion.target)
