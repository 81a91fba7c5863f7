"""Writes a token on each line with BIO tags, for training sequence taggers."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import IO

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.span_labels import TERM, packed_label
from annotation.records import Opinion, ReviewRecord, Span

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"  # Kana and Han.
_BLANK = re.compile(r"[\s\x00-\x1f]+")


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    for record, opinions in corpus.marked():
        output.write("".join(_lines(record, opinions)).encode())


def taggable(opinions: Iterable[Opinion]) -> dict[Span, Opinion]:
    """A token has one tag, so of targets that overlap only the first and longest stays."""
    by_target = {opinion.target: opinion for opinion in reversed(list(opinions)) if opinion.target}
    return {target: by_target[target] for target in _apart(by_target)}


def _apart(spans: Iterable[Span]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or kept[-1][1] <= span[0]:
            kept.append(span)
    return kept


def _lines(record: ReviewRecord, opinions: list[Opinion]) -> Iterator[str]:
    targets = {span: _BLANK.sub("_", packed_label(opinion)) for span, opinion in taggable(opinions).items()}
    terms = dict.fromkeys(_apart(term for opinion in opinions for term in opinion.terms), TERM)
    edges = sorted({edge for span in chain(targets, terms) for edge in span})
    for index, sentence in enumerate(record.sentences or ()):
        if tokens := list(_tokens(record.text, sentence, edges)):
            yield f"# review = {_BLANK.sub(' ', record.id)}\n# sentence = {index}\n"
            for (start, end), term, target in zip(tokens, _tags(tokens, terms), _tags(tokens, targets), strict=True):
                yield f"{record.text[start:end]}\t{start}\t{end}\t{term}\t{target}\n"
            yield "\n"


def _tokens(text: str, sentence: Span, edges: Sequence[int]) -> Iterator[Span]:
    """A word is cut where a span begins or ends inside it, so that tags give the span back exactly."""
    inner = edges[bisect_right(edges, sentence[0]) : bisect_left(edges, sentence[1])]
    for start, end in pairwise([sentence[0], *inner, sentence[1]]):
        for match in _token_pattern().finditer(text, start, end):
            yield match.span()


def _tags(tokens: list[Span], labels: dict[Span, str]) -> list[str]:
    tags = ["O"] * len(tokens)
    for (start, end), label in labels.items():
        first = bisect_left(tokens, (start,))
        for index in range(first, bisect_left(tokens, (end,))):
            tags[index] = f"{'B' if index == first else 'I'}-{label}"
    return tags


@cache
def _token_pattern() -> re.Pattern[str]:
    # \w leaves out combining marks, and would cut a Hindi word or a decomposed é to pieces.
    marks = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c).startswith("M"))
    return re.compile(rf"[^\W{_UNSPACED}]+(?:[{marks}\u200c]+[^\W{_UNSPACED}]*)*|[^\s\x00-\x1f][{marks}]*")
