"""The default classifiers: L2 logistic regression on blocks of features, with n-grams weighted as naive Bayes would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix
from scipy.special import expit
from threadpoolctl import threadpool_limits

from analytics.measures.arrays import Floats, Ints
from models_ml.classifiers.classes import Classifier
from models_ml.classifiers.learner import Guess, Learner
from models_ml.classifiers.linear import LinearModel, Numbers, Part, ScaledColumns, class_totals, design, names_at
from models_ml.classifiers.logistic import one_against_rest
from models_ml.features.places import feature_table
from models_ml.features.table import Counts, FeatureTable
from models_ml.progress import Progress
from models_ml.text.documents import Place

_FEWEST_ROWS = 2  # That a feature must be in.
_LEAST_LOG_RATIO = 0.2
_LIKELY_ENOUGH = 0.25  # A label of a set is worth naming below even odds, when the measure is F1.


@dataclass(frozen=True)
class Recipe:
    blocks: Mapping[str, float]  # Each with its weight. Those of an encoder count only where there is one.
    inverse_penalty: float


RATING = Recipe({"words": 1, "characters": 1, "lexicon": 0.3, "last vector": 1}, 2)
POLARITY = Recipe(
    {"words": 1, "characters": 1, "context words": 0.7, "category": 0.3, "lexicon": 0.3, "context lexicon": 0.3}
    | {"middle vector": 1, "last vector": 1, "context vector": 1},
    2,
)
CATEGORY = Recipe({"words": 1, "characters": 1, "target characters": 1, "target vector": 1, "last vector": 1}, 10)
UNTARGETED = Recipe({"words": 1, "lexicon": 0.3, "last vector": 1}, 10)


@dataclass
class _Blocks(Learner):
    recipe: Recipe

    def features(self, places: Sequence[Place], progress: Progress) -> FeatureTable:
        return feature_table(places, list(self.recipe.blocks), self.toolkit, progress)

    def parts(self, table: FeatureTable, classes: Ints | None = None) -> list[Part]:
        weights = self.recipe.blocks
        parts: list[Part] = [_scaled(name, block, weights[name], classes) for name, block in table.counts.items()]
        for name, numbers in table.numbers.items():
            spread = float(np.sqrt(numbers.var(axis=0).sum()))
            parts.append(Numbers(name, numbers.mean(axis=0), weights[name] / (spread if spread > 1e-6 else 1)))
        return parts


class WeightedLogistic(_Blocks, Classifier):
    def solve(self, matrix: csr_matrix, classes: Ints) -> tuple[Floats, Floats]:
        from sklearn.linear_model import LogisticRegression

        with threadpool_limits(1):  # On products this small, threads only wait for each other.
            fitted = LogisticRegression(C=self.recipe.inverse_penalty, max_iter=1000, tol=1e-3).fit(matrix, classes)
        return fitted.coef_, fitted.intercept_


class LabelSets(_Blocks):
    """Any number of labels for a place."""

    def fit(self, features: FeatureTable, labels: Sequence[frozenset[str]]) -> LinearModel:
        names, parts = sorted(frozenset().union(*labels)), self.parts(features)
        members = np.array([[name in each for name in names] for each in labels], bool)
        weights, intercepts = one_against_rest(
            design(parts, features), members, C=self.recipe.inverse_penalty, dual=True, tol=0.1
        )
        return LinearModel(parts, names, weights.T.astype("f4"), intercepts)

    def predict(self, model: LinearModel, features: FeatureTable) -> list[Guess]:
        return [
            Guess(
                frozenset(model.classes[index] for index in np.flatnonzero(chances > _LIKELY_ENOUGH)),
                float(np.maximum(chances, 1 - chances).min(initial=1)),
            )
            for chances in expit(model.outputs(features))
        ]


def _scaled(name: str, block: Counts, length: float, classes: Ints | None) -> ScaledColumns:
    rows_with = block.matrix.getnnz(axis=0)
    kept = np.flatnonzero(rows_with >= _FEWEST_ROWS)
    scales = np.log(block.matrix.shape[0] / (rows_with[kept] + 1)) + 1
    if classes is not None and len(kept):
        scales *= _log_ratios(class_totals(block.matrix, classes)[:, kept], np.bincount(classes)) + _LEAST_LOG_RATIO
    return ScaledColumns(name, names_at(block, kept), scales.astype("f4"), length)


def _log_ratios(totals: Floats, class_sizes: Ints) -> Floats:
    """How well each feature tells a class from the rest, as a mean over classes (after Wang and Manning, 2012)."""
    own, rest = (
        np.log((part + 1) / (part + 1).sum(axis=1, keepdims=True)) for part in (totals, totals.sum(0) - totals)
    )
    return np.asarray(np.average(np.abs(own - rest), axis=0, weights=class_sizes))
