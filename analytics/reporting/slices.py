"""The two headline figures on parts of the study."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import date, timedelta

from analytics.reporting.opinions import target_f1, target_overlaps
from analytics.reporting.rating_data import Ratings
from analytics.reporting.ratings import readers_alpha
from analytics.reporting.study import Report, Study
from annotation.records import ReadingRecord

# Metadata with more values than this is an identifier or a date, not a grouping.
MOST_VALUES = 30
MOST_PERIODS = 20


def slices(study: Study, ratings: Ratings) -> Report:
    overlaps = target_overlaps(study.marked())
    shared = [index for index, readings in enumerate(study.used) if len(readings) > 1]

    def rows(kind: str, by: str, groups: dict[str, list[int]]) -> list[Report]:
        return [
            {
                "by": by,
                "value": value,
                "n": len(reviews),
                "alpha": readers_alpha(ratings.counts[reviews], ratings.points)["ordinal"],
                "target_f1": target_f1(overlaps[reviews], by, value),
                "reviews": study.select(reviews, kind, by, value),
            }
            for value, reviews in groups.items()
        ]

    def grouped(value_of: Callable[[int], object]) -> dict[str, list[int]]:
        groups = defaultdict(list)
        for index in shared:
            if isinstance(value := value_of(index), str | int | float | date):
                groups[str(value)].append(index)
        # Whole numbers in their own order, not 1, 10, 2.
        return {value: groups[value] for value in sorted(groups, key=lambda v: v.zfill(20) if v.isdigit() else v)}

    keys = dict.fromkeys(key for index in shared for key in study.records[index].meta)
    by_meta = {key: grouped(lambda index: study.records[index].meta.get(key)) for key in keys}  # noqa: B023
    by_meta = {"language": grouped(lambda index: study.records[index].language)} | by_meta
    days = {index: day for index in shared if (day := _day_finished(study.used[index]))}
    period_of = _periods(days.values())
    return {
        "metadata": [
            row
            for key, groups in by_meta.items()
            if 1 < len(groups) <= MOST_VALUES
            for row in rows("metadata", key, groups)
        ],
        "time": rows("time", "from", grouped(lambda index: period_of(days[index]) if index in days else None)),
        "guidelines": rows("guidelines", "version", grouped(lambda index: _guidelines(study.used[index]))),
        "assistance": _assistance(study),
    }


def _assistance(study: Study) -> list[Report]:
    """Assisted readings among themselves, beside unaided ones among themselves."""
    if not any(reading.assisted for readings in study.counting for reading in readings):
        return []
    rows = []
    for value, assisted in (("unaided", False), ("assisted", True)):
        chosen = [[reading for reading in readings if reading.assisted == assisted] for readings in study.counting]
        ratings = Ratings.of_records(study.records, chosen, study.facts.scale, study.facts.cuts)
        reviews = [index for index, readings in enumerate(chosen) if len(readings) > 1]
        rows.append(
            {
                "by": "readings",
                "value": value,
                "n": len(reviews),
                "alpha": readers_alpha(ratings.counts, ratings.points)["ordinal"],
                "target_f1": target_f1(target_overlaps(study.marked(chosen)), value),
                "reviews": study.select(reviews, "assistance", value),
            }
        )
    return rows


def _day_finished(readings: list[ReadingRecord]) -> date | None:
    return max((reading.submitted_at.date() for reading in readings if reading.submitted_at), default=None)


def _periods(days: Iterable[date]) -> Callable[[date], date]:
    """Gives the first day of a day's period: the day itself, its week or its month, whichever is few enough."""
    distinct = set(days)
    choices: list[Callable[[date], date]] = [lambda day: day, lambda day: day - timedelta(day.weekday())]
    few = (period_of for period_of in choices if len(set(map(period_of, distinct))) <= MOST_PERIODS)
    return next(few, lambda day: day.replace(day=1))


def _guidelines(readings: list[ReadingRecord]) -> int | str | None:
    versions = {reading.guidelines for reading in readings}
    return versions.pop() if len(versions) == 1 else "mixed"
