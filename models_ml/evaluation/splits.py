"""Which cases are learned from, and which are then predicted. A text is never on both sides, even if repeated."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analytics.measures.arrays import Ints
from models_ml.classifiers.learner import Rated
from models_ml.questions import Case

# Of the training texts, at most one in so many is held out at a time.
_HELD_OUT_AT_ONCE = 5


class Split(NamedTuple):
    training: Ints
    test: Ints


def keys_of(cases: Sequence[Case]) -> Ints:
    return np.array([case.example.document.key for case in cases], np.int64)


def cross_validation(cases: Sequence[Case], folds: int) -> list[Split]:
    """Texts are dealt out in the order of their hashes, class by class, so import order changes nothing."""
    keys, groups = np.unique(keys_of(cases), return_inverse=True)
    strata = [""] * len(keys)
    for group, case in zip(groups.tolist(), cases, strict=True):
        stratum = case.label if isinstance(case.label, Rated) else "marked" if case.label else ""
        strata[group] = max(strata[group], stratum)
    fold_of_group = np.empty(len(keys), int)
    fold_of_group[np.argsort(strata, kind="stable")] = np.arange(len(keys)) % folds
    fold = fold_of_group[groups]
    return [Split(np.flatnonzero(fold != n), np.flatnonzero(fold == n)) for n in range(min(folds, len(keys)))]


def holding_out(training_keys: Ints, test_keys: Ints) -> list[Split]:
    """One split, unless many test texts are among the training ones. Each side is numbered by itself."""
    shared = np.intersect1d(training_keys, test_keys)
    rounds = max(-(-_HELD_OUT_AT_ONCE * len(shared) // len(np.unique(training_keys))), 1)
    splits = []
    for turn in range(rounds):
        held = shared[turn::rounds]
        tested = np.isin(test_keys, held) | (~np.isin(test_keys, shared) & (turn == 0))
        splits.append(Split(np.flatnonzero(~np.isin(training_keys, held)), np.flatnonzero(tested)))
    return splits


def thinned(splits: Sequence[Split], keys: Ints, share: float) -> list[Split]:
    """With a seeded share of each split's training texts. A smaller share is part of a larger one."""
    order = np.random.default_rng(0).permutation(np.unique(keys))
    thin = []
    for training, test in splits:
        texts = order[np.isin(order, keys[training])]
        thin.append(Split(training[np.isin(keys[training], texts[: max(round(share * len(texts)), 1)])], test))
    return thin
