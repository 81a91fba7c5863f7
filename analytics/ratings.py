"""Agreement on ratings: Maks and Vossen's Table 1, the readers' alpha, and whether the writer is the outlier."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from analytics.measures.alpha import LEVELS, coincidences, krippendorff_alpha, ordered_pairs
from analytics.measures.arrays import Floats, Ints, distinct_rows
from analytics.measures.correlation import MOMENTS, moments, pearson
from analytics.measures.kappa import cohen_kappa, percent_agreement, quadratic_distances
from analytics.measures.statistic import MIN_REVIEWS_FOR_INTERVAL, Statistic, resample, share, statistic
from annotation.records import WRITER
from annotation.scales import DEFAULT_CUTS, DEFAULT_SCALE, Cuts, Scale

Report = dict[str, Any]

_REASONS = {
    "pearson": "no variance: one side always gave the same rating",
    "quadratic_kappa": "both always gave the same rating",
    "two_class.kappa": "one class only",
    "four_class.kappa": "one class only",
}


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, sorted by review and then by rater. Rater 0 is the writer."""

    names: list[str]
    reviews: Ints
    raters: Ints
    values: Floats  # The writer's are converted to the scale, and not rounded.
    scale: Scale
    cuts: Cuts

    @classmethod
    def of(
        cls, rows: Iterable[tuple[int, str, float]], scale: Scale = DEFAULT_SCALE, cuts: Cuts = DEFAULT_CUTS
    ) -> "Ratings":
        """From (review number, rater's name, rating) rows."""
        reviews, raters, values = list(zip(*rows, strict=True)) or ((), (), ())
        names = [WRITER, *sorted(set(raters) - {WRITER})]
        number = {name: index for index, name in enumerate(names)}
        rater_numbers = np.array([number[name] for name in raters], int)
        review_numbers = np.unique(np.array(reviews, int), return_inverse=True)[1]
        order = np.lexsort([rater_numbers, review_numbers])
        return cls(names, review_numbers[order], rater_numbers[order], np.array(values, float)[order], scale, cuts)

    @property
    def points(self) -> Floats:
        return np.array(self.scale.points, float)


def ratings_report(ratings: Ratings) -> Report:
    counts, writers = _by_review(ratings)
    return {
        "pairs": pair_reports(ratings),
        "alpha": _alpha(ratings, counts),
        "writer_vs_readers": _writer_vs_readers(ratings, counts, writers),
    }


