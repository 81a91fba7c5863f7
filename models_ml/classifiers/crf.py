"""Finding spans in a sentence with a CRF over IOB tags."""

import re
from abc import abstractmethod
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pycrfsuite
from msgspec import Struct

from analytics.measures.arrays import Floats, Ints
from annotation.records import Span
from models_ml.classifiers.learner import Guess, Learner
from models_ml.features import tokens
from models_ml.progress import Progress
from models_ml.text.documents import Passage, Place

TAGS = BEGIN, INSIDE, OUTSIDE = "BIO"
ALL_GROUPS = (tokens.WORD, tokens.POS, tokens.SHAPE, tokens.TYPE, tokens.AFFIXES)
# The best guess at F1 names a span below even odds. Both were chosen by cross-validation.
_LIKELY_ENOUGH, _LIKELY_ENOUGH_WITH_ENCODER = 0.3, 0.35


class CrfModel(Struct, tag=True):
    crfsuite: bytes
    network: dict[str, np.ndarray] | None = None


@dataclass(frozen=True)
class Sequences:
    sentences: list[Passage]
    items: list[pycrfsuite.ItemSequence]

    def __getitem__(self, rows: Ints) -> "Sequences":
        return Sequences([self.sentences[row] for row in rows], [self.items[row] for row in rows])


class _Crf(Learner):
    options: ClassVar[dict[str, float]]

    @abstractmethod
    def token_features(self, sentence: Passage, tags: list[str] | None) -> list[list[str]]: ...

    def features(self, places: Sequence[Place], progress: Progress) -> Sequences:
        sentences = [place.passage for place in places]
        tags = self.toolkit.tags(sentences, progress.part(0, 0.5))
        rows = progress.part(0.5, 1).each(list(zip(sentences, tags, strict=True)))
        return Sequences(sentences, [pycrfsuite.ItemSequence(self.token_features(*row)) for row, _ in rows])

    def fit(self, features: Sequences, labels: Sequence[frozenset[Span]]) -> CrfModel:
        from sklearn_crfsuite import CRF

        crf = CRF(algorithm="lbfgs", **self.options).fit(features.items, list(map(iob, features.sentences, labels)))
        try:
            return CrfModel(Path(crf.modelfile.name).read_bytes())
        finally:
            crf.modelfile.cleanup()


@dataclass
class PublishedCrf(_Crf):
    groups: Collection[str] = ALL_GROUPS
    options: ClassVar = {"max_iterations": 100}  # Otherwise CRFsuite's defaults, as the paper names none.

    def token_features(self, sentence: Passage, tags: list[str] | None) -> list[list[str]]:
        return tokens.published(sentence, tags, self.groups)

    def predict(self, model: CrfModel, features: Sequences) -> list[Guess]:
        guesses, tagger = [], _tagger(model)
        for sentence, items in zip(features.sentences, features.items, strict=True):
            best = tagger.tag(items)
            guesses.append(Guess(_offsets(sentence, _tagged_runs(best)), tagger.probability(best)))
        return guesses


class DefaultCrf(_Crf):
    """With an encoder, each token's chances are the mean of the CRF's and a network's."""

    options: ClassVar = {"c1": 0.1, "c2": 1, "max_iterations": 50}

    def token_features(self, sentence: Passage, tags: list[str] | None) -> list[list[str]]:
        return tokens.default(sentence, tags, self.toolkit)

    def fit(self, features: Sequences, labels: Sequence[frozenset[Span]]) -> CrfModel:
        model = super().fit(features, labels)
        if self.toolkit.vectors:
            from models_ml.classifiers import network

            tags = [list(map(TAGS.index, each)) for each in map(iob, features.sentences, labels)]
            model.network = network.fit(features.sentences, tags, len(TAGS), self.toolkit.vectors)
        return model

    def predict(self, model: CrfModel, features: Sequences) -> list[Guess]:
        tagger, threshold = _tagger(model), _LIKELY_ENOUGH
        chances = [_marginals(tagger, items) for items in features.items]
        if model.network and self.toolkit.vectors:
            from models_ml.classifiers import network

            others = network.chances(model.network, features.sentences, self.toolkit.vectors)
            chances = [(own + other) / 2 for own, other in zip(chances, others, strict=True)]
            threshold = _LIKELY_ENOUGH_WITH_ENCODER
        return [
            Guess(_offsets(sentence, likely_runs(each, threshold)), float(each.max(axis=1).min()))
            for sentence, each in zip(features.sentences, chances, strict=True)
        ]


def iob(sentence: Passage, spans: Collection[Span]) -> list[str]:
    """IOB cannot nest, so of overlapping spans the longest is taught."""
    tags = [OUTSIDE] * len(sentence)
    for span in sorted(spans, key=lambda span: (span[0] - span[1], span)):
        touched = sentence.touched_by(span)
        if touched and all(tags[index] == OUTSIDE for index in touched):
            tags[touched.start : touched.stop] = BEGIN + INSIDE * (len(touched) - 1)
    return tags


def likely_runs(chances: Floats, threshold: float) -> list[range]:
    """The runs of tokens that are likely enough to be exactly a span, the likeliest first, without overlap."""
    begins, continues = chances[:, 0].tolist(), [*chances[:, 1].tolist(), 0]
    candidates = []
    for start, reaches in enumerate(begins):
        stop = start + 1
        while reaches >= threshold:
            goes_on = min(reaches, continues[stop])
            candidates.append((reaches - goes_on, start, stop))
            reaches, stop = goes_on, stop + 1
    runs: list[range] = []
    for chance, start, stop in sorted(candidates, reverse=True):
        if chance >= threshold and all(stop <= run.start or start >= run.stop for run in runs):
            runs.append(range(start, stop))
    return runs


def _tagged_runs(tags: list[str]) -> list[range]:
    return [range(*match.span()) for match in re.finditer(f"[{BEGIN}{INSIDE}]{INSIDE}*", "".join(tags))]


def _offsets(sentence: Passage, runs: list[range]) -> frozenset[Span]:
    spans = sentence.spans
    return frozenset((spans[run[0]][0], spans[run[-1]][1]) for run in runs)


def _tagger(model: CrfModel) -> Any:
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(model.crfsuite)  # It reads the model's own bytes, and copies nothing.
    return tagger


def _marginals(tagger: Any, items: pycrfsuite.ItemSequence) -> Floats:
    tagger.set(items)
    chances = np.zeros((len(items), len(TAGS)))
    for tag in tagger.labels():
        chances[:, TAGS.index(tag)] = [tagger.marginal(tag, position) for position in range(len(items))]
    return chances
