"""A tally of what an export holds, and of what its format leaves out."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from annotation.formats.losses import Loss
from annotation.records import ReviewRecord


@dataclass
class Contents:
    reviews: int = 0
    readings: int = 0
    opinions: int = 0
    gold: int = 0
    has_targets: bool = False
    annotators: set[str] = field(default_factory=set)
    categories: set[str] = field(default_factory=set)
    polarities: set[str] = field(default_factory=set)
    parts: Counter[str] = field(default_factory=Counter)  # Reviews in each part of a split.
    left_out: Counter[str] = field(default_factory=Counter)

    def add(self, record: ReviewRecord) -> None:
        self.reviews += 1
        self.gold += record.gold is not None
        for reading in record.readings or ():
            self.readings += 1
            self.opinions += len(reading.opinions or ())
            self.annotators.add(reading.annotator)

    def add_labels(self, record: ReviewRecord) -> None:
        for opinion in (opinion for reading in record.readings or () for opinion in reading.opinions or ()):
            self.has_targets |= bool(opinion.target or opinion.unplaced_target)
            self.categories.update(filter(None, [opinion.category]))
            self.polarities.update(filter(None, [opinion.polarity]))

    def add_losses(self, record: ReviewRecord, losses: Iterable[Loss]) -> None:
        for what, amount in losses:
            if lost := amount(record):
                self.left_out[what] += lost
