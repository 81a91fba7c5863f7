"""Choosing one class with a linear model, and a rating within it."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix

from analytics.measures.arrays import Floats, Ints
from models_ml.classifiers.learner import Guess, Learner, Rated
from models_ml.classifiers.linear import LinearModel, Part, design, softmax
from models_ml.features.table import FeatureTable


class Classifier(Learner):
    @abstractmethod
    def parts(self, table: FeatureTable, classes: Ints) -> list[Part]: ...

    @abstractmethod
    def solve(self, matrix: csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        """Weights (a row for each class, or one row for the second of two) and intercepts."""

    def fit(self, features: FeatureTable, labels: Sequence[str]) -> LinearModel:
        names = sorted(set(map(str, labels)))
        classes = np.array([names.index(label) for label in labels])
        parts = self.parts(features, classes)
        matrix = design(parts, features)
        if len(names) > 1 and matrix.shape[1]:
            weights, intercepts = self.solve(matrix, classes)
        else:
            weights, intercepts = np.zeros((len(names), matrix.shape[1])), np.log(np.bincount(classes))
        if len(weights) < len(names):
            weights, intercepts = np.vstack([0 * weights, weights]), np.append(0, intercepts)
        if ratings := [label.rating for label in labels if isinstance(label, Rated)]:
            slopes, intercept = _regression(matrix, ratings)
            weights, intercepts = np.vstack([weights, slopes]), np.append(intercepts, intercept)
        return LinearModel(parts, names, weights.T.astype("f4"), intercepts)

    def predict(self, model: LinearModel, features: FeatureTable) -> list[Guess]:
        outputs, count = model.outputs(features), len(model.classes)
        chances = softmax(outputs[:, :count])
        ratings = outputs[:, count].tolist() if outputs.shape[1] > count else [None] * len(outputs)
        names = [model.classes[best] for best in chances.argmax(axis=1)]
        return list(map(Guess, names, chances.max(axis=1).tolist(), ratings))


def _regression(matrix: csr_matrix, ratings: list[float]) -> tuple[Floats, float]:
    from sklearn.linear_model import Ridge

    if not matrix.shape[1]:
        return np.zeros(0), float(np.mean(ratings))
    # In step with the rows' length, which differs between recipes.
    strength = float(matrix.power(2).sum()) / len(ratings)
    fitted = Ridge(alpha=strength or 1, solver="lsqr", tol=1e-3).fit(matrix, ratings)
    return fitted.coef_, float(fitted.intercept_)
