"""A review as tokens, and the places in it that models are asked about."""

import hashlib
import struct
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import repeat
from operator import itemgetter

from annotation.records import ReviewRecord, Span
from annotation.sentences import split_sentences
from models_ml.text.words import base_language, folded, is_word, lemma_of, token_spans

_KEY = struct.Struct("<q")


class Document:
    def __init__(self, record: ReviewRecord) -> None:
        self.id, self.text, self.language = record.id, record.text, base_language(record.language)
        splits = record.sentences or split_sentences(
            self.text, record.language, [part.span for part in record.sections]
        )
        self.spans: list[Span] = []
        self.sentences: list[Passage] = []
        for index, span in enumerate(splits):
            first = len(self.spans)
            self.spans += token_spans(self.text, span)
            self.sentences.append(Passage(self, index, span, slice(first, len(self.spans))))
        self.words = [self.text[start:end] for start, end in self.spans]
        self.lemmas = list(map(lemma_of, self.words, repeat(self.language)))
        self.whole = Passage(self, None, (0, len(self.text)), slice(0, len(self.spans)))

    @cached_property
    def key(self) -> int:
        """The same for texts that differ only in case, spacing, punctuation or inflection."""
        words = " ".join(filter(is_word, self.lemmas)) or self.text
        return int.from_bytes(hashlib.blake2b(words.encode(), digest_size=6).digest())

    def passage(self, sentence: int | None) -> "Passage":
        return self.whole if sentence is None else self.sentences[sentence]


def pack_keys(documents: Iterable[Document]) -> bytes:
    """How a version records the texts that it learned from."""
    return b"".join(map(_KEY.pack, sorted({document.key for document in documents})))


def unpack_keys(packed: bytes | memoryview | None) -> set[int]:
    return {key for (key,) in _KEY.iter_unpack(packed or b"")}


@dataclass(eq=False, slots=True)
class Passage:
    """A sentence, or with no index the whole review."""

    document: Document = field(repr=False)
    index: int | None
    span: Span
    tokens: slice  # Of the document's.

    def __len__(self) -> int:
        return int(self.tokens.stop - self.tokens.start)

    @property
    def spans(self) -> list[Span]:
        return self.document.spans[self.tokens]

    @property
    def words(self) -> list[str]:
        return self.document.words[self.tokens]

    @property
    def folded(self) -> list[str]:
        return list(map(folded, self.words))

    @property
    def lemmas(self) -> list[str]:
        return self.document.lemmas[self.tokens]

    def touched_by(self, span: Span | None) -> range:
        """The tokens that the span covers, even in part."""
        if span is None:
            return range(0)
        spans = self.spans
        return range(bisect_right(spans, span[0], key=itemgetter(1)), bisect_left(spans, span[1], key=itemgetter(0)))


@dataclass(frozen=True, slots=True)
class Place:
    """What a model is asked about: a passage, or one opinion in it."""

    passage: Passage
    target: Span | None = None
    category: str | None = None
