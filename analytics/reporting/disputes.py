"""The order in which reviews are adjudicated."""

import numpy as np

from analytics.measures.arrays import Ints
from analytics.reporting.opinion_pairs import Comparisons
from analytics.reporting.study import Study


def worst_first(study: Study) -> Ints:
    """The reviews with several counting readings, assisted or not, by their disagreement.

    That is the mean over tasks of the ratings' distance, and of the share of opinions that others lack.
    """
    answers, scale = study.answers, study.facts.scale
    rated = Comparisons(study, answers.counts & ~np.isnan(answers.rating))
    gaps, pairs = rated.by_review(np.abs(answers.rating[rated.first] - answers.rating[rated.second])), rated.by_review()
    common, marked, compared = (
        Comparisons(study, answers.counts & answers.marked).overlaps_by_review(study.marks.labelled).T
    )
    parts = gaps / np.maximum(pairs, 1) / (scale.high - scale.low) + (marked - 2 * common) / np.maximum(marked, 1)
    disagreement = parts / np.maximum((pairs > 0) + compared, 1)
    reviews = study.shared(answers.counts)
    return reviews[np.argsort(-disagreement[reviews], kind="stable")]
