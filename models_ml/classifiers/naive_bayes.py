"""Multinomial naive Bayes on lemma frequencies, as in Maks and Vossen."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from analytics.measures.arrays import Floats, Ints
from models_ml.classifiers.classes import Classifier
from models_ml.classifiers.linear import Columns, Part, names_at
from models_ml.features.table import Counts, FeatureTable
from models_ml.progress import Progress
from models_ml.text.documents import Place
from models_ml.text.words import is_word


class NaiveBayes(Classifier):
    def features(self, places: Sequence[Place], progress: Progress) -> FeatureTable:
        return FeatureTable({"lemmas": Counts.of(Counter(filter(is_word, place.passage.lemmas)) for place in places)})

    def parts(self, table: FeatureTable, classes: Ints) -> list[Part]:
        # A lemma that only held-out reviews have must not count in the smoothing.
        lemmas = table.counts["lemmas"]
        return [Columns("lemmas", names_at(lemmas, np.flatnonzero(lemmas.matrix.getnnz(axis=0))))]

    def solve(self, matrix: csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        from sklearn.naive_bayes import MultinomialNB

        fitted = MultinomialNB().fit(matrix, classes)
        return fitted.feature_log_prob_, fitted.class_log_prior_
