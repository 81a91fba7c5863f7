"""How large a study's ratings may be for a web request to compute their agreement."""

import numpy as np
from django.utils.translation import gettext as _
from scipy.sparse import csr_array, triu

from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.reporting.rating_data import Ratings
from annotation.errors import ConflictError

MOST_ROWS = 300_000
MOST_COMPARISONS = 3_000_000
MOST_PAIRS = 12_000
MOST_PAIRS_WITH_INTERVALS = 500


def check_rows(reviews: int, ratings: int) -> None:
    _at_most(MOST_ROWS, reviews, _("reviews"))
    _at_most(MOST_ROWS, ratings, _("ratings by readers"))


def check_pairs(ratings: Ratings) -> None:
    raters = np.bincount(ratings.reviews)
    _at_most(MOST_COMPARISONS, int(raters @ (raters - 1)) // 2, _("pairs of ratings to compare"))
    shape = (ratings.review_count, len(ratings.names))
    rated = csr_array((np.ones(len(ratings.reviews)), (ratings.reviews, ratings.raters)), shape)
    shared = triu(rated.T @ rated, 1, format="coo")
    # The writer's tables have a row for each value that writers gave, so each costs as much as several.
    tables = max(len(np.unique(ratings.values[ratings.raters == 0])) / len(ratings.points), 1)
    costs = np.where(shared.row == 0, tables, 1)
    _at_most(MOST_PAIRS, costs.sum(), _("pairs of raters"))
    drawn = costs[shared.data >= MIN_REVIEWS_FOR_INTERVAL].sum()
    _at_most(MOST_PAIRS_WITH_INTERVALS, max(drawn, tables), _("pairs of raters that need intervals"))


def _at_most(limit: int, size: float, things: str) -> None:
    if size > limit:
        raise ConflictError(
            _(
                "This study has more than %(limit)s %(things)s, too many to compute during a request. "
                "Use the stored report at agreement/, or the command `readerly agreement`."
            )
            % {"limit": f"{limit:,}", "things": things}
        )
