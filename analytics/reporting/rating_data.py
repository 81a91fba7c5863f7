"""Ratings as arrays, and every measure of two raters' table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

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
        return cls(names, review_of[order], rater_of[order], np.array(values, float)[order], scale, cuts, count)

    @classmethod
    def of_records(
        cls, records: Sequence[ReviewRecord], readings: Sequence[Sequence[ReadingRecord]], scale: Scale, cuts: Cuts
    ) -> "Ratings":
        rows = [(i, r.annotator, r.rating) for i, own in enumerate(readings) for r in own if r.rating is not None]
        rows += [
            (i, WRITER, record.writer_rating * scale.high / (record.writer_scale or scale)[1])
            for i, record in enumerate(records)
            if record.writer_rating is not None
        ]
        return cls.of(rows, scale, cuts, len(records))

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
