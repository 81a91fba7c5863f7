"""A CRF's features for each token of a sentence: the book-review paper's, and the default ones."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from functools import lru_cache

from models_ml.text.documents import Passage
from models_ml.text.toolkit import Toolkit

WORD, POS, SHAPE, TYPE, AFFIXES = "word", "POS", "shape", "type", "affixes"
_MARGIN = 3
_FAR = 6


def published(sentence: Passage, tags: list[str] | None, groups: Collection[str]) -> list[list[str]]:
    words = sentence.words
    columns = {WORD: words, POS: tags, SHAPE: list(map(shape_of, words)), TYPE: list(map(type_of, words))}
    padded = {name: _padded(values) for name, values in columns.items() if values and name in groups}
    affixes = [[], [], [], *map(_affixes, words), [], [], []] if AFFIXES in groups else None
    rows = []
    for at in range(_MARGIN, _MARGIN + len(words)):
        row = ["bias"]
        for name, values in padded.items():
            row += [f"{step}{name}={values[at + step]}" for step in range(-2, 4)]
            row += [f"{step}{name}2={values[at + step]} {values[at + step + 1]}" for step in range(-2, 2)]
            if name in (WORD, POS):
                row.append(f"{name}3={' '.join(values[at - 1 : at + 2])}")
        if affixes:
            row += [f"{step}{affix}" for step in range(-2, 4) for affix in affixes[at + step]]
        rows.append(row)
    return rows


def default(sentence: Passage, tags: list[str] | None, toolkit: Toolkit) -> list[list[str]]:
    size, words, lemmas = len(sentence), _padded(sentence.folded), _padded(sentence.lemmas)
    shapes = _padded(list(map(_short_shape, sentence.words)))
    is_polar = (toolkit.tone(sentence.document).valences[sentence.tokens] != 0).tolist()
    polar = [index for index in range(size) if is_polar[index]]
    marks = _padded(["+" if flag else "." for flag in is_polar])
    padded_tags = tags and _padded(tags)
    of_sentence = [
        "bias",
        f"polar={min(len(polar), 2)}",
        f"size={min(size // 5, 5)}",
        f"nth={min(sentence.index or 0, 2)}",
    ]
    seen: set[str] = set()
    rows = []
    for index in range(size):
        at = index + _MARGIN
        lemma, before, after = lemmas[at], bisect_left(polar, index), bisect_right(polar, index)
        row = [
            *of_sentence,
            *_spelling(words[at]),
            *(f"{step}l={lemmas[at + step]}" for step in range(-2, 3)),
            *(f"{step}p={marks[at + step]}" for step in range(-2, 3)),
            *(f"{step}s={shapes[at + step]}" for step in range(-1, 2)),
            *(f"{step}e{length}={words[at + step][-length:]}" for step in (-1, 1) for length in (2, 3)),
            f"<l={lemmas[at - 1]} {lemma}",
            f">l={lemma} {lemmas[at + 1]}",
            f"s3={' '.join(shapes[at - 1 : at + 2])}",
            f"<polar={min(index - polar[before - 1], _FAR) if before else ''}",
            f">polar={min(polar[after] - index, _FAR) if after < len(polar) else ''}",
            f"at={min(index, 3)}",
            f"again={lemma in seen}",
        ]
        if padded_tags:
            row += [f"{step}t={padded_tags[at + step]}" for step in range(-2, 3)]
            row += [f"{step}t2={padded_tags[at + step]} {padded_tags[at + step + 1]}" for step in (-1, 0)]
        seen.add(lemma)
        rows.append(row)
    return rows


@lru_cache(maxsize=100_000)
def shape_of(word: str) -> str:
    return "".join(map(_character_shape, word))


def type_of(word: str) -> str:
    if word.isalpha():
        return (
            "upper" if word.isupper() else "title" if word.istitle() else "lower" if word == word.lower() else "mixed"
        )
    return "digits" if word.isdigit() else "combination" if any(map(str.isalnum, word)) else "symbol"


def _character_shape(character: str) -> str:
    if character.isalpha():
        return "A" if character.isupper() else "a"
    return "0" if character.isdigit() else "." if unicodedata.category(character).startswith("P") else "$"


@lru_cache(maxsize=100_000)
def _short_shape(word: str) -> str:
    return re.sub(r"(.)\1+", r"\1", shape_of(word)) if word[0].isalnum() else word[0]


@lru_cache(maxsize=100_000)
def _affixes(word: str, lengths: Sequence[int] = (1, 2, 3, 4)) -> list[str]:
    fitting = [length for length in lengths if length <= len(word)]
    return [f"prefix={word[:length]}" for length in fitting] + [f"suffix={word[-length:]}" for length in fitting]


@lru_cache(maxsize=100_000)
def _spelling(word: str) -> list[str]:
    return [f"w={word}", f"length={min(len(word), 12) // 2}", *_affixes(word, (2, 3, 4, 5, 6))]


def _padded(values: list[str]) -> list[str]:
    return ["<s>"] * _MARGIN + values + ["</s>"] * _MARGIN
