"""Multinomial naive Bayes on lemma frequencies, as in Maks and Vossen. Class 0 is negative and 1 positive."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from analytics.measures.arrays import Floats, Ints


@dataclass(frozen=True)
class LemmaCounts:
    """How often each document has each lemma. Counting learns nothing, so folds can share it."""

    lemmas: list[str]
    matrix: csr_matrix

    @classmethod
    def of(cls, documents: Sequence[list[str]]) -> "LemmaCounts":
        if not any(documents):
            return cls([], csr_matrix((len(documents), 0)))
        counter = CountVectorizer(analyzer=list)
        matrix = counter.fit_transform(documents)
        return cls(counter.get_feature_names_out().tolist(), matrix)

    def rows(self, chosen: Ints) -> "LemmaCounts":
        return LemmaCounts(self.lemmas, self.matrix[chosen])


@dataclass(frozen=True)
class NaiveBayes:
    """Log-odds of the positive class. Plain numbers, so that a model is stored as JSON and nothing is unpickled."""

    prior: float
    weights: dict[str, float]

    @classmethod
    def train(cls, counts: LemmaCounts, labels: Ints) -> "NaiveBayes":
        # A lemma that only held-out reviews have must not count in the smoothing.
        seen = np.flatnonzero(counts.matrix.getnnz(axis=0))
        fitted = MultinomialNB().fit(counts.matrix[:, seen], labels)
        negative, positive = fitted.feature_log_prob_
        weights = dict(zip([counts.lemmas[index] for index in seen], (positive - negative).tolist(), strict=True))
        return cls(float(np.diff(fitted.class_log_prior_)[0]), weights)

    def log_odds(self, counts: LemmaCounts) -> Floats:
        odds: Floats = counts.matrix @ np.array([self.weights.get(lemma, 0.0) for lemma in counts.lemmas]) + self.prior
        return odds

    def predict(self, counts: LemmaCounts) -> Ints:
        return (self.log_odds(counts) > 0).astype(int)
