"""Maks and Vossen's question: whose ratings do the lexicon and naive Bayes fit best, and whose teach best?"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from analytics.measures.statistic import Statistic, share
from annotation.names import WRITER, name_key
from models_ml.catalogue import CONSENSUS
from models_ml.classifiers.learner import Learner
from models_ml.classifiers.lexicon import VoteFlip
from models_ml.classifiers.naive_bayes import NaiveBayes
from models_ml.evaluation.configurations import Row, lacking_lexicon, strong_part, tie_share
from models_ml.evaluation.significance import chi_square, mcnemar
from models_ml.evaluation.trials import Experiment, Trial, f1_of, tallies_by_review
from models_ml.examples import Example
from models_ml.progress import SILENT, Progress
from models_ml.questions import TooLittleDataError, rating_question
from models_ml.text.documents import Place
from models_ml.text.toolkit import Toolkit

READERS_CROSSED = 5


def compare_sources(examples: Sequence[Example], toolkit: Toolkit, progress: Progress = SILENT) -> dict[str, Any]:
    sources = _Sources(examples, toolkit)
    readers = sorted(
        set(sources.rated) - {CONSENSUS, WRITER}, key=lambda name: (-len(sources.rated[name]), name_key(name))
    )
    rows, tests, too_few = [], [], []
    for source, _ in progress.part(0, 0.7).each([CONSENSUS, *readers]):
        if paired := sources.experiments(source, WRITER):
            own, writers = (sources.trials(experiment) for experiment in paired)
            if source == CONSENSUS:
                rows.append(_row(WRITER, paired[1], writers))
            rows.append(_row(source, paired[0], own))
            tests += _tests(source, own, writers)
        elif alone := sources.experiments(source):
            rows.append(_row(source, alone[0], sources.trials(alone[0])))
        else:
            too_few.append(source)
    own_scores = {row["source"]: row["nb"]["all"] for row in rows[: 2 + READERS_CROSSED]}
    crossings = [
        {"trained": trained, "tested": {t: own if t == trained else sources.crossing(trained, t) for t in own_scores}}
        for (trained, own), _ in progress.part(0.7, 1).each(list(own_scores.items()) if len(own_scores) > 1 else [])
    ]
    return {"rows": rows, "against_writer": tests, "crossed": crossings, "too_few": too_few}


class _Sources:
    def __init__(self, examples: Sequence[Example], toolkit: Toolkit) -> None:
        self.rated: dict[str, list[Example]] = defaultdict(list)
        read = [example for example in examples if example.ratings() and not example.was_suggested]
        for example in read:
            for source in (CONSENSUS, WRITER, *(reading.annotator for reading in example.readings)):
                if example.rating_class(source):
                    self.rated[source].append(example)
        self._toolkit, self._rows = toolkit, {example: row for row, example in enumerate(read)}
        self._learners: dict[str, Learner] = {
            "lexicon": VoteFlip(toolkit),
            "nb": _ClassesOnly(toolkit),
        }
        places = [Place(example.document.whole) for example in read]
        self._features = {name: learner.features(places, SILENT) for name, learner in self._learners.items()}

    def experiments(self, *sources: str) -> list[Experiment]:
        """One for each source, on the reviews that all of them class and on the same folds. Empty if those are few."""
        shared = [example for example in self.rated[sources[0]] if all(map(example.rating_class, sources[1:]))]
        try:
            each = [Experiment.cross_validating(rating_question(source), shared) for source in sources]
        except TooLittleDataError:
            return []
        return [replace(experiment, splits=each[0].splits) for experiment in each]

    def trials(self, experiment: Experiment) -> dict[str, Trial | str]:
        """The lexicon's is a reason, where there is none."""
        trials: dict[str, Trial | str] = {name: self._run(name, experiment) for name in self._learners}
        return trials | ({"lexicon": reason} if (reason := lacking_lexicon(experiment, self._toolkit)) else {})

    def crossing(self, trained: str, tested: str) -> Statistic:
        """Naive Bayes learns one source's labels, and is scored on another's."""
        # The same folds both ways round, and those of the first table where the writer is one of the two.
        first, second = sorted([trained, tested], key=lambda source: (source == WRITER, source))
        if not (pair := self.experiments(first, second)):
            return Statistic(None, undefined="too few shared reviews")
        teaching, judging = pair if first == trained else pair[::-1]
        guesses = [guess for _, guess in self._run("nb", teaching).guesses]
        return Trial(judging.question, list(zip(judging.cases, guesses, strict=True))).score()

    def _run(self, name: str, experiment: Experiment) -> Trial:
        rows = np.array([self._rows[case.example] for case in experiment.cases])
        return experiment.run(self._learners[name], features=self._features[name][rows])


class _ClassesOnly(NaiveBayes):
    def fit(self, features: Any, labels: Sequence[str]) -> Any:
        return super().fit(features, list(map(str, labels)))  # Without their ratings, which nothing here needs.


def _row(source: str, experiment: Experiment, trials: dict[str, Trial | str]) -> Row:
    strong = Counter(str(case.label) for case in experiment.cases if case.example.is_strong(source))
    commonest = share(max(strong.values()) / strong.total(), strong.total()) if strong else None
    row: Row = {"source": source, "n": len(experiment.cases), "strong_n": strong.total()}
    row |= {"majority": {"all": experiment.majority().score(), "strong": commonest}}
    row["readers"] = _agreement_with_readers(source, experiment)
    for name, trial in trials.items():
        if isinstance(trial, str):
            row[name] = dict.fromkeys(("all", "strong", "tied"), Statistic(None, undefined=trial))
        else:
            row[name] = {"all": trial.score(), "strong": strong_part(trial).score()}
            row[name] |= {"tied": tie_share(trial)} if name == "lexicon" else {}
    return row


def _agreement_with_readers(source: str, experiment: Experiment) -> Statistic:
    """How often another unaided reader gives the source's class. The consensus is made of them, so it has their own."""
    if source == CONSENSUS:
        return experiment.human_agreement()
    question = experiment.question
    others = (
        (case.example, said, case.label)
        for case in experiment.cases
        for reading in case.example.readings
        if reading.annotator != source and not reading.assisted and (said := question.said(case, reading))
    )
    tallies = tallies_by_review(question, others)
    return f1_of(tallies, len(tallies), "no other reader")


def _tests(source: str, own: dict[str, Trial | str], writers: dict[str, Trial | str]) -> list[Row]:
    rows = []
    for model in ("lexicon", "nb"):
        first, second = own[model], writers[model]
        if isinstance(first, str) or isinstance(second, str):
            continue
        strong = [case.example for case, _ in strong_part(first).guesses if case.example.is_strong(WRITER)]
        for reviews, (a, b) in {"all": (first, second), "strong": (first.only(strong), second.only(strong))}.items():
            rows.append(
                {"source": source, "model": model, "reviews": reviews, "own": a.score(), "writer": b.score()}
                | {"mcnemar": mcnemar(a.rights(), b.rights()), "chi_square": chi_square(a.rights(), b.rights())}
            )
    return rows
