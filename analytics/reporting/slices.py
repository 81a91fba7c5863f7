"""The two headline figures on parts of the study."""

from collections.abc import Callable, Iterable
from datetime import date, timedelta

import numpy as np

from analytics.measures.arrays import Floats, Ints, Mask, groups
from analytics.reporting.columns import NONE
from analytics.reporting.opinion_pairs import Aligned, Comparisons
from analytics.reporting.opinions import target_f1
from analytics.reporting.rating_data import Ratings
from analytics.reporting.ratings import ordinal_alpha
from analytics.reporting.study import Report, Study

# Metadata with more values than this is an identifier or a date, not a grouping.
MOST_VALUES = 30
MOST_PERIODS = 20

Groups = dict[str, Ints]


def slices(aligned: Aligned, ratings: Ratings) -> Report:
    study = aligned.study
    overlaps, shared = aligned.comparisons.overlaps_by_review(study.marks.targets), study.shared(study.used)

    def rows(kind: str, by: str, grouped: Groups) -> list[Report]:
        return [
            {"by": by, "value": value, "n": len(reviews)}
            | _headlines(ratings, overlaps, reviews, by, value)
            | {"reviews": study.selected.note(reviews, kind, by, value)}
            for value, reviews in grouped.items()
        ]

    return {
        "metadata": [row for key, own in _by_metadata(study, shared).items() for row in rows("metadata", key, own)],
        "time": rows("time", "from", _by_period(study, shared)),
        "guidelines": rows("guidelines", "version", _by_guidelines(study, shared)),
        "assistance": _assistance(study),
    }


def _headlines(ratings: Ratings, overlaps: Floats, reviews: Ints, *seed: str) -> Report:
    return {
        "alpha": ordinal_alpha(ratings, reviews),
        "target_f1": target_f1(overlaps[reviews], *seed),
    }


def _grouped(reviews: Ints, values: Ints, name_of: Callable[[int], str]) -> Groups:
    """The reviews by their value's name. Those with NONE are in no group."""
    reviews, (each, codes) = reviews[values != NONE], np.unique(values[values != NONE], return_inverse=True)
    named = dict(zip(map(name_of, each.tolist()), groups(codes, len(each)), strict=True))
    # Whole numbers in their own order, not 1, 10, 2.
    return {name: reviews[named[name]] for name in sorted(named, key=lambda v: v.zfill(20) if v.isdigit() else v)}


def _by_metadata(study: Study, shared: Ints) -> dict[str, Groups]:
    metadata = study.metadata
    own = np.flatnonzero(np.isin(metadata.review, shared))
    columns = {"language": (shared, study.reviews.language[shared], study.languages)}
    for entries in sorted(filter(len, groups(metadata.key[own], len(study.meta_keys))), key=lambda entries: entries[0]):
        rows = own[entries]
        columns[study.meta_keys[metadata.key[rows[0]]]] = metadata.review[rows], metadata.value[rows], study.meta_values
    return {
        key: _grouped(reviews, values, names.__getitem__)
        for key, (reviews, values, names) in columns.items()
        if 1 < len(np.unique(values[values != NONE])) <= MOST_VALUES
    }


def _by_period(study: Study, shared: Ints) -> Groups:
    days, day_of = np.unique(_highest(study, study.answers.day)[shared], return_inverse=True)
    period_of = _periods(map(date.fromordinal, days[days != NONE].tolist()))
    periods = [day if day == NONE else period_of(date.fromordinal(day)).toordinal() for day in days.tolist()]
    return _grouped(shared, np.array(periods, int)[day_of], lambda day: str(date.fromordinal(day)))


def _periods(days: Iterable[date]) -> Callable[[date], date]:
    """Gives the first day of a day's period: the day itself, its week or its month, whichever is few enough."""
    distinct = set(days)
    choices: list[Callable[[date], date]] = [lambda day: day, lambda day: day - timedelta(day.weekday())]
    few = (period_of for period_of in choices if len(set(map(period_of, distinct))) <= MOST_PERIODS)
    return next(few, lambda day: day.replace(day=1))


def _by_guidelines(study: Study, shared: Ints) -> Groups:
    mixed, versions = NONE - 1, study.answers.guidelines
    latest, earliest = _highest(study, versions)[shared], -_highest(study, -versions)[shared]
    return _grouped(shared, np.where(latest == earliest, latest, mixed), lambda v: "mixed" if v == mixed else str(v))


def _highest(study: Study, column: Ints) -> Ints:
    """For each review, over the readings used."""
    highest = np.full(len(study.ids), np.iinfo(column.dtype).min, column.dtype)
    np.maximum.at(highest, study.answers.review[study.used], column[study.used])
    return highest


def _assistance(study: Study) -> list[Report]:
    """Assisted readings among themselves, beside unaided ones among themselves."""
    answers = study.answers
    if not (answers.counts & answers.assisted).any():
        return []

    def row(value: str, chosen: Mask) -> Report:
        overlaps = Comparisons(study, chosen & answers.marked).overlaps_by_review(study.marks.targets)
        reviews = study.shared(chosen)
        return (
            {"by": "readings", "value": value, "n": len(reviews)}
            | _headlines(study.ratings(chosen), overlaps, reviews, value)
            | {"reviews": study.selected.note(reviews, "assistance", value)}
        )

    return [row("unaided", answers.counts & ~answers.assisted), row("assisted", answers.counts & answers.assisted)]