def _pair_patterns(ratings: Ratings, first: Floats, second: Floats) -> Floats:
    """What each pair of ratings adds to the sums that `_pair_measures` takes."""
    scale = ratings.scale
    values, codes = np.unique(np.concatenate([first, second]), return_inverse=True)
    classes = np.array([scale.four_class(value, ratings.cuts) for value in values], int)[codes].reshape(2, -1)
    points = np.array([scale.nearest_point(value) - scale.low for value in values], int)[codes].reshape(2, -1)

    def cells(labels: Ints, size: int) -> Floats:
        one_hot: Floats = np.eye(size * size)[labels[0] * size + labels[1]]
        return one_hot

    return np.hstack(
        [moments(first, second), cells(classes // 2, 2), cells(classes, 4), cells(points, len(scale.points))]
    )


def _pair_measures(ratings: Ratings, sums: Floats) -> dict[str, Floats]:
    moment_sums, *flat = np.split(sums, np.cumsum([MOMENTS, 2 * 2, 4 * 4]), axis=-1)
    sizes = (2, 4, len(ratings.points))
    two, four, points = (cells.reshape(*sums.shape[:-1], size, size) for cells, size in zip(flat, sizes, strict=True))
    return {
        "pearson": pearson(moment_sums),
        "two_class.percent": percent_agreement(two),
        "two_class.kappa": cohen_kappa(two),
        "four_class.percent": percent_agreement(four),
        "four_class.kappa": cohen_kappa(four),
        "quadratic_kappa": cohen_kappa(points, quadratic_distances(ratings.points)),
    }


def _nested(flat: Report) -> Report:
    """{"a.b": x} as {"a": {"b": x}}."""
    nested: Report = {}
    for path, value in flat.items():
        group, _, name = path.rpartition(".")
        (nested.setdefault(group, {}) if group else nested)[name] = value
    return nested


def pair_reports(ratings: Ratings) -> list[Report]:
    first, second = _same_review(ratings.reviews)
    if not len(first):
        return []
    team = len(ratings.names)
    pair_ids, pair_of = np.unique(ratings.raters[first] * team + ratings.raters[second], return_inverse=True)
    values, codes = np.unique(ratings.values, return_inverse=True)
    cell_ids, cell_of = np.unique(codes[first] * len(values) + codes[second], return_inverse=True)
    patterns = _pair_patterns(ratings, values[cell_ids // len(values)], values[cell_ids % len(values)])
    frequencies = csr_array((np.ones(len(first), int), (pair_of, cell_of)))
    frequencies.sum_duplicates()
    observed = {name: values.tolist() for name, values in _pair_measures(ratings, frequencies @ patterns).items()}

    pairs = []
    for index, (pair_id, n) in enumerate(zip(pair_ids.tolist(), frequencies.sum(axis=1).tolist(), strict=True)):
        a, b = ratings.names[pair_id // team], ratings.names[pair_id % team]
        draws: dict[str, Floats] = {}
        if n >= MIN_REVIEWS_FOR_INTERVAL:
            row = slice(*frequencies.indptr[index : index + 2])
            # Each pair has its own seed, so a third annotator does not move its intervals.
            draws = _pair_measures(ratings, resample(patterns[frequencies.indices[row]], frequencies.data[row], a, b))
        statistics = {
            name: statistic(values[index], n, _REASONS[name], draws.get(name))
            if name in _REASONS
            else share(values[index], n)
            for name, values in observed.items()
        }
        pairs.append({"a": a, "b": b, "n": n} | _nested(statistics))
    return pairs


def _same_review(reviews: Ints) -> tuple[Ints, Ints]:
    """The positions of every two entries that are of one review."""
    most = int(np.bincount(reviews).max(initial=0))
    firsts = [np.flatnonzero(reviews[:-gap] == reviews[gap:]) for gap in range(1, most)]
    seconds = [first + gap for gap, first in enumerate(firsts, 1)]
    return np.concatenate([np.zeros(0, int), *firsts]), np.concatenate([np.zeros(0, int), *seconds])


def _by_review(ratings: Ratings) -> tuple[Floats, Floats]:
    """For each review: how many readers gave each point of the scale, and the writer's rating or NaN."""
    reviews = int(ratings.reviews.max(initial=-1)) + 1
    read = ratings.raters > 0
    counts = np.zeros((reviews, len(ratings.points)))
    np.add.at(counts, (ratings.reviews[read], ratings.values[read].astype(int) - ratings.scale.low), 1)
    writers = np.full(reviews, np.nan)
    writers[ratings.reviews[~read]] = ratings.values[~read]
    return counts, writers


def _alpha(ratings: Ratings, counts: Floats) -> dict[str, Statistic]:
    size = len(ratings.points)
    distinct, frequencies = distinct_rows(counts[counts.sum(axis=1) > 1])
    patterns = coincidences(distinct).reshape(-1, size * size)
    observed = (frequencies @ patterns).reshape(size, size)
    draws = resample(patterns, frequencies, "alpha").reshape(-1, size, size)
    return {
        level: statistic(
            krippendorff_alpha(observed, ratings.points, level),
            int(frequencies.sum()),
            "every reader always gave the same rating",
            krippendorff_alpha(draws, ratings.points, level),
        )
        for level in LEVELS
    }


def _writer_vs_readers(ratings: Ratings, counts: Floats, writers: Floats) -> Report:
    """Pools each side's pairs on the reviews that have both kinds, each review weighing the same on either side."""
    both = ~np.isnan(writers) & (counts.sum(axis=1) > 1)
    distinct, frequencies = distinct_rows(np.column_stack([writers, counts])[both])
    writers, counts = distinct[:, 0], distinct[:, 1:]
    points, readers = ratings.points, counts.sum(axis=1, keepdims=True)
    size = len(points)

    with_reader = _pair_patterns(ratings, np.repeat(points, size), np.tile(points, size))
    reader_reader = ordered_pairs(counts).reshape(-1, size * size) @ with_reader / (readers * (readers - 1))
    writer_reader = np.zeros_like(reader_reader)
    for value in np.unique(writers):
        rows = writers == value
        writer_reader[rows] = counts[rows] / readers[rows] @ _pair_patterns(ratings, np.full(size, value), points)

    patterns = np.hstack([writer_reader, reader_reader])
    # Row 0 is what was observed. Both sides share each draw, so their difference has an interval too.
    sums = np.vstack([frequencies @ patterns, resample(patterns, frequencies, WRITER)])
    with_writer, among_readers = (_pair_measures(ratings, side) for side in np.hsplit(sums, 2))
    n = int(frequencies.sum())

    def compared(name: str) -> dict[str, Statistic]:
        sides = {
            "writer_reader": with_writer[name],
            "reader_reader": among_readers[name],
            "difference": among_readers[name] - with_writer[name],
        }
        return {side: statistic(values[0], n, _REASONS.get(name, ""), values[1:]) for side, values in sides.items()}

    return _nested({name: compared(name) for name in with_writer})
