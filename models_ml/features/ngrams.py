"""Word and character n-grams."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from operator import itemgetter

from models_ml.text.documents import Passage
from models_ml.text.toolkit import Toolkit


def word_ngrams(words: Sequence[str], longest: int) -> Iterator[str]:
    shifted = [words[start:] for start in range(longest)]
    return chain.from_iterable(map(" ".join, zip(*shifted[:size], strict=False)) for size in range(1, longest + 1))


def marked_lemmas(passage: Passage, toolkit: Toolkit) -> list[str]:
    """With a tilde before each that is negated."""
    negated = toolkit.tone(passage.document).negated[passage.tokens]
    return ["~" + lemma if flipped else lemma for lemma, flipped in zip(passage.lemmas, negated, strict=True)]


def weighted_words(passage: Passage, weights: Sequence[float], toolkit: Toolkit) -> dict[str, float]:
    """Lemmas, negated lemmas and pairs of lemmas, each with the weight of its weightiest token."""
    lemmas = passage.lemmas
    pairs = zip(map(" ".join, pairwise(lemmas)), map(max, pairwise(weights)), strict=True)
    singles = zip(lemmas + marked_lemmas(passage, toolkit), [*weights, *weights], strict=True)
    return dict(sorted(chain(singles, pairs), key=itemgetter(1)))


def weighted_characters(words: Sequence[str], weights: Sequence[float]) -> dict[str, float]:
    """These tell apart words that the training data lacks, such as compounds and misspellings."""
    found: dict[str, float] = {}
    for weight, word in sorted(zip(weights, words, strict=True)):
        found.update(dict.fromkeys(_character_ngrams(word), weight))
    return found


@lru_cache(maxsize=100_000)
def _character_ngrams(word: str) -> list[str]:
    word = f" {word[:40]} "
    return [word[start : start + size] for size in (3, 4, 5) for start in range(len(word) - size + 1)]
