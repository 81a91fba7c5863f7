"""Each annotator against the rest."""

import numpy as np

from analytics.measures.alpha import coincidences, krippendorff_alpha
from analytics.measures.arrays import Floats, Ints, distinct, groups, ratio
from analytics.measures.kappa import cohen_kappa, quadratic_distances
from analytics.measures.statistic import Statistic, resample, statistic
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.opinions import target_f1
from analytics.reporting.rating_data import ONE_RATING, Ratings
from analytics.reporting.study import Report


def profile_rows(aligned: Aligned, ratings: Ratings) -> list[Report]:
    study, answers, each = aligned.study, aligned.study.answers, aligned.comparisons
    # For each answer: what it adds to its person's target F1, and whether another reader marked the review.
    overlaps = np.column_stack(
        [
            np.bincount(each.first, amounts, len(study.used)) + np.bincount(each.second, amounts, len(study.used))
            for amounts in (*aligned.overlaps[:2], None)
        ]
    )
    everyone, shared = _summed_coincidences(ratings), int((ratings.readers > 1).sum())
    rated = dict(zip(ratings.names, groups(ratings.raters, len(ratings.names)), strict=True))

    rows, used = [], np.flatnonzero(study.used)
    for name, positions in zip(study.names, groups(answers.rater[used], len(study.names)), strict=True):
        if len(own := used[positions]):
            timed = answers.seconds[own][~np.isnan(answers.seconds[own])]
            rows.append(
                {"annotators": [name], "n": len(own), "median_seconds": float(np.median(timed)) if len(timed) else None}
                | _rating_profile(ratings, name, rated.get(name, own[:0]), everyone, shared)
                | {"target_f1": target_f1(overlaps[own], name)}
            )
    return rows


def _rating_profile(ratings: Ratings, name: str, entries: Ints, everyone: Floats, shared: int) -> Report:
    points, size = ratings.points, len(ratings.points)
    given = ratings.values[entries].astype(int) - ratings.scale.low
    # Highest first, which is the order of the rows of `own` below.
    firsts, frequencies = distinct(-given, ratings.patterns[ratings.reviews[entries]])
    own, counts = np.eye(size)[given[firsts]], ratings.counts[ratings.reviews[entries[firsts]]]
    compared = counts.sum(axis=1) > 1
    own, counts, frequencies = own[compared], counts[compared], frequencies[compared]
    others = counts - own
    # Their rating against each other reader's, each review weighing 1.
    tables = own[:, :, None] * (others / others.sum(axis=1, keepdims=True))[:, None, :]
    sums = resample(tables.reshape(-1, size * size), frequencies, name)
    n = int(frequencies.sum())
    bias = statistic(ratio(sums @ np.subtract.outer(points, points).ravel(), sums.sum(axis=1)), n, "")

    without = everyone + np.tensordot(frequencies, coincidences(others) - coincidences(counts), 1)
    left = shared - int(frequencies[others.sum(axis=1) == 1].sum())
    return {
        "distribution": np.bincount(given, minlength=size).tolist(),
        "bias": bias,
        "tendency": _tendency(bias),
        "quadratic_kappa": statistic(
            cohen_kappa(sums.reshape(-1, size, size), quadratic_distances(points)), n, ONE_RATING
        ),
        "alpha_without": statistic(krippendorff_alpha(np.round(without, 9)[None], points, "ordinal"), left, ONE_RATING),
    }


def _tendency(bias: Statistic) -> str | None:
    if bias.low is None or bias.high is None:
        return None
    return "harsh" if bias.high < 0 else "lenient" if bias.low > 0 else "neither"


def _summed_coincidences(ratings: Ratings) -> Floats:
    counts, frequencies = ratings.shared_counts()
    summed: Floats = np.tensordot(frequencies, coincidences(counts), 1)
    return summed
