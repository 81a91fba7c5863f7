"""Scoring naive Bayes on reviews that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from analytics.measures.arrays import Ints
from analytics.measures.statistic import Statistic, share
from annotation.errors import ReaderlyError
from models_ml.classifiers.naive_bayes import LemmaCounts, NaiveBayes
from models_ml.lemmas import lemmas

FOLDS = 10
MIN_PER_CLASS = 5
TELLING_WORDS = 8


class TooLittleDataError(ReaderlyError):
    pass


@dataclass(frozen=True)
class Example:
    text: str
    language: str
    label: int  # 0 negative, 1 positive.
    strong: bool = False


class Dataset:
    def __init__(self, examples: Sequence[Example]) -> None:
        documents = [lemmas(example.text, example.language) for example in examples]
        self.counts = LemmaCounts.of(documents)
        self.labels = np.array([example.label for example in examples], int)
        self.strong = np.array([example.strong for example in examples], bool)
        numbers: dict[str, int] = {}
        # Texts that differ only in case, spacing or punctuation are one group.
        self.groups = np.array([numbers.setdefault(" ".join(words), len(numbers)) for words in documents], int)

    def check_size(self) -> None:
        firsts = np.unique(self.groups, return_index=True)[1]
        negative, positive = np.bincount(self.labels[firsts], minlength=2)
        if min(negative, positive) < MIN_PER_CLASS:
            raise TooLittleDataError(
                f"Naive Bayes needs {MIN_PER_CLASS} different reviews that readers found negative and {MIN_PER_CLASS} "
                f"that they found positive. There are {negative} and {positive}."
            )

    def train(self) -> NaiveBayes:
        self.check_size()
        return NaiveBayes.train(self.counts, self.labels)


def assign_folds(labels: Ints, groups: Ints) -> Ints:
    """Each review's fold: seeded, stratified by class, and the same for every review of a group."""
    firsts = np.unique(groups, return_index=True)[1]
    shuffled = np.random.default_rng(0).permutation(len(firsts))
    dealt = shuffled[np.argsort(labels[firsts][shuffled], kind="stable")]
    fold_of_group = np.empty(len(firsts), int)
    fold_of_group[dealt] = np.arange(len(firsts)) % FOLDS
    return fold_of_group[groups]


def cross_validate(data: Dataset) -> dict[str, Any]:
    data.check_size()
    folds = assign_folds(data.labels, data.groups)
    predicted, majority = np.empty_like(data.labels), np.empty_like(data.labels)
    for fold in range(FOLDS):
        training, held_out = np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)
        model = NaiveBayes.train(data.counts.rows(training), data.labels[training])
        predicted[held_out] = model.predict(data.counts.rows(held_out))
        majority[held_out] = model.prior > 0
    return _scores(data, predicted, majority, f"{FOLDS}-fold cross-validation")


def train_and_test(training: Dataset, test: Dataset) -> dict[str, Any]:
    model = training.train()
    if not len(test.labels):
        raise TooLittleDataError("The test project has no reviews with a readers' rating.")
    majority = np.full_like(test.labels, model.prior > 0)
    return _scores(test, model.predict(test.counts), majority, "trained on one project, tested on another")


def telling_words(model: NaiveBayes) -> dict[str, list[str]]:
    ranked = sorted(model.weights, key=lambda lemma: (model.weights[lemma], lemma))
    return {"negative": ranked[:TELLING_WORDS], "positive": ranked[: -TELLING_WORDS - 1 : -1]}


def _scores(data: Dataset, predicted: Ints, majority: Ints, method: str) -> dict[str, Any]:
    right = predicted == data.labels
    rows = {
        "naive Bayes": _accuracy(right),
        "naive Bayes, strong reviews": _accuracy(right[data.strong]),
        "majority class": _accuracy(majority == data.labels),
    }
    return {
        "model": "nb",
        "method": method,
        "headline": rows["naive Bayes"],
        "rows": [{"name": name, "accuracy": accuracy} for name, accuracy in rows.items()],
    }


def _accuracy(right: Any) -> Statistic:
    return share(float(right.mean()), len(right)) if len(right) else Statistic(None, undefined="no such reviews")
