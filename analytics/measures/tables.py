"""From ratings to the counts that the measures take. A missing rating is None."""

from collections.abc import Hashable, Sequence

import numpy as np

from analytics.measures.arrays import Floats

Column = Sequence[Hashable | None]


def contingency_table(first: Column, second: Column, categories: Sequence[Hashable]) -> Floats:
    """The first rater's values are the rows. Name every category of the scale, not only those that were used."""
    position = {category: index for index, category in enumerate(categories)}
    table = np.zeros((len(categories), len(categories)))
    for a, b in zip(first, second, strict=True):
        if a is not None and b is not None:
            table[position[a], position[b]] += 1
    return table


def value_counts(ratings: Sequence[Column], categories: Sequence[Hashable]) -> Floats:
    """From a row for each rater: how many raters gave each item each category."""
    position = {category: index for index, category in enumerate(categories)}
    counts = np.zeros((len(ratings[0]), len(categories)))
    for row in ratings:
        for item, value in enumerate(row):
            if value is not None:
                counts[item, position[value]] += 1
    return counts


def ordered_pairs(counts: Floats) -> Floats:
    """From how many raters gave each of k values, the k by k counts of ordered pairs of different raters."""
    pairs: Floats = counts[..., :, None] * (counts[..., None, :] - np.eye(counts.shape[-1]))
    return pairs


def pair_shares(counts: Floats) -> Floats:
    """Each item's ordered pairs, scaled to sum to 1. Summed over items, they pool any number of raters in one table."""
    raters = counts.sum(axis=-1)
    pairs: Floats = np.maximum(raters * (raters - 1), 1)
    return ordered_pairs(counts) / pairs[..., None, None]


def margins(tables: Floats) -> tuple[Floats, Floats]:
    """The row totals and the column totals."""
    return np.einsum("...ij->...i", tables), np.einsum("...ij->...j", tables)


def weighted_sum(tables: Floats, weights: Floats) -> Floats:
    total: Floats = tables.reshape(*tables.shape[:-2], weights.size) @ weights.ravel()
    return total
