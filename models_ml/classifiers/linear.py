"""A trained linear model as plain arrays. Using one needs no scikit-learn, and storing one no pickle."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct
from scipy.sparse import csr_matrix, diags, hstack

from analytics.measures.arrays import Floats, Ints
from models_ml.features.table import Counts, FeatureTable


class Columns(Struct, tag=True, dict=True):
    """The columns of a block of counts that the training rows gave reason to keep."""

    block: str
    names: list[str]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {name: position for position, name in enumerate(self.names)}

    def counts(self, table: FeatureTable) -> csr_matrix:
        block = table.counts[self.block]
        used = np.unique(block.matrix.indices)
        found = np.array([self._positions.get(block.names[column], -1) for column in used.tolist()], int)
        known = found >= 0
        shape = len(block.names), len(self.names)
        return block.matrix @ csr_matrix((np.ones(known.sum(), "f4"), (used[known], found[known])), shape)

    def apply(self, table: FeatureTable) -> csr_matrix:
        return self.counts(table)


class ScaledColumns(Columns):
    """Each column times its scale, and then each row brought to one length."""

    scales: np.ndarray
    length: float

    def apply(self, table: FeatureTable) -> csr_matrix:
        scaled = self.counts(table) @ diags(self.scales)
        lengths = np.sqrt(np.asarray(scaled.power(2).sum(axis=1)).ravel())
        return diags(self.length / np.maximum(lengths, 1e-9)) @ scaled


class ZColumns(Columns):
    """For each class, the words whose Z score is over the threshold; and which class has most, and which fewest."""

    is_over: np.ndarray  # Words by classes.

    def apply(self, table: FeatureTable) -> csr_matrix:
        over = self.counts(table) @ self.is_over.astype("f4")
        one_hot = np.eye(over.shape[1], dtype="f4")
        return csr_matrix(np.hstack([over, one_hot[over.argmax(axis=1)], one_hot[over.argmin(axis=1)]]))


class Numbers(Struct, tag=True):
    block: str
    mean: np.ndarray
    scale: float

    def apply(self, table: FeatureTable) -> csr_matrix:
        return csr_matrix((table.numbers[self.block] - self.mean) * np.float32(self.scale))


Part = Columns | ScaledColumns | ZColumns | Numbers


class LinearModel(Struct, tag=True):
    parts: list[Part]
    classes: list[str]
    weights: np.ndarray  # Columns by outputs. A class's output is its log-odds, and any further output a number.
    intercepts: np.ndarray

    def outputs(self, table: FeatureTable) -> Floats:
        return np.asarray(design(self.parts, table) @ self.weights + self.intercepts, float)


def design(parts: Sequence[Part], table: FeatureTable) -> csr_matrix:
    return hstack([part.apply(table).tocsr() for part in parts], format="csr")


def names_at(block: Counts, columns: Ints) -> list[str]:
    return [block.names[column] for column in columns.tolist()]


def class_totals(matrix: csr_matrix, classes: Ints) -> Floats:
    """Classes by columns: each class's sum of its rows."""
    members = csr_matrix((np.ones(len(classes)), (classes, np.arange(len(classes)))))
    return np.asarray((members @ matrix).toarray())


def softmax(log_odds: Floats) -> Floats:
    odds = np.exp(log_odds - log_odds.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
