"""Each person against gold, on practice and hidden checks, and against themselves, on hidden repeats."""

from typing import Any

from analytics.measures.statistic import NO_SHARED_REVIEWS, Statistic
from analytics.opinions import opinions_report
from analytics.ratings import Ratings, pair_reports
from annotation.records import Answer
from annotation.scales import Cuts, Scale

# By annotator and kind of reading: each of their answers with the one to hold it against.
Comparisons = dict[tuple[str, str], list[tuple[Answer, Answer]]]

_SIDES = ("own", "reference")
_NONE = Statistic(None, undefined=NO_SHARED_REVIEWS)


def calibration_rows(comparisons: Comparisons, scale: Scale, cuts: Cuts) -> list[dict[str, Any]]:
    rows = []
    for (name, kind), compared in sorted(comparisons.items()):
        sides = [dict(zip(_SIDES, pair, strict=True)) for pair in compared]
        rated = [
            (i, side, a.rating) for i, pair in enumerate(sides) for side, a in pair.items() if a.rating is not None
        ]
        marked = [{side: a.opinions for side, a in pair.items() if a.opinions is not None} for pair in sides]
        ratings = next(iter(pair_reports(Ratings.of(rated, scale, cuts))), None)
        rows.append(
            {
                "annotators": [name],
                "kind": kind,
                "n": len(compared),
                "two_class_percent": ratings["two_class"]["percent"] if ratings else _NONE,
                "quadratic_kappa": ratings["quadratic_kappa"] if ratings else _NONE,
                "target_f1": opinions_report(marked)["pooled"]["target_f1"],
            }
        )
    return rows
