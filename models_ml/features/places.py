"""The default features of a review, a sentence or an opinion."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from math import tanh

import numpy as np

from analytics.measures.arrays import Floats
from models_ml.features.ngrams import marked_lemmas, weighted_characters, weighted_words
from models_ml.features.table import Counts, FeatureTable, stacked
from models_ml.progress import Progress
from models_ml.text.documents import Passage, Place
from models_ml.text.toolkit import Toolkit
from models_ml.text.words import is_pause

# A word's weight fades with its distance from the target, and a pause or a contrast counts as distance.
_FADING = 8
_PAUSE, _CONTRAST = 3, 7
_CONTRASTS = frozenset(
    [
        "but",
        "however",
        "although",
        "though",
        "while",
        "except",
        "mais",
        "cependant",
        "sauf",
        "maar",
        "echter",
        "toch",
        "helaas",
    ]
)
_LEAST_WEIGHT = 0.3
# Other sentences' weight, for each sentence further away.
_CONTEXT_FADING = 0.7
_CONTEXT_REACH = 10


def feature_table(places: Sequence[Place], blocks: Sequence[str], toolkit: Toolkit, progress: Progress) -> FeatureTable:
    table = FeatureTable({})
    for name, part in progress.each(blocks):
        if name in _COUNTED:
            table.counts[name] = Counts.of(_COUNTED[name](place, toolkit) for place in _watched(places, part))
        elif name in _NUMBERS or toolkit.vectors:
            numbers_of = (_NUMBERS | _ENCODED)[name]
            table.numbers[name] = stacked(numbers_of(place, toolkit) for place in _watched(places, part))
    return table


def _watched(places: Sequence[Place], progress: Progress) -> Iterator[Place]:
    for index, place in enumerate(places):
        progress.report(index / len(places))
        yield place


def nearness(place: Place, fading: float = _FADING) -> Floats:
    target = place.passage.touched_by(place.target)
    if not target:
        return np.ones(len(place.passage))
    positions = np.cumsum([_length_of(word) for word in place.passage.folded])
    distances = np.maximum(positions[target[0]] - positions, positions - positions[target[-1]])
    return np.asarray(np.exp(-distances.clip(0) / fading))


@lru_cache(maxsize=100_000)
def _length_of(word: str) -> int:
    return _CONTRAST if word in _CONTRASTS else _PAUSE if is_pause(word) else 1


def _word_weights(place: Place) -> list[float]:
    return list((_LEAST_WEIGHT + (1 - _LEAST_WEIGHT) * nearness(place)).tolist())


def _around(passage: Passage) -> list[tuple[Passage, float]]:
    """The sentence and its neighbours, furthest first, with their weights."""
    if (index := passage.index) is None:
        return [(passage, 1)]
    near = passage.document.sentences[max(index - _CONTEXT_REACH, 0) : index + _CONTEXT_REACH + 1]
    weighted = [(other, _CONTEXT_FADING ** abs((other.index or 0) - index)) for other in near]
    return sorted(weighted, key=lambda pair: pair[1])


def _context_words(place: Place, toolkit: Toolkit) -> dict[str, float]:
    others = _around(place.passage)[:-1]
    return {lemma: weight for other, weight in others for lemma in marked_lemmas(other, toolkit)}


def _target_characters(place: Place, toolkit: Toolkit) -> dict[str, float]:
    words = [place.passage.folded[index] for index in place.passage.touched_by(place.target)]
    return weighted_characters(words, [1] * len(words))


def _summary(valences: Floats) -> list[float]:
    polar = valences[valences != 0].tolist()
    positive, negative = sum(value for value in polar if value > 0), -sum(value for value in polar if value < 0)
    return [tanh(positive), tanh(negative), tanh(2 * (positive - negative)), max(polar, key=abs, default=0)]


def _lexicon(place: Place, toolkit: Toolkit) -> list[float]:
    tone, tokens = toolkit.tone(place.passage.document), place.passage.tokens
    valences = tone.valences[tokens]
    return [*_summary(valences), *_summary(valences * nearness(place)), any(tone.negated[tokens])]


def _context_lexicon(place: Place, toolkit: Toolkit) -> list[float]:
    """The sentence before, the sentence after, and the mean of those around."""
    tone, index = toolkit.tone(place.passage.document), place.passage.index
    summaries = {
        other.index: [*_summary(tone.valences[other.tokens]), any(tone.negated[other.tokens])]
        for other, _ in _around(place.passage)
    }
    before, after = (summaries.get(-1 if index is None else index + step, [0] * 4)[:4] for step in (-1, 1))
    return [*before, *after, *np.mean(list(summaries.values()), axis=0)]


def _mean_vector(place: Place, toolkit: Toolkit, weights: Floats, tokens: slice, layer: str) -> Floats:
    assert toolkit.vectors
    vectors = toolkit.vectors(place.passage.document)[tokens, getattr(toolkit.vectors.encoder, layer)].astype("f4")
    return np.asarray(np.einsum("t,td->d", (weights / (weights.sum() or 1)).astype("f4"), vectors))


def _near_vector(layer: str, fading: float) -> Callable[[Place, Toolkit], Floats]:
    return lambda place, toolkit: _mean_vector(place, toolkit, nearness(place, fading), place.passage.tokens, layer)


def _context_vector(place: Place, toolkit: Toolkit) -> Floats:
    around = sorted(_around(place.passage), key=lambda pair: pair[0].span)
    weights = np.concatenate([np.full(len(other), weight / (len(other) or 1)) for other, weight in around])
    return _mean_vector(place, toolkit, weights, slice(around[0][0].tokens.start, around[-1][0].tokens.stop), "meaning")


_COUNTED: dict[str, Callable[[Place, Toolkit], dict[str, float]]] = {
    "words": lambda place, toolkit: weighted_words(place.passage, _word_weights(place), toolkit),
    "characters": lambda place, _: weighted_characters(place.passage.folded, _word_weights(place)),
    "context words": _context_words,
    "target characters": _target_characters,
    "category": lambda place, _: {f"={place.category}": 1} | ({} if place.target else {"no target": 1}),
}
_NUMBERS: dict[str, Callable[[Place, Toolkit], list[float] | Floats]] = {
    "lexicon": _lexicon,
    "context lexicon": _context_lexicon,
}
_ENCODED: dict[str, Callable[[Place, Toolkit], Floats]] = {
    "middle vector": _near_vector("middle", 5),
    "last vector": _near_vector("meaning", 5),
    "target vector": _near_vector("middle", 0.1),
    "context vector": _context_vector,
}
