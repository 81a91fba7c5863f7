"""A lexicon's reading of each token of a review."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analytics.measures.arrays import Floats
from models_ml.text.documents import Document, Passage
from models_ml.text.lexicons import Lexicon
from models_ml.text.words import is_pause

NEGATION_REACH = 3  # Tokens, within a clause.


@dataclass(frozen=True)
class Tone:
    negated: list[bool]
    intensified: list[bool]
    valences: Floats  # The lexicon's polarity, flipped where it is negated. A phrase's is on its first token.


def tone_of(document: Document, lexicon: Lexicon) -> Tone:
    negators, intensifiers = set(lexicon.negators), set(lexicon.intensifiers)
    negated, intensified, valences = [], [], []
    for sentence in document.sentences:
        reach, follows_intensifier = 0, False
        for word, lemma, size in _units(sentence, lexicon):
            if is_pause(word):
                reach = 0
            negated += [reach > 0] * size
            intensified += [follows_intensifier] * size
            negates = word in negators or lemma in negators
            follows_intensifier = word in intensifiers
            polarity = lexicon.polarities.get(word) or lexicon.polarities.get(lemma, 0)
            valences += [0 if negates or follows_intensifier else -polarity if reach > 0 else polarity] + [0] * (
                size - 1
            )
            reach = NEGATION_REACH if negates else reach - 1
    return Tone(negated, intensified, np.array(valences, float))


def _units(sentence: Passage, lexicon: Lexicon) -> Iterator[tuple[str, str, int]]:
    """Each token with its lemma, or the longest of the lexicon's phrases that starts at it; and how many tokens."""
    words, lemmas, at = sentence.folded, sentence.lemmas, 0
    while at < len(words):
        unit = words[at], lemmas[at], 1
        for size in range(2, min(lexicon.longest_phrase, len(words) - at) + 1):
            for forms in (lemmas, words):
                if (phrase := " ".join(forms[at : at + size])) in lexicon.phrases:
                    unit = phrase, phrase, size
        yield unit
        at += unit[2]
