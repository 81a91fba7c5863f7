"""The readings that a report counts, and the reviews behind each of its figures."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from analytics.measures.arrays import Ints, Mask
from analytics.reporting.choices import ASSISTED_CHOICES
from analytics.reporting.columns import KINDS, STATES, Columns
from analytics.reporting.marks import Marks
from analytics.reporting.rating_data import Ratings
from analytics.reporting.selections import Selections
from annotation.records import ReviewRecord, StudyFacts

Report = dict[str, Any]


class Study(Columns):
    def __init__(self, records: Iterable[ReviewRecord], facts: StudyFacts, assisted: str = "exclude") -> None:
        super().__init__(records)
        self.facts = facts
        self.assisted = assisted
        # The answers that this report uses, of those that count.
        self.used = self.answers.counts & np.isin(self.answers.assisted, ASSISTED_CHOICES[assisted])
        self.selected = Selections()

    @cached_property
    def marks(self) -> Marks:
        return Marks(self)

    def ratings(self, chosen: Mask) -> Ratings:
        """The writers', and those of these answers."""
        answers, facts = self.answers, self.facts
        rated = chosen & ~np.isnan(answers.rating)
        columns = answers.review[rated], answers.rater[rated], answers.rating[rated]
        return Ratings.of_columns(self.names, *columns, self.writers, facts.scale, facts.cuts)

    def shared(self, chosen: Mask) -> Ints:
        """The reviews with two or more of these answers."""
        return np.flatnonzero(np.bincount(self.answers.review[chosen]) > 1)

    @property
    def selections(self) -> dict[str, list[str]]:
        return {key: [self.ids[index] for index in reviews.tolist()] for key, reviews in self.selected.items()}

    def tally(self) -> Report:
        answers = self.answers
        unused = ~self.used & ~answers.is_gold
        columns = (
            column[unused].tolist() for column in (answers.counts, answers.assisted, answers.state, answers.kind)
        )
        return {
            "reviews": len(self.ids),
            "readings": int(self.used.sum()),
            "readers": len(np.unique(answers.rater[self.used])),
            "shared_reviews": len(self.shared(self.used)),
            "gold": int(answers.is_gold.sum()),
            "assisted": self.assisted,
            "left_out": dict(sorted(Counter(map(_reason, *columns)).items())),
            "coarser_writer_scale": bool((self.writers.high < self.facts.scale.high).any()),
        }


def nested(flat: Report) -> Report:
    """{"a.b": x} as {"a": {"b": x}}."""
    result: Report = {}
    for path, value in flat.items():
        group, _, name = path.rpartition(".")
        (result.setdefault(group, {}) if group else result)[name] = value
    return result


def rows_of(columns: Report) -> list[Report]:
    """{"a": [x, y]} as [{"a": x}, {"a": y}]. A column can itself be such a table."""
    cells = [rows_of(column) if isinstance(column, dict) else column for column in columns.values()]
    return [dict(zip(columns, row, strict=False)) for row in zip(*cells, strict=True)]


def _reason(counts: bool, assisted: bool, state: int, kind: int) -> str:
    if counts:
        return "assisted" if assisted else "unaided"
    if STATES[state] != "submitted":
        return STATES[state]
    return "superseded" if KINDS[kind] == "study" else KINDS[kind]
