"""The reviews behind each figure of a report."""

import numpy as np
from numpy.typing import ArrayLike

from analytics.measures.arrays import Ints
from analytics.reporting.choices import selection_key


class Selections(dict[str, Ints]):
    """By a figure's key: the positions of its reviews in the study, each once and in the order to list them."""

    def note(self, reviews: ArrayLike, *key: object) -> str:
        """Gives the key that finds them again."""
        name = selection_key(*key)
        # A label that holds the separator can give two figures one key.
        self[name] = np.union1d(self[name], reviews) if name in self else np.asarray(reviews, np.int32)
        return name
