"""Ratings as arrays, and every measure of two raters' table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analytics.measures import kappa
from analytics.measures.alpha import LEVELS, krippendorff_alpha
from analytics.measures.arrays import Floats, Ints
from analytics.measures.correlation import pearson, spearman
from analytics.measures.icc import two_way_icc, two_way_terms
from annotation.names import WRITER
from annotation.records import ReadingRecord, ReviewRecord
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
    middles: Ints  # For each review, whether its writer gave the exact middle of their own scale.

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

    @classmethod
    def of_records(
        cls, records: Sequence[ReviewRecord], readings: Sequence[Sequence[ReadingRecord]], scale: Scale, cuts: Cuts
    ) -> "Ratings":
        rows = [(i, r.annotator, r.rating) for i, own in enumerate(readings) for r in own if r.rating is not None]
        reviews, readers, values = list(zip(*rows, strict=True)) or ((), (), ())
        names, codes = np.unique(np.array(readers, str), return_inverse=True)
        writers = np.array([(r.writer_rating, *(r.writer_scale or (None, None))) for r in records], float).reshape(
            -1, 3
        )
        return cls.of_columns(
            names.tolist(), np.array(reviews, int), codes, np.array(values, float), Writers(*writers.T), scale, cuts
        )

    def only(self, kept: Ints) -> "Ratings":
        """With the entries that this mask keeps."""
        return replace(self, reviews=self.reviews[kept], raters=self.raters[kept], values=self.values[kept])

    @cached_property
    def points(self) -> Floats:
        return np.array(self.scale.points, float)

    @cached_property
    def counts(self) -> Floats:
        """For each review, how many readers gave each point of the scale."""
        read, size = self.raters > 0, len(self.points)
        cells = self.reviews[read] * size + self.values[read].astype(int) - self.scale.low
        return np.bincount(cells, minlength=self.review_count * size).reshape(-1, size).astype(float)

    @cached_property
    def writers(self) -> Floats:
        """For each review, the writer's rating or NaN."""
        writers = np.full(self.review_count, np.nan)
        writers[self.reviews[self.raters == 0]] = self.values[self.raters == 0]
        return writers

    def classes_of(self, values: Floats) -> Ints:
        distinct, codes = np.unique(values, return_inverse=True)
        return np.array([self.scale.four_class(value, self.cuts) for value in distinct], int)[codes]

    def points_of(self, values: Floats) -> Ints:
        """The position on the scale that each is nearest to."""
        distinct, codes = np.unique(values, return_inverse=True)
        return np.array([self.scale.nearest_point(value) - self.scale.low for value in distinct], int)[codes]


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
        return {name: (flat @ self._to_classes[name]).reshape(len(tables), size, size) for name, size in sizes.items()}

    def papers(self, tables: Floats) -> dict[str, Floats]:
        """Those of Maks and Vossen's Table 1."""
        measures = {"pearson": pearson(tables, self.rows, self.points)}
        for name, classes in self.class_tables(tables).items():
            measures |= {
                f"{name}.percent": kappa.percent_agreement(classes),
                f"{name}.kappa": kappa.cohen_kappa(classes),
            }
        return measures

    def poolable(self, tables: Floats) -> dict[str, Floats]:
        """Those that keep their meaning on a table pooled over pairs."""
        on_scale, quadratic = self._to_points @ tables, kappa.quadratic_distances(self.points)
        measures = self.papers(tables) | {
            "spearman": spearman(tables),
            "percent": kappa.percent_agreement(on_scale),
            "kappa": kappa.cohen_kappa(on_scale),
            "linear_kappa": kappa.cohen_kappa(on_scale, kappa.linear_distances(self.points)),
            "quadratic_kappa": kappa.cohen_kappa(on_scale, quadratic),
            "ac1": kappa.gwet_ac(on_scale),
            "ac2": kappa.gwet_ac(on_scale, quadratic),
        }
        return measures | {f"{name}.ac1": kappa.gwet_ac(classes) for name, classes in self.class_tables(tables).items()}

    def of_a_pair(self, tables: Floats) -> dict[str, Floats]:
        on_scale = self._to_points @ tables
        coincidence = on_scale + np.swapaxes(on_scale, -1, -2)
        return (
            self.poolable(tables)
            | {f"{name}.pi": kappa.scott_pi(classes) for name, classes in self.class_tables(tables).items()}
            | {"icc": two_way_icc(tables.reshape(len(tables), len(self._icc_terms)) @ self._icc_terms)}
            | {f"alpha.{level}": krippendorff_alpha(coincidence, self.points, level) for level in LEVELS}
        )


def why_undefined(measure: str) -> str:
    if measure in ("pearson", "spearman", "icc"):
        return NO_VARIANCE
    return ONE_CLASS if "_class." in measure else ONE_RATING
