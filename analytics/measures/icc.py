"""Intraclass correlations (Shrout and Fleiss 1979), from sums over items."""

from typing import Literal

import numpy as np

from analytics.measures.arrays import Floats, ratio


def one_way_terms(counts: Floats, points: Floats) -> Floats:
    """What each item adds to the sums of `one_way_icc`, from its value counts. Items can have different raters."""
    raters, total = counts.sum(axis=-1), counts @ points
    return np.stack([np.ones_like(raters), raters, raters**2, total, total**2 / raters, counts @ points**2], axis=-1)


def one_way_icc(sums: Floats) -> Floats:
    """ICC(1,1), with the usual adjusted group size where the numbers of raters differ."""
    items, ratings, squared_sizes, total, between_terms, squares = np.moveaxis(sums, -1, 0)
    between = ratio(between_terms - ratio(total**2, ratings), items - 1)
    within = ratio(squares - between_terms, ratings - items)
    size = ratio(ratings - ratio(squared_sizes, ratings), items - 1)
    return _correlation(between - within, between + (size - 1) * within)


def two_way_terms(ratings: Floats) -> Floats:
    """What each item adds to the sums of `two_way_icc`, from an (items, raters) array with nothing missing."""
    return np.column_stack([np.ones(len(ratings)), (ratings**2).sum(axis=1), ratings.sum(axis=1) ** 2, ratings])


def two_way_icc(sums: Floats, form: Literal[2, 3] = 2) -> Floats:
    """ICC(2,1), absolute agreement, or ICC(3,1), consistency."""
    items, squares, item_squares, by_rater = sums[..., 0], sums[..., 1], sums[..., 2], sums[..., 3:]
    k = by_rater.shape[-1]
    correction = ratio(by_rater.sum(axis=-1) ** 2, items * k)
    of_items, of_raters = item_squares / k - correction, ratio((by_rater**2).sum(axis=-1), items) - correction
    between = ratio(of_items, items - 1)
    error = ratio(squares - correction - of_items - of_raters, (items - 1) * (k - 1))
    raters = ratio(k * (of_raters / (k - 1) - error), items) if form == 2 else 0
    return _correlation(between - error, between + (k - 1) * error + raters)


def of_the_mean(icc: Floats, raters: int) -> Floats:
    """The (., k) form: how reliable the mean of this many raters is."""
    return ratio(raters * icc, 1 + (raters - 1) * icc)


def _correlation(shared: Floats, total: Floats) -> Floats:
    # Mean squares are differences of large sums, so "no variance" is not exactly zero.
    return ratio(shared, np.where(np.abs(total) > 1e-8, total, 0))
