"""Features as named blocks of columns, with a row for each place."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_matrix

from analytics.measures.arrays import Floats, Ints


@dataclass(frozen=True)
class Counts:
    names: list[str]
    matrix: csr_matrix

    @classmethod
    def of(cls, rows: Iterable[Mapping[str, float]]) -> "Counts":
        columns: defaultdict[str, int] = defaultdict()
        columns.default_factory = columns.__len__
        indices, values, ends = array("i"), array("f"), array("i", [0])
        for row in rows:
            indices.extend(map(columns.__getitem__, row))
            values.extend(row.values())
            ends.append(len(indices))
        return cls(list(columns), csr_matrix((values, indices, ends), (len(ends) - 1, len(columns))))


@dataclass(frozen=True)
class FeatureTable:
    counts: dict[str, Counts]
    numbers: dict[str, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return int(next(iter(self.counts.values())).matrix.shape[0])

    def __getitem__(self, rows: Ints) -> "FeatureTable":
        return FeatureTable(
            {name: Counts(block.names, block.matrix[rows]) for name, block in self.counts.items()},
            {name: block[rows] for name, block in self.numbers.items()},
        )


def stacked(rows: Iterable[Floats | list[float]]) -> Floats:
    return np.array(list(rows), "f4")
