"""Ratings as arrays, and every measure of two raters' table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analytics.measures import kappa
from analytics.measures.alpha import LEVELS, krippendorff_alpha
from analytics.measures.arrays import Floats, Ints, Mask, batch_innermost, distinct, packed, ranks, summed, times
from analytics.measures.correlation import pearson, spearman
from analytics.measures.icc import two_way_icc, two_way_terms
from annotation.names import WRITER
from annotation.scales import DEFAULT_CUTS, DEFAULT_SCALE, Cuts, Scale

NO_VARIANCE = "no variance: one side always gave the same rating"
ONE_RATING = "the same rating was always given"
ONE_CLASS = "one class only"


class Writers(NamedTuple):
    """For each review: its writer's rating as it was given, and the ends of its scale. NaN where there is none."""

    rating: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Ratings:
    """One entry for each rating, sorted by review and then by rater. Rater 0 is the writer."""

    names: list[str]
    reviews: Ints
    raters: Ints
    values: Floats  # The writer's are converted to the scale, and not rounded.
    scale: Scale
    cuts: Cuts
    review_count: int
    middles: Mask  # For each review, whether its writer gave the exact middle of their own scale.

    @classmethod
    def of(
        cls,
        rows: Iterable[tuple[int, str, float]],
        scale: Scale = DEFAULT_SCALE,
        cuts: Cuts = DEFAULT_CUTS,
        reviews: int = 0,
    ) -> "Ratings":
        """From (review number, rater's name, rating) rows. Reviews are numbered from 0."""
        numbers, raters, values = list(zip(*rows, strict=True)) or ((), (), ())
        names = [WRITER, *sorted(set(raters) - {WRITER})]
        number = {name: index for index, name in enumerate(names)}
        review_of, rater_of = np.array(numbers, int), np.array([number[name] for name in raters], int)
        order = np.lexsort([rater_of, review_of])
        count = max(reviews, int(review_of.max(initial=-1)) + 1)
        return cls(
            names,
            review_of[order],
            rater_of[order],
            np.array(values, float)[order],
            scale,
            cuts,
            count,
            np.zeros(count, bool),
        )

    @classmethod
    def of_columns(
        cls,
        names: Sequence[str],
        reviews: Ints,
        readers: Ints,
        values: Floats,
        writers: Writers,
        scale: Scale,
        cuts: Cuts,
    ) -> "Ratings":
        """From the readers' ratings in any order. `readers` are positions in `names`."""
        team = [WRITER, *sorted(names[reader] for reader in np.unique(readers))]
        number = {name: index for index, name in enumerate(team)}
        rated = np.flatnonzero(~np.isnan(writers.rating))
        converted = writers.rating * scale.high / np.where(np.isnan(writers.high), scale.high, writers.high)
        reviews = np.concatenate([rated, reviews])
        raters = np.concatenate([np.zeros_like(rated), np.array([number.get(name, 0) for name in names], int)[readers]])
        values = np.concatenate([converted[rated], values])
        order = np.argsort(reviews * len(team) + raters, kind="stable")
        middles = writers.rating == (writers.low + writers.high) / 2
        return cls(team, reviews[order], raters[order], values[order], scale, cuts, len(converted), middles)

    def only(self, kept: Mask) -> "Ratings":
        """With the entries that this mask keeps."""
        return replace(self, reviews=self.reviews[kept], raters=self.raters[kept], values=self.values[kept])

    @cached_property
    def points(self) -> Floats:
        return np.array(self.scale.points, float)

    @cached_property
    def counts(self) -> Floats:
        """For each review, how many readers gave each point of the scale."""
        read = self.raters > 0
        points = self.values[read].astype(int) - self.scale.low
        return summed(self.reviews[read], points, None, (self.review_count, len(self.points)))

    @cached_property
    def readers(self) -> Ints:
        """For each review, how many readers rated it."""
        return np.bincount(self.reviews[self.raters > 0], minlength=self.review_count)

    @cached_property
    def patterns(self) -> Ints:
        """For each review, a number that sorts and compares as its row of `counts` does."""
        return ranks(packed(*self.counts.T))

    def shared_counts(self, reviews: Ints | None = None) -> tuple[Floats, Ints]:
        """The distinct rows of `counts` with two or more readers, and their frequencies. By default of all reviews."""
        shared = np.flatnonzero(self.readers > 1) if reviews is None else reviews[self.readers[reviews] > 1]
        firsts, frequencies = distinct(self.patterns[shared])
        return self.counts[shared[firsts]], frequencies

    @cached_property
    def writers(self) -> Floats:
        """For each review, the writer's rating or NaN."""
        writers = np.full(self.review_count, np.nan)
        writers[self.reviews[self.raters == 0]] = self.values[self.raters == 0]
        return writers

    def classes_of(self, values: Floats) -> Ints:
        each, codes = np.unique(values, return_inverse=True)
        return np.array([self.scale.four_class(value, self.cuts) for value in each], int)[codes]

    def points_of(self, values: Floats) -> Ints:
        """The position on the scale that each is nearest to."""
        each, codes = np.unique(values, return_inverse=True)
        return np.array([self.scale.nearest_point(value) - self.scale.low for value in each], int)[codes]


