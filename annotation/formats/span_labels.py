"""An opinion as the labelled spans of general annotation tools: a target, with its terms linked to it."""

from collections.abc import Container, Iterable, Iterator
from typing import Any

from annotation.formats.columns import META_PREFIX, meta_header
from annotation.formats.wording import range_text
from annotation.records import Opinion, ReviewRecord, Span

TERM = "term"
TARGET = "target"  # The label of one that has no category.
LINK = "describes"  # From a term to its target.


def packed_label(opinion: Opinion) -> str:
    return "-".join(filter(None, [opinion.category or TARGET, opinion.polarity]))


def targeted(opinions: Iterable[Opinion]) -> Iterator[tuple[Span, Opinion]]:
    return ((opinion.target, opinion) for opinion in opinions if opinion.target)


def review_labels(opinions: Iterable[Opinion]) -> list[str]:
    """These tools have no sentences, so an opinion without a span can only be a label of the whole review."""
    return [packed_label(opinion) for opinion in opinions if not opinion.target]


def carried_fields(record: ReviewRecord, taken: Container[str] = ()) -> dict[str, Any]:
    """What a tool keeps beside the text, and gives back in its own export. It uses the keys in `taken` itself."""
    fields: dict[str, Any] = {"id": record.id, "text": record.text, "language": record.language}
    if record.writer_scale:
        fields |= {"writer_rating": record.writer_rating, "writer_scale": range_text(record.writer_scale)}
    return fields | {
        META_PREFIX + key if key in taken else meta_header(key): value for key, value in record.meta.items()
    }
