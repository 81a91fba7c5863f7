"""Each annotator against the rest."""

from collections import defaultdict
from statistics import median

import numpy as np

from analytics.measures.alpha import coincidences, krippendorff_alpha
from analytics.measures.arrays import Floats, distinct_rows, ratio
from analytics.measures.kappa import cohen_kappa, quadratic_distances
from analytics.measures.statistic import Statistic, resample, statistic
from analytics.reporting.opinions import Aligned, target_f1
from analytics.reporting.rating_data import ONE_RATING, Ratings
from analytics.reporting.study import Report, Study


def profile_rows(study: Study, ratings: Ratings, aligned: Aligned) -> list[Report]:
    seconds: dict[str, list[float | None]] = defaultdict(list)
    for readings in study.used:
        for reading in readings:
            seconds[reading.annotator].append(reading.seconds)
    overlaps: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0, 1]))
    for pair, comparisons in aligned.by_pair.items():
        for name in pair:
            for index, comparison in comparisons.items():
                own = overlaps[name][index]
                own[0] += comparison.overlaps[0]
                own[1] += comparison.overlaps[1]
    everyone = _summed_coincidences(ratings.counts)

    rows = []
    for name, times in sorted(seconds.items()):
        timed = [time for time in times if time is not None]
        rows.append(
            {"annotators": [name], "n": len(times), "median_seconds": median(timed) if timed else None}
            | _rating_profile(ratings, name, everyone)
            | {"target_f1": target_f1(np.array(list(overlaps[name].values()), float).reshape(-1, 3), name)}
        )
    return rows


def _rating_profile(ratings: Ratings, name: str, everyone: Floats) -> Report:
    points, size = ratings.points, len(ratings.points)
    entries = ratings.raters == (ratings.names.index(name) if name in ratings.names else -1)
    own = np.eye(size)[ratings.values[entries].astype(int) - ratings.scale.low]
    others = ratings.counts[ratings.reviews[entries]] - own
    distinct, frequencies = distinct_rows(np.hstack([own, others])[others.any(axis=1)])
    # Their rating against each other reader's, each review weighing 1.
    tables = distinct[:, :size, None] * (distinct[:, size:] / distinct[:, size:].sum(axis=1, keepdims=True))[:, None, :]
    sums = resample(tables.reshape(-1, size * size), frequencies, name)
    n = int(frequencies.sum())
    bias = statistic(ratio(sums @ np.subtract.outer(points, points).ravel(), sums.sum(axis=1)), n, "")

    without = everyone - _summed_coincidences(own + others) + _summed_coincidences(others)
    left = int((ratings.counts.sum(axis=1) > 1).sum() - (others.sum(axis=1) == 1).sum())
    return {
        "distribution": own.sum(axis=0).astype(int).tolist(),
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


def _summed_coincidences(counts: Floats) -> Floats:
    distinct, frequencies = distinct_rows(counts)
    summed: Floats = np.tensordot(frequencies, coincidences(distinct), 1)
    return summed
