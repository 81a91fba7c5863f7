"""Agreement on ratings, pair by pair and pooled over the readers."""

import re
from collections.abc import Callable

import numpy as np

from analytics.measures.alpha import LEVELS, Level, coincidences, krippendorff_alpha
from analytics.measures.arrays import Floats, Ints, distinct_rows
from analytics.measures.icc import one_way_icc, one_way_terms, two_way_icc, two_way_terms
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.measures.statistic import Statistic, resample, resample_table, share, statistic
from analytics.measures.tables import pair_shares
from analytics.reporting.rating_data import NO_VARIANCE, ONE_RATING, Ratings, TableMeasures, why_undefined
from analytics.reporting.selections import Selections
from analytics.reporting.study import Report, nested
from analytics.reporting.writer import writer_details, writer_vs_readers


def ratings_report(ratings: Ratings) -> Report:
    return {
        "pairs": pair_reports(ratings),
        "alpha": readers_alpha(ratings.counts, ratings.points, LEVELS),
        "pooled": _pooled(ratings),
        "writer_vs_readers": writer_vs_readers(ratings),
    }


def ratings_in_full(ratings: Ratings, selections: Selections) -> Report:
    """The whole report's `ratings`."""
    report = ratings_report(ratings) | _distributions(ratings, selections)
    report["writer_vs_readers"] |= writer_details(ratings, report["pairs"], selections)
    return report


def readers_alpha(counts: Floats, points: Floats, levels: tuple[Level, ...] = ("ordinal",)) -> dict[str, Statistic]:
    tables, n = _resampled_tables(counts, coincidences)
    return {level: statistic(krippendorff_alpha(tables, points, level), n, ONE_RATING) for level in levels}


def pair_reports(ratings: Ratings) -> list[Report]:
    first, second = _same_review(ratings.reviews)
    team = len(ratings.names)
    pair_ids = ratings.raters[first] * team + ratings.raters[second]
    columns = ratings.values[second].astype(int) - ratings.scale.low
    reports = []
    # A pair with the writer has rows of its own: the values that the writers gave on its reviews.
    for pair_id in np.unique(pair_ids[pair_ids < team]):
        own = pair_ids == pair_id
        values, rows = np.unique(ratings.values[first[own]], return_inverse=True)
        reports += _tabulated(ratings, TableMeasures(ratings, values), pair_ids[own], rows, columns[own])
    own = pair_ids >= team
    rows = ratings.values[first[own]].astype(int) - ratings.scale.low
    return reports + _tabulated(ratings, TableMeasures(ratings), pair_ids[own], rows, columns[own])


def _distributions(ratings: Ratings, selections: Selections) -> Report:
    """How often each rating was given, and each two by readers of one review."""
    points, counts = list(ratings.scale.points), ratings.counts
    with_writer = np.flatnonzero(~np.isnan(ratings.writers))
    writers = ratings.points_of(ratings.writers[with_writer])
    for i, point in enumerate(points):
        selections.note(np.flatnonzero(counts[:, i]), "readers", point)
        selections.note(with_writer[writers == i], "writer", point)
        for j in range(i, len(points)):
            selections.note(np.flatnonzero(counts[:, i] * (counts[:, j] - (i == j))), "rating", point, points[j])
    pairs = counts.T @ counts - np.diag(counts.sum(axis=0))
    return {
        "distribution": {
            "points": points,
            "readers": counts.sum(axis=0).astype(int).tolist(),
            "writer": np.bincount(writers, minlength=len(points)).tolist(),
        },
        "confusion": {"labels": points, "pairs": (pairs - np.diag(np.diag(pairs)) / 2).astype(int).tolist()},
    }


def _tabulated(ratings: Ratings, measures: TableMeasures, pair_ids: Ints, rows: Ints, columns: Ints) -> list[Report]:
    distinct, pair_of = np.unique(pair_ids, return_inverse=True)
    shape = (len(measures.rows), len(measures.points))
    size = shape[0] * shape[1]
    flat = np.bincount(pair_of * size + rows * shape[1] + columns, minlength=len(distinct) * size).reshape(-1, size)
    tables = flat.reshape(-1, *shape).astype(float)
    observed = {name: values[:, None].tolist() for name, values in measures.of_a_pair(tables).items()}
    class_counts = {
        f"{name}.counts": table.astype(int).tolist() for name, table in measures.class_tables(tables).items()
    }
    reasons = {name: why_undefined(name) for name in observed}

    reports = []
    for index, (pair_id, n) in enumerate(zip(distinct.tolist(), flat.sum(axis=1).tolist(), strict=True)):
        a, b = (ratings.names[rater] for rater in divmod(pair_id, len(ratings.names)))
        values = {name: each[index] for name, each in observed.items()}
        if n >= MIN_REVIEWS_FOR_INTERVAL:
            # Each pair has its own seed, so a third rater moves nothing.
            values = measures.of_a_pair(resample_table(tables[index], a, b))
        report = {
            name: share(float(each[0]), n) if name.endswith("percent") else statistic(each, n, reasons[name])
            for name, each in values.items()
        }
        reports.append(
            {"a": a, "b": b, "n": n} | nested(report | {name: each[index] for name, each in class_counts.items()})
        )
    return reports


def _same_review(reviews: Ints) -> tuple[Ints, Ints]:
    """The positions of every two entries that are of one review."""
    most = int(np.bincount(reviews).max(initial=0))
    firsts = [np.flatnonzero(reviews[:-gap] == reviews[gap:]) for gap in range(1, most)]
    seconds = [first + gap for gap, first in enumerate(firsts, 1)]
    return np.concatenate([np.zeros(0, int), *firsts]), np.concatenate([np.zeros(0, int), *seconds])


def _resampled_tables(counts: Floats, table_of: Callable[[Floats], Floats]) -> tuple[Floats, int]:
    size = counts.shape[1]
    distinct, frequencies = distinct_rows(counts[counts.sum(axis=1) > 1])
    sums = resample(table_of(distinct).reshape(-1, size * size), frequencies, "readers")
    return sums.reshape(-1, size, size), int(frequencies.sum())


def _pooled(ratings: Ratings) -> Report:
    """On the table of all pairs of readers in both orders, each review weighing 1. There, kappa is Fleiss'."""
    tables, n = _resampled_tables(ratings.counts, pair_shares)
    measures = TableMeasures(ratings).poolable(tables)
    flat = {
        re.sub(r"\bkappa$", "fleiss_kappa", name): statistic(each, n, why_undefined(name))
        for name, each in measures.items()
    }
    return nested(flat) | _icc(ratings)


def _icc(ratings: Ratings) -> Report:
    readers = ratings.counts.sum(axis=1)
    shared = (ratings.raters > 0) & (readers[ratings.reviews] > 1)
    team, n = len(np.unique(ratings.raters[shared])), int((readers > 1).sum())
    if n and team * n == shared.sum():
        distinct, frequencies = distinct_rows(ratings.values[shared].reshape(n, team))
        form, values = "ICC(2,1)", two_way_icc(resample(two_way_terms(distinct), frequencies, "icc"))
    else:
        distinct, frequencies = distinct_rows(ratings.counts[readers > 1])
        form, values = "ICC(1,1)", one_way_icc(resample(one_way_terms(distinct, ratings.points), frequencies, "icc"))
    return {"icc": statistic(values, n, NO_VARIANCE if n > 1 else "one review only"), "icc_form": form}
