"""Whether more annotation will pay."""

from dataclasses import replace
from statistics import fmean
from typing import Any

from analytics.measures.statistic import Statistic
from models_ml.classifiers.learner import Learner
from models_ml.evaluation.splits import keys_of, thinned
from models_ml.evaluation.trials import Experiment
from models_ml.progress import SILENT, Progress

SHARES = (0.125, 0.25, 0.5, 1)
WORTHWHILE_GAIN = 0.02


def learning_curve(experiment: Experiment, learner: Learner, progress: Progress = SILENT) -> dict[str, Any]:
    features, keys = experiment.features(learner, progress.part(0, 0.2)), keys_of(experiment.cases)
    points, trials = [], []
    for share, part in progress.part(0.2, 1).each(SHARES):
        splits = thinned(experiment.splits, keys, share)
        # A split with nothing but ties to learn from would drop out, and the trials would no longer be paired.
        if all(any(experiment.cases[row].label is not None for row in split.training) for split in splits):
            trials.append(replace(experiment, splits=splits).run(learner, part, features))
            reviews = fmean(len({experiment.cases[row].example for row in split.training}) for split in splits)
            points.append({"reviews": round(reviews), "score": trials[-1].score()})
    gain = trials[-1].gain_over(trials[-2]) if len(trials) > 1 else Statistic(None, undefined="too few reviews")
    return {"points": points, "last_doubling": gain, "verdict": verdict(gain)}


def verdict(gain: Statistic) -> str:
    """From what the last doubling of the training reviews brought."""
    if gain.low is None or gain.high is None:
        return "unclear"
    return "rising" if gain.low > 0 else "flat" if gain.high < WORTHWHILE_GAIN else "unclear"