class TableMeasures:
    """For tables whose columns are the scale's points, and whose rows are these values, on the scale or between."""

    def __init__(self, ratings: Ratings, row_values: Floats | None = None) -> None:
        self.points = ratings.points
        self.rows = self.points if row_values is None else row_values
        self._to_points = np.eye(len(self.points))[ratings.points_of(self.rows)].T
        rows, columns = ratings.classes_of(self.rows), ratings.classes_of(self.points)
        cells = {"two_class": np.add.outer(rows // 2 * 2, columns // 2), "four_class": np.add.outer(rows * 4, columns)}
        self._to_classes = {
            name: np.eye(size**2)[cells[name].ravel()] for name, size in (("two_class", 2), ("four_class", 4))
        }
        self._icc_terms = two_way_terms(
            np.column_stack([np.repeat(self.rows, len(self.points)), np.tile(self.points, len(self.rows))])
        )

    def class_tables(self, tables: Floats) -> dict[str, Floats]:
        flat = tables.reshape(len(tables), len(self.rows) * len(self.points))
        sizes = {"two_class": 2, "four_class": 4}
        return {
            name: times(flat, self._to_classes[name]).reshape(len(tables), size, size) for name, size in sizes.items()
        }

    def papers(self, tables: Floats) -> dict[str, Floats]:
        """Those of Maks and Vossen's Table 1."""
        tables = batch_innermost(tables)
        return self._papers(tables, self.class_tables(tables))

    def poolable(self, tables: Floats) -> dict[str, Floats]:
        """Those that keep their meaning on a table pooled over pairs."""
        tables = batch_innermost(tables)
        return self._poolable(tables, self._on_scale(tables), self.class_tables(tables))

    def of_a_pair(self, tables: Floats) -> dict[str, Floats]:
        tables = batch_innermost(tables)
        on_scale, by_class = self._on_scale(tables), self.class_tables(tables)
        coincidence = on_scale + np.swapaxes(on_scale, -1, -2)
        return (
            self._poolable(tables, on_scale, by_class)
            | {f"{name}.pi": kappa.scott_pi(classes) for name, classes in by_class.items()}
            | {"icc": two_way_icc(times(tables.reshape(len(tables), len(self._icc_terms)), self._icc_terms))}
            | {f"alpha.{level}": krippendorff_alpha(coincidence, self.points, level) for level in LEVELS}
        )

    def _on_scale(self, tables: Floats) -> Floats:
        if np.array_equal(self.rows, self.points):
            return tables
        return np.moveaxis(np.tensordot(self._to_points, np.moveaxis(tables, 0, -1), 1), -1, 0)

    def _papers(self, tables: Floats, by_class: dict[str, Floats]) -> dict[str, Floats]:
        measures = {"pearson": pearson(tables, self.rows, self.points)}
        for name, classes in by_class.items():
            measures |= {
                f"{name}.percent": kappa.percent_agreement(classes),
                f"{name}.kappa": kappa.cohen_kappa(classes),
            }
        return measures

    def _poolable(self, tables: Floats, on_scale: Floats, by_class: dict[str, Floats]) -> dict[str, Floats]:
        quadratic = kappa.quadratic_distances(self.points)
        measures = self._papers(tables, by_class) | {
            "spearman": spearman(tables),
            "percent": kappa.percent_agreement(on_scale),
            "kappa": kappa.cohen_kappa(on_scale),
            "linear_kappa": kappa.cohen_kappa(on_scale, kappa.linear_distances(self.points)),
            "quadratic_kappa": kappa.cohen_kappa(on_scale, quadratic),
            "ac1": kappa.gwet_ac(on_scale),
            "ac2": kappa.gwet_ac(on_scale, quadratic),
        }
        return measures | {f"{name}.ac1": kappa.gwet_ac(classes) for name, classes in by_class.items()}


def why_undefined(measure: str) -> str:
    if measure in ("pearson", "spearman", "icc"):
        return NO_VARIANCE
    return ONE_CLASS if "_class." in measure else ONE_RATING
