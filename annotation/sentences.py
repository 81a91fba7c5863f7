"""Splitting a review into sentences, as offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from sentencex import get_sentence_boundaries

from annotation.records import Span

# sentencex runs on over a single line break, but reviewers use one to end a list item.
_LINE_BREAK = re.compile(r"[\r\n]\s*(?=\S)")
# It also stops after an initial, as in the French "M. Dupont".
_INITIAL = re.compile(r"(?:^|\s)[A-HJ-Z]\. $")


def split_sentences(text: str, language: str, sections: Sequence[Span] = (), whole: Iterable[Span] = ()) -> list[Span]:
    """Sentences never cross the edge of a section, and never end inside a span in `whole`."""
    cuts = {0, len(text), *_cuts(text, language), *(edge for section in sections for edge in section)}
    for start, end in whole:
        cuts -= {cut for cut in cuts if start < cut < end and 0 < cut < len(text)}
    spans = (_trim(text, start, end) for start, end in pairwise(sorted(cuts)))
    return [span for span in spans if span[0] < span[1]]


def sentence_at(sentences: Sequence[Span], offset: int) -> int:
    """The last sentence that starts at or before the offset."""
    return max(bisect_right(sentences, offset, key=lambda span: span[0]) - 1, 0)


def _cuts(text: str, language: str) -> Iterator[int]:
    for boundary in get_sentence_boundaries(language.partition("-")[0], text):
        if not _INITIAL.search(boundary["text"][-4:]):
            yield boundary["end_index"]
    for line_break in _LINE_BREAK.finditer(text):
        if not text[line_break.end()].islower():
            yield line_break.end()


def _trim(text: str, start: int, end: int) -> Span:
    piece = text[start:end]
    return end - len(piece.lstrip()), start + len(piece.rstrip())
