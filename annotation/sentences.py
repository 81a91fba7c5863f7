"""Splitting a review into sentences, as offsets."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sentencex import get_sentence_boundaries

from annotation.errors import InvalidInputError
from annotation.records import Span

# sentencex runs on over a single line break, but reviewers use one to end a list item.
_LINE_BREAK = re.compile(r"[\r\n]\s*(?=\S)")
# It also stops after an initial, as in the French "M. Dupont".
_INITIAL = re.compile(r"\s?[A-HJ-Z]\. $")
# What a browser's text box does not give back as it was.
_UNTYPED = re.compile(r"[\s\x00-\x1f]+")


def split_sentences(text: str, language: str, sections: Sequence[Span] = (), whole: Iterable[Span] = ()) -> list[Span]:
    """Sentences never cross the edge of a section, and never end inside a span in `whole`."""
    cuts = {0, len(text), *_cuts(text, language), *(edge for section in sections for edge in section)}
    inner = sorted(cuts - {0, len(text)})
    for start, end in whole:
        cuts.difference_update(inner[bisect_right(inner, start) : bisect_left(inner, end)])
    return _between(text, cuts)


def as_lines(text: str, sentences: Sequence[Span]) -> str:
    """The text for a person to edit, a sentence on each line."""
    spans = _between(text, {0, len(text), *(edge for sentence in sentences for edge in sentence)})
    return "\n".join(_UNTYPED.sub(" ", text[start:end]) for start, end in spans)


def sentences_of_lines(text: str, lines: str, sections: Sequence[Span] = ()) -> list[Span]:
    """The inverse of as_lines. Only white space may differ from the text."""
    positions = [index for index, character in enumerate(text) if not _UNTYPED.match(character)]
    letters = _UNTYPED.sub("", text)
    cuts = {0, len(text), *(edge for section in sections for edge in section)}
    done = 0
    for number, line in enumerate(lines.splitlines(), 1):
        if typed := _UNTYPED.sub("", line):
            if not letters.startswith(typed, done):
                raise InvalidInputError(f"Line {number} differs from the review. Change only the line breaks.")
            if unicodedata.category(typed[0]).startswith("M") and done:
                raise InvalidInputError(f"Line {number} begins in the middle of a character.")
            cuts.add(positions[done] if done else 0)
            done += len(typed)
    if done < len(letters):
        raise InvalidInputError("The end of the review is missing. Change only the line breaks.")
    return _between(text, cuts)


def sentence_at(sentences: Sequence[Span], offset: int) -> int:
    """The last sentence that starts at or before the offset."""
    return max(bisect_right(sentences, offset, key=lambda span: span[0]) - 1, 0)


def _cuts(text: str, language: str) -> list[int]:
    boundaries = get_sentence_boundaries(language.partition("-")[0], text)
    cuts = [boundary["end_index"] for boundary in boundaries if not _INITIAL.match(boundary["text"][-4:])]
    if "\n" in text or "\r" in text:  # Many times quicker than the pattern is to find none.
        cuts += [found.end() for found in _LINE_BREAK.finditer(text) if not text[found.end()].islower()]
    return cuts


def _between(text: str, cuts: set[int]) -> list[Span]:
    spans = []
    for start, end in pairwise(sorted(cuts)):
        piece = text[start:end].lstrip()
        if piece:
            spans.append((end - len(piece), end - len(piece) + len(piece.rstrip())))
    return spans
