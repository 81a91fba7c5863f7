"""Finds words that a file names without offsets, or with wrong ones."""

import unicodedata
from collections.abc import Iterator

from annotation.occurrences import find_all, is_whole_words
from annotation.records import Span

_LOOKALIKES = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "œ": "oe", "æ": "ae", "_": None})


def candidates(text: str, within: Span, wanted: str, *, whole_words_only: bool = False) -> Iterator[list[Span]]:
    """Lists of places where the words may be, from the strictest way of matching to the loosest."""
    start, end = within
    piece = text[start:end]

    def absolute(spans: list[Span], *, whole: bool) -> list[Span]:
        return [(start + a, start + b) for a, b in spans if not whole or is_whole_words(piece, (a, b))]

    exact = find_all(piece, wanted)
    yield absolute(exact, whole=True)
    loose = _find_loosely(piece, wanted)
    yield absolute(loose, whole=True)
    if not whole_words_only:
        yield absolute(exact, whole=False)
        yield absolute(loose, whole=False)


def same_words(first: str, second: str) -> bool:
    return _fold(first)[0] == _fold(second)[0]


def _find_loosely(text: str, wanted: str) -> list[Span]:
    folded, origins = _fold(text)
    folded_wanted = _fold(wanted)[0]
    spans = []
    for start, end in find_all(folded, folded_wanted) if folded_wanted else ():
        stop = origins[end - 1] + 1
        while stop < len(text) and unicodedata.combining(text[stop]):
            stop += 1
        spans.append((origins[start], stop))
    return spans


def _fold(text: str) -> tuple[str, list[int]]:
    """The text without case, accents, spaces or token joins (un_peu), and where each character came from."""
    kept = [
        (part, index)
        for index, character in enumerate(text)
        for part in unicodedata.normalize("NFKD", character.casefold()).translate(_LOOKALIKES)
        if not part.isspace() and not unicodedata.combining(part)
    ]
    return "".join(part for part, _ in kept), [index for _, index in kept]
