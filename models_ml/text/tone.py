"""A lexicon's reading of each token of a review."""

from dataclasses import dataclass

import numpy as np

from analytics.measures.arrays import Floats
from models_ml.text.documents import Document
from models_ml.text.lexicons import Lexicon
from models_ml.text.words import folded, is_pause

NEGATION_REACH = 3  # Tokens, within a clause.


@dataclass(frozen=True)
class Tone:
    negated: list[bool]
    intensified: list[bool]
    valences: Floats  # The lexicon's polarity, flipped where it is negated.


def tone_of(document: Document, lexicon: Lexicon) -> Tone:
    negators, intensifiers = set(lexicon.negators), set(lexicon.intensifiers)
    negated, intensified, valences = [], [], []
    for sentence in document.sentences:
        reach, follows_intensifier = 0, False
        for word, lemma in zip(map(folded, sentence.words), sentence.lemmas, strict=True):
            if is_pause(word):
                reach = 0
            negated.append(reach > 0)
            intensified.append(follows_intensifier)
            negates = word in negators or lemma in negators
            follows_intensifier = word in intensifiers
            polarity = lexicon.polarities.get(word) or lexicon.polarities.get(lemma, 0)
            valences.append(0 if negates or follows_intensifier else -polarity if reach > 0 else polarity)
            reach = NEGATION_REACH if negates else reach - 1
    return Tone(negated, intensified, np.array(valences, float))
