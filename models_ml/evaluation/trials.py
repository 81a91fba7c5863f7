"""Running a learner over splits, and scoring its guesses."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np

from analytics.measures.arrays import Floats, Ints, distinct_rows, ratio
from analytics.measures.statistic import Statistic, resample, share, statistic
from models_ml.classifiers.learner import Features, Guess, Label, Learner, Rated
from models_ml.evaluation.splits import Split, cross_validation, holding_out, keys_of
from models_ml.examples import Example
from models_ml.progress import SILENT, Progress
from models_ml.questions import Case, Question, RatingClass, TooLittleDataError

NOTHING_TO_SCORE = "nothing to score"
_FEATURES_SHARE = 0.2  # Of a run's time, roughly.


@dataclass(frozen=True)
class Experiment:
    question: Question
    cases: Sequence[Case]
    splits: Sequence[Split]
    method: str

    @classmethod
    def cross_validating(cls, question: Question, examples: Sequence[Example], *, learns: bool = True) -> "Experiment":
        """What learns nothing can be scored on any labels at all."""
        cases = question.cases(examples)
        if learns or not cases:
            question.check_size(cases)
        return cls(question, cases, cross_validation(cases, question.folds), f"{question.folds}-fold cross-validation")

    @classmethod
    def testing(cls, question: Question, training: Sequence[Example], test: Sequence[Example]) -> "Experiment":
        learned, tested = question.cases(training), question.cases(test)
        question.check_size(learned)
        if not any(case.label for case in tested):
            raise TooLittleDataError("The test project has no labels for this model.")
        splits = [Split(rows, len(learned) + others) for rows, others in holding_out(keys_of(learned), keys_of(tested))]
        return cls(question, learned + tested, splits, "trained on one project, tested on another")

    @cached_property
    def examples(self) -> list[Example]:
        return list(dict.fromkeys(case.example for case in self.cases))

    def features(self, learner: Learner, progress: Progress = SILENT) -> Features:
        return learner.features([case.place for case in self.cases], progress)

    def fit(self, learner: Learner, features: Features, rows: Iterable[int]) -> Any:
        labelled = [row for row in rows if self.cases[row].label is not None]
        return learner.fit(features[np.array(labelled, int)], [self.cases[row].label for row in labelled])

    def run(self, learner: Learner, progress: Progress = SILENT, features: Features | None = None) -> "Trial":
        if features is None:
            features = self.features(learner, progress.part(0, _FEATURES_SHARE))
            progress = progress.part(_FEATURES_SHARE, 1)
        guesses: dict[int, Guess] = {}
        for (training, test), _ in progress.each(self.splits):
            if any(self.cases[row].label is not None for row in training):
                model = self.fit(learner, features, training.tolist())
                guesses.update(zip(test.tolist(), learner.predict(model, features[test]), strict=True))
        return Trial(self.question, [(self.cases[row], guesses[row]) for row in sorted(guesses)])

    def majority(self) -> "Trial":
        """The commonest class of all that is learned from. Each fold's own would score below chance on even data."""
        learned = {row for split in self.splits for row in split.training.tolist()}
        counts = Counter(str(label) for row in learned if (label := self.cases[row].label) is not None)
        commonest = Guess(max(sorted(counts), key=counts.__getitem__, default=""))
        tested = sorted(row for split in self.splits for row in split.test.tolist())
        return Trial(self.question, [(self.cases[row], commonest) for row in tested])

    def tested(self) -> list[Case]:
        return [self.cases[row] for split in self.splits for row in split.test]

    def human_agreement(self) -> Statistic:
        """The same measure, with one unaided reader's answer scored against another's."""

        def pairs() -> Iterator[tuple[Example, Label, Label]]:
            for case in self.tested():
                unaided = (reading for reading in case.example.readings if not reading.assisted)
                said = [label for reading in unaided if (label := self.question.said(case, reading)) is not None]
                yield from ((case.example, *pair) for pair in combinations(said, 2))

        tallies = tallies_by_review(self.question, pairs())
        return f1_of(tallies, len(tallies), "no two readers share a case")


@dataclass(frozen=True)
class Trial:
    question: Question
    guesses: Sequence[tuple[Case, Guess]]

    @cached_property
    def scored(self) -> list[tuple[Case, Guess]]:
        return [
            (case, guess) for case, guess in self.guesses if case.label is not None and not case.example.was_suggested
        ]

    @cached_property
    def tallies(self) -> Floats:
        return tallies_by_review(self.question, ((c.example, guess.label, c.label) for c, guess in self.scored))

    def score(self) -> Statistic:
        """Accuracy is F1 where every case has one label and one guess. `n` counts the labels."""
        right, _, wanted = self.tallies.sum(axis=0).tolist()
        if isinstance(self.question, RatingClass) and wanted:
            return share(right / wanted, int(wanted))
        return f1_of(self.tallies, int(wanted), NOTHING_TO_SCORE)

    def precision_and_recall(self) -> dict[str, Statistic]:
        draws, totals = _draws(self.tallies), self.tallies.sum(axis=0)
        return {
            name: _figure(ratio(draws[:, 0], draws[:, column]), int(totals[column]), NOTHING_TO_SCORE)
            for name, column in (("precision", 1), ("recall", 2))
        }

    def rating_error(self) -> Statistic:
        """The mean distance of the estimated rating from the label's."""
        gaps = [
            (abs(guess.rating - case.label.rating), 1)
            for case, guess in self.scored
            if guess.rating is not None and isinstance(case.label, Rated)
        ]
        draws = _draws(np.array(gaps, float).reshape(-1, 2).round(2))
        return _figure(ratio(draws[:, 0], draws[:, 1]), len(gaps), NOTHING_TO_SCORE)

    def gain_over(self, other: "Trial") -> Statistic:
        """Paired: both are drawn on the same reviews."""
        draws = _draws(np.hstack([self.tallies, other.tallies]))
        return _figure(_f1(draws[:, :3]) - _f1(draws[:, 3:]), len(self.tallies), NOTHING_TO_SCORE)

    def only(self, examples: Iterable[Example]) -> "Trial":
        kept = set(examples)
        return replace(self, guesses=[(case, guess) for case, guess in self.guesses if case.example in kept])

    def rights(self) -> Ints:
        return np.array([guess.label == case.label for case, guess in self.scored], int)


def tallies_by_review(question: Question, outcomes: Iterable[tuple[Example, Any, Any]]) -> Floats:
    sums: dict[Example, list[int]] = {}
    for example, guess, label in outcomes:
        total = sums.setdefault(example, [0, 0, 0])
        for index, count in enumerate(question.tally(guess, label)):
            total[index] += count
    return np.array(list(sums.values()), float).reshape(-1, 3)


def f1_of(tallies: Floats, n: int, reason: str) -> Statistic:
    return _figure(_f1(_draws(tallies)), n, reason)


def _f1(sums: Floats) -> Floats:
    return ratio(2 * sums[:, 0], sums[:, 1] + sums[:, 2])


def _draws(tallies: Floats) -> Floats:
    return resample(*distinct_rows(tallies), "models")


def _figure(values: Floats, n: int, reason: str) -> Statistic:
    return statistic(values, n, reason) if n else Statistic(None, undefined=reason)
