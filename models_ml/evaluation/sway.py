"""How far suggestions move people: readings that saw one, beside readings from which one was withheld."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from analytics.measures.arrays import ratio
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.measures.statistic import Statistic, resample_reviews, statistic
from annotation.records import Answer, Opinion

MEASURES = ("same_rating", "rating_gap", "same_opinions", "seconds")


class Response(NamedTuple):
    review: int
    shown: bool
    suggested: Answer
    given: Answer
    seconds: float | None


def sway(responses: Iterable[Response]) -> list[dict[str, Any]]:
    """A row for each measure that has data. Whole reviews are drawn, since a review's readings are all in one group."""
    sums: dict[int, np.ndarray] = defaultdict(lambda: np.zeros((len(MEASURES), 2, 3)))
    for response in responses:
        for measure, (part, whole) in _parts(response).items():
            sums[response.review][MEASURES.index(measure), int(response.shown)] += part, whole, 1
    if not sums:
        return []
    draws = resample_reviews(np.array([each.ravel() for each in sums.values()]), "sway").reshape(
        -1, len(MEASURES), 2, 3
    )
    values, readings = ratio(draws[..., 0], draws[..., 1]), draws[0, :, :, 2].astype(int).tolist()
    return [
        {
            "measure": measure,
            "shown": _figure(values[:, index, 1], shown),
            "withheld": _figure(values[:, index, 0], withheld),
            "difference": _figure(values[:, index, 1] - values[:, index, 0], shown, withheld),
        }
        for index, (measure, (withheld, shown)) in enumerate(zip(MEASURES, readings, strict=True))
        if shown or withheld
    ]


def _parts(response: Response) -> dict[str, tuple[float, float]]:
    suggested, given = response.suggested, response.given
    parts: dict[str, tuple[float, float]] = {}
    if suggested.rating is not None and given.rating is not None:
        parts |= {
            "same_rating": (suggested.rating == given.rating, 1),
            "rating_gap": (abs(suggested.rating - given.rating), 1),
        }
    if suggested.opinions is not None and given.opinions is not None:
        first, second = _identities(suggested.opinions), _identities(given.opinions)
        parts["same_opinions"] = 2 * len(first & second), len(first) + len(second)
    return parts | ({} if response.seconds is None else {"seconds": (response.seconds, 1)})


def _identities(opinions: list[Opinion]) -> set[tuple[Any, ...]]:
    return {(opinion.target or opinion.sentence, opinion.category, opinion.polarity) for opinion in opinions}


def _figure(values: Any, *groups: int) -> Statistic:
    """With the number of readings in each group that it rests on."""
    if not all(groups):
        return Statistic(None, undefined="no such readings yet")
    return statistic(values if min(groups) >= MIN_REVIEWS_FOR_INTERVAL else values[:1], sum(groups), "no opinions")
