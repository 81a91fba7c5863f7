"""How large a study's ratings may be for a web request to compute their agreement."""

import numpy as np
from django.utils.translation import gettext as _
from scipy.sparse import csr_array, triu

from analytics.measures.arrays import distinct
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.reporting.rating_data import Ratings
from annotation.errors import ConflictError

MOST_ROWS = 300_000
MOST_COMPARISONS = 3_000_000
MOST_PAIRS = 12_000
MOST_CELLS = 100_000
MOST_COMBINATIONS = 20_000


def check_rows(reviews: int, ratings: int) -> None:
    _at_most(MOST_ROWS, reviews, _("reviews"))
    _at_most(MOST_ROWS, ratings, _("ratings by readers"))


def check_pairs(ratings: Ratings) -> None:
    raters = np.bincount(ratings.reviews)
    _at_most(MOST_COMPARISONS, int(raters @ (raters - 1)) // 2, _("pairs of ratings to compare"))
    shape = (ratings.review_count, len(ratings.names))
    rated = csr_array((np.ones(len(ratings.reviews)), (ratings.reviews, ratings.raters)), shape)
    shared = triu(rated.T @ rated, 1, format="coo")
    _at_most(MOST_PAIRS, shared.nnz, _("pairs of raters"))

    # A draw costs as much as there are cells in the pairs' tables, and distinct reviews to draw from.
    points, writers = len(ratings.points), len(np.unique(ratings.values[ratings.raters == 0]))
    rows = np.where(shared.row == 0, writers, points)[shared.data >= MIN_REVIEWS_FOR_INTERVAL]
    _at_most(MOST_CELLS, points * (int(rows.sum()) + writers), _("cells in its pairs' tables"))
    combinations = distinct(np.nan_to_num(ratings.writers, nan=-1), ratings.patterns)[0]
    _at_most(MOST_COMBINATIONS, len(combinations), _("different combinations of ratings"))


def _at_most(limit: int, size: int, things: str) -> None:
    if size > limit:
        raise ConflictError(
            _(
                "This study has more than %(limit)s %(things)s, too many to compute during a request. "
                "Use the stored report at agreement/, or the command `readerly agreement`."
            )
            % {"limit": f"{limit:,}", "things": things}
        )
