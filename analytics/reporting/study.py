"""The readings that a report counts, and the reviews behind each of its figures."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from analytics.reporting.choices import ASSISTED_CHOICES
from analytics.reporting.selections import Selections
from annotation.records import Opinion, ReadingRecord, ReviewRecord, StudyFacts, counting_readings

Report = dict[str, Any]


class Study:
    def __init__(self, records: Iterable[ReviewRecord], facts: StudyFacts, assisted: str = "exclude") -> None:
        self.records = list(records)
        self.facts = facts
        self.assisted = assisted
        # For each review: the readings that count, and those of them that this report uses, by annotator's name.
        self.counting = [counting_readings(record.readings or ()) for record in self.records]
        wanted = ASSISTED_CHOICES[assisted]
        self.used = [[reading for reading in readings if reading.assisted in wanted] for readings in self.counting]
        self.selected = Selections()

    def marked(self, readings: list[list[ReadingRecord]] | None = None) -> list[dict[str, list[Opinion]]]:
        """For each review, the opinions of those who did that task."""
        return [{r.annotator: r.opinions for r in own if r.opinions is not None} for own in readings or self.used]

    def select(self, reviews: Iterable[int], *key: object) -> str:
        """Note the reviews behind a figure, in the order to list them. Gives the key that finds them again."""
        return self.selected.note(list(dict.fromkeys(reviews)), *key)

    @property
    def selections(self) -> dict[str, list[str]]:
        return {key: [self.records[index].id for index in reviews] for key, reviews in self.selected.items()}

    def tally(self) -> Report:
        high = self.facts.scale.high
        left_out: Counter[str] = Counter()
        for record, counting, used in zip(self.records, self.counting, self.used, strict=True):
            if record.readings and len(record.readings) > len(used):
                left_out.update(_reason(reading, counting) for reading in record.readings if reading not in used)
        return {
            "reviews": len(self.records),
            "readings": sum(map(len, self.used)),
            "readers": len({reading.annotator for readings in self.used for reading in readings}),
            "shared_reviews": sum(len(readings) > 1 for readings in self.used),
            "gold": sum(record.gold is not None for record in self.records),
            "assisted": self.assisted,
            "left_out": dict(sorted(left_out.items())),
            "coarser_writer_scale": any(r.writer_scale and r.writer_scale[1] < high for r in self.records),
        }


def nested(flat: Report) -> Report:
    """{"a.b": x} as {"a": {"b": x}}."""
    result: Report = {}
    for path, value in flat.items():
        group, _, name = path.rpartition(".")
        (result.setdefault(group, {}) if group else result)[name] = value
    return result


def _reason(reading: ReadingRecord, counting: list[ReadingRecord]) -> str:
    if reading in counting:
        return "assisted" if reading.assisted else "unaided"
    if reading.state != "submitted":
        return reading.state
    return "superseded" if reading.kind == "study" else reading.kind
