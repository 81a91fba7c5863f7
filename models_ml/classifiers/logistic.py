"""The book-review paper's polarity model: L1 logistic regression on the sentence's n-grams and Z scores."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from analytics.measures.arrays import Floats, Ints, ratio
from models_ml.classifiers.classes import Classifier
from models_ml.classifiers.linear import Columns, Part, ZColumns, class_totals, names_at
from models_ml.features.ngrams import word_ngrams
from models_ml.features.table import Counts, FeatureTable
from models_ml.progress import Progress
from models_ml.text.documents import Place
from models_ml.text.words import is_word

PUBLISHED_THRESHOLD = -0.5
THRESHOLDS = [half / 2 for half in range(-4, 11)]
FEWEST_OCCURRENCES = 3


@dataclass
class ZScoreLogistic(Classifier):
    threshold: float | None = PUBLISHED_THRESHOLD  # None: n-grams alone.

    def features(self, places: Sequence[Place], progress: Progress) -> FeatureTable:
        contexts = [place.passage.folded for place in places]
        ngrams = Counts.of(Counter(word_ngrams(words, 3)) for words in contexts)
        return FeatureTable({"n-grams": ngrams, "words": Counts.of(Counter(filter(is_word, w)) for w in contexts)})

    def parts(self, table: FeatureTable, classes: Ints) -> list[Part]:
        ngrams, words = table.counts["n-grams"], table.counts["words"]
        common = np.flatnonzero(ngrams.matrix.sum(axis=0) >= FEWEST_OCCURRENCES)
        parts: list[Part] = [Columns("n-grams", names_at(ngrams, common))]
        if self.threshold is not None:
            seen = np.flatnonzero(words.matrix.getnnz(axis=0))
            scores = z_scores(class_totals(words.matrix[:, seen], classes))
            parts.append(ZColumns("words", names_at(words, seen), self.threshold < scores.T))
        return parts

    def solve(self, matrix: csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        members = np.eye(classes.max() + 1, dtype=bool)[classes]
        # LIBLINEAR fits each class against the rest, and two classes once.
        return one_against_rest(matrix, members[:, 1:] if members.shape[1] == 2 else members, l1_ratio=1, tol=0.001)


def z_scores(frequencies: Floats) -> Floats:
    """Classes by terms: how far a term's frequency in a class is from what its share of all tokens would give."""
    shares = frequencies.sum(axis=0) / (frequencies.sum() or 1)
    expected = frequencies.sum(axis=1, keepdims=True) * shares
    return ratio(frequencies - expected, np.sqrt(expected * (1 - shares)))


def one_against_rest(matrix: csr_matrix, members: np.ndarray, **options: float) -> tuple[Floats, Floats]:
    """A LIBLINEAR model for each column of `members`, which says whether a row is of that class."""
    from sklearn.linear_model import LogisticRegression

    matrix = matrix.astype(float).sorted_indices()
    weights, intercepts = np.zeros((members.shape[1], matrix.shape[1])), np.zeros(members.shape[1])
    for index, column in enumerate(members.T):
        if column.all() or not column.any() or not matrix.shape[1]:
            intercepts[index] = np.log((column.sum() + 0.5) / ((~column).sum() + 0.5))
        else:
            fitted = LogisticRegression(solver="liblinear", max_iter=1000, random_state=0, **options).fit(
                matrix, column
            )
            weights[index], intercepts[index] = fitted.coef_[0], fitted.intercept_[0]
    return weights, intercepts
