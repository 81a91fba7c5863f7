"""Agreement on ratings, pair by pair and pooled over the readers."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from analytics.measures.alpha import LEVELS, Level, coincidences, krippendorff_alpha
from analytics.measures.arrays import Floats, Ints, distinct_rows, groups, pairs_within
from analytics.measures.icc import one_way_icc, one_way_terms, two_way_icc, two_way_terms
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.measures.statistic import Statistic, resample, resample_table, share, statistic
from analytics.measures.tables import pair_shares
from analytics.reporting.rating_data import NO_VARIANCE, ONE_RATING, Ratings, TableMeasures, why_undefined
from analytics.reporting.selections import Selections
from analytics.reporting.study import Report, nested, rows_of
from analytics.reporting.writer import writer_details, writer_vs_readers


def ratings_report(ratings: Ratings) -> Report:
    with ThreadPoolExecutor(1) as beside:  # Most of the time goes to draws, for which NumPy frees the interpreter.
        writer = beside.submit(writer_vs_readers, ratings)
        icc = beside.submit(_icc, ratings)
        (coincidence, shares), n = _resampled_tables(*ratings.shared_counts(), coincidences, pair_shares)
        return {
            "pairs": pair_reports(ratings),
            "alpha": {level: _alpha(ratings, coincidence, n, level) for level in LEVELS},
            "pooled": _pooled(ratings, shares, n) | icc.result(),
            "writer_vs_readers": writer.result(),
        }


def ratings_in_full(ratings: Ratings, selections: Selections) -> Report:
    """The whole report's `ratings`."""
    report = ratings_report(ratings) | _distributions(ratings, selections)
    report["writer_vs_readers"] |= writer_details(ratings, report["pairs"], selections)
    return report


def ordinal_alpha(ratings: Ratings, reviews: Ints) -> Statistic:
    """The readers', on these reviews."""
    [coincidence], n = _resampled_tables(*ratings.shared_counts(reviews), coincidences)
    return _alpha(ratings, coincidence, n, "ordinal")


def pair_reports(ratings: Ratings) -> list[Report]:
    first, second = pairs_within(ratings.reviews)
    team = len(ratings.names)
    pair_ids = ratings.raters[first] * team + ratings.raters[second]
    columns = ratings.values[second].astype(int) - ratings.scale.low
    reports = []
    # A pair with the writer has rows of its own: the values that the writers gave on its reviews.
    with_writer = np.flatnonzero(pair_ids < team)
    for positions in filter(len, groups(pair_ids[with_writer], team)):
        own = with_writer[positions]
        values, rows = np.unique(ratings.values[first[own]], return_inverse=True)
        reports += _tabulated(ratings, TableMeasures(ratings, values), pair_ids[own], rows, columns[own])
    own = np.flatnonzero(pair_ids >= team)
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
    sizes = flat.sum(axis=1).tolist()
    first, second = (
        [ratings.names[rater] for rater in side.tolist()] for side in np.divmod(distinct, len(ratings.names))
    )

    figures: dict[str, list[Statistic | None]] = defaultdict(lambda: [None] * len(sizes))
    few = [index for index, n in enumerate(sizes) if n < MIN_REVIEWS_FOR_INTERVAL]
    for name, values in measures.of_a_pair(tables[few]).items() if few else ():
        figure, column = _figure_of(name), figures[name]
        for index, value in zip(few, values.tolist(), strict=True):
            column[index] = figure((value,), sizes[index])
    for index, n in enumerate(sizes):
        if n >= MIN_REVIEWS_FOR_INTERVAL:
            # Each pair has its own seed, so a third rater moves nothing.
            for name, values in measures.of_a_pair(resample_table(tables[index], first[index], second[index])).items():
                figures[name][index] = _figure_of(name)(values, n)
    counts = {f"{name}.counts": table.astype(int).tolist() for name, table in measures.class_tables(tables).items()}
    return rows_of(nested({"a": first, "b": second, "n": sizes, **figures, **counts}))


def _figure_of(measure: str) -> Callable[[Floats | Sequence[float], int], Statistic]:
    if measure.endswith("percent"):
        return lambda values, n: share(float(values[0]), n)
    reason = why_undefined(measure)
    return lambda values, n: statistic(values, n, reason)


def _resampled_tables(
    counts: Floats, frequencies: Ints, *tables_of: Callable[[Floats], Floats]
) -> tuple[list[Floats], int]:
    """Each kind of table, summed over the same draws, and the number of reviews."""
    size = counts.shape[1]
    sums = resample(
        np.hstack([table_of(counts).reshape(-1, size * size) for table_of in tables_of]), frequencies, "readers"
    )
    return [own.reshape(-1, size, size) for own in np.hsplit(sums, len(tables_of))], int(frequencies.sum())


def _alpha(ratings: Ratings, coincidence: Floats, n: int, level: Level) -> Statistic:
    return statistic(krippendorff_alpha(coincidence, ratings.points, level), n, ONE_RATING)


def _pooled(ratings: Ratings, tables: Floats, n: int) -> Report:
    """On the table of all pairs of readers in both orders, each review weighing 1. There, kappa is Fleiss'."""
    measures = TableMeasures(ratings).poolable(tables)
    flat = {
        re.sub(r"\bkappa$", "fleiss_kappa", name): statistic(each, n, why_undefined(name))
        for name, each in measures.items()
    }
    return nested(flat)


def _icc(ratings: Ratings) -> Report:
    readers = ratings.readers
    shared = (ratings.raters > 0) & (readers[ratings.reviews] > 1)
    team, n = len(np.unique(ratings.raters[shared])), int((readers > 1).sum())
    if n and team * n == shared.sum():
        distinct, frequencies = distinct_rows(ratings.values[shared].reshape(n, team))
        form, values = "ICC(2,1)", two_way_icc(resample(two_way_terms(distinct), frequencies, "icc"))
    else:
        distinct, frequencies = ratings.shared_counts()
        form, values = "ICC(1,1)", one_way_icc(resample(one_way_terms(distinct, ratings.points), frequencies, "icc"))
    return {"icc": statistic(values, n, NO_VARIANCE if n > 1 else "one review only"), "icc_form": form}
