"""Each model's default configuration beside the published ones, on the same splits."""

from collections.abc import Iterator
from typing import Any

from analytics.measures.statistic import Statistic, share
from annotation.errors import ReaderlyError
from models_ml import catalogue
from models_ml.classifiers.crf import ALL_GROUPS, PublishedCrf
from models_ml.classifiers.lexicon import TIE, VoteFlip
from models_ml.classifiers.logistic import PUBLISHED_THRESHOLD, THRESHOLDS, ZScoreLogistic
from models_ml.classifiers.naive_bayes import NaiveBayes
from models_ml.evaluation.trials import NOTHING_TO_SCORE, Experiment, Trial
from models_ml.features.tokens import POS
from models_ml.progress import SILENT, Progress
from models_ml.questions import RatingClass
from models_ml.text.toolkit import Toolkit

Row = dict[str, Any]
DEFAULT = "default"
_ABLATION = (ALL_GROUPS[:1], ALL_GROUPS[:2], ALL_GROUPS[:4], ALL_GROUPS)


class NoLexiconError(ReaderlyError):
    pass


def evaluate(
    model: str, experiment: Experiment, toolkit: Toolkit, progress: Progress = SILENT, *, published: bool = True
) -> dict[str, Any]:
    """`model` is the experiment's question, or the lexicon on the rating question."""
    question = experiment.question
    if model == catalogue.LEXICON:
        rows = _lexicon_rows(experiment, toolkit)
    else:
        default = experiment.run(question.default(toolkit), progress.part(0, 0.3))
        rows = [row_of(DEFAULT, default)]
        if published and model in _PUBLISHED_ROWS:
            rows += _PUBLISHED_ROWS[model](experiment, toolkit, default, progress.part(0.3, 1))
    if question.measure == "accuracy":
        rows.append(row_of("majority class", experiment.majority()))
    return {
        "model": model,
        "method": experiment.method,
        "measure": question.measure,
        "headline": rows[0][question.measure],
        "human_agreement": experiment.human_agreement(),
        "rows": rows,
        "ties": sum(case.label is None for case in experiment.tested()),
    }


def row_of(name: str, trial: Trial, default: Trial | None = None, **more: Any) -> Row:
    row = {"name": name, trial.question.measure: trial.score(), **more}
    if trial.question.measure == "f1":
        row |= trial.precision_and_recall()
    return row | ({"against_default": trial.gain_over(default)} if default else {})


def strong_part(trial: Trial) -> Trial:
    question = trial.question
    assert isinstance(question, RatingClass)
    return trial.only(case.example for case, _ in trial.guesses if case.example.is_strong(question.source))


def lacking_lexicon(experiment: Experiment, toolkit: Toolkit) -> str:
    """Why the lexicon cannot be scored, if it cannot."""
    languages = {case.example.document.language for case in experiment.tested()}
    lacking = sorted(language for language in languages if not toolkit.lexicon(language).polarities)
    return f"no lexicon for {', '.join(lacking)}" if lacking else ""


def tie_share(trial: Trial) -> Statistic:
    ties = [guess.label == TIE for _, guess in trial.scored]
    return share(sum(ties) / len(ties), len(ties)) if ties else Statistic(None, undefined=NOTHING_TO_SCORE)


def _lexicon_rows(experiment: Experiment, toolkit: Toolkit) -> list[Row]:
    if reason := lacking_lexicon(experiment, toolkit):
        raise NoLexiconError(f"There is {reason}. A lead can upload one under Models, Training.")
    learner, tested = VoteFlip(toolkit), experiment.tested()
    guesses = learner.predict(None, learner.features([case.place for case in tested], SILENT))
    trial = Trial(experiment.question, list(zip(tested, guesses, strict=True)))
    parts = {"lexicon": trial, "lexicon, strong reviews": strong_part(trial)}
    return [row_of(name, part, tied=tie_share(part)) for name, part in parts.items()]


def _naive_bayes_rows(experiment: Experiment, toolkit: Toolkit, default: Trial, progress: Progress) -> Iterator[Row]:
    trial = experiment.run(NaiveBayes(toolkit), progress)
    yield row_of(f"{DEFAULT}, strong reviews", strong_part(default))
    yield row_of("naive Bayes", trial, default)
    yield row_of("naive Bayes, strong reviews", strong_part(trial))


def _ablation_rows(experiment: Experiment, toolkit: Toolkit, default: Trial, progress: Progress) -> Iterator[Row]:
    languages = {case.example.document.language for case in experiment.cases}
    untagged = languages - set(toolkit.taggers)
    reason = f"no POS tagger is installed for {', '.join(sorted(untagged))}"
    for groups, part in progress.each(_ABLATION):
        if untagged == languages and groups[-1] == POS:
            undefined = Statistic(None, undefined=reason)
            yield {"name": " + ".join(groups)} | dict.fromkeys(("f1", "precision", "recall"), undefined)
            continue
        name = " + ".join(group for group in groups if group != POS or untagged != languages)
        name += f" ({reason})" if untagged and POS in groups else ""
        yield row_of(name, experiment.run(PublishedCrf(toolkit, groups), part), default)


def _threshold_rows(experiment: Experiment, toolkit: Toolkit, default: Trial, progress: Progress) -> Iterator[Row]:
    features = experiment.features(ZScoreLogistic(toolkit))
    for threshold, part in progress.each([None, *THRESHOLDS]):
        name = "n-grams" if threshold is None else f"n-grams + Z over {threshold:g}"
        trial = experiment.run(ZScoreLogistic(toolkit, threshold), part, features)
        yield row_of(name + " (published)" * (threshold == PUBLISHED_THRESHOLD), trial, default, threshold=threshold)


_PUBLISHED_ROWS = {
    catalogue.RATING: _naive_bayes_rows,
    catalogue.TARGETS: _ablation_rows,
    catalogue.POLARITY: _threshold_rows,
}
