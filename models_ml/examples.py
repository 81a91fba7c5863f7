"""A review with the labels that models learn from: gold where there is some, else the readers' consensus."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median, median_high, median_low

from msgspec.structs import replace

from analytics.consensus import Topic, topics_of
from annotation.names import WRITER
from annotation.records import Opinion, ReadingRecord, ReviewRecord, StudyFacts, counting_readings
from annotation.scales import TWO_CLASSES
from models_ml.catalogue import CONSENSUS
from models_ml.classifiers.learner import Rated
from models_ml.text.documents import Document


@dataclass(eq=False)
class Example:
    record: ReviewRecord
    facts: StudyFacts
    # Its readers were shown a model's suggestions, so their labels would flatter a model and are not scored.
    was_suggested: bool = False

    @cached_property
    def document(self) -> Document:
        return Document(self.record)

    @cached_property
    def readings(self) -> list[ReadingRecord]:
        return counting_readings(self.record.readings or ())

    def ratings(self, source: str = CONSENSUS) -> list[float]:
        """On the project's scale. The source is the consensus, the writer or a reader's name."""
        record = self.record
        if source == WRITER:
            if record.writer_rating is None or record.writer_scale is None:
                return []
            return [record.writer_rating * self.facts.scale.high / record.writer_scale[1]]
        if source == CONSENSUS and record.gold and record.gold.rating is not None:
            return [record.gold.rating]
        return [r.rating for r in self.readings if r.rating is not None and source in (CONSENSUS, r.annotator)]

    def rating_class(self, source: str = CONSENSUS) -> Rated | None:
        """None without a rating, or where the readers are evenly split."""
        classes = {four // 2 for four in self._middle_classes(source)}
        return Rated(TWO_CLASSES[classes.pop()], median(self.ratings(source))) if len(classes) == 1 else None

    def is_strong(self, source: str = CONSENSUS) -> bool:
        return self._middle_classes(source) in ({0}, {3})

    @property
    def has_opinions(self) -> bool:
        return any(answer and answer.opinions is not None for answer in [self.record.gold, *self.readings])

    @cached_property
    def opinions(self) -> list[Opinion] | None:
        """None if nobody did the task. A category or polarity on which the readers tie is None."""
        if self.record.gold and self.record.gold.opinions is not None:
            return self.record.gold.opinions
        marked = {reading.annotator: reading.opinions for reading in self.readings if reading.opinions is not None}
        if len(marked) < 2:
            return next(iter(marked.values()), None)
        return [_settled(topic) for topic in topics_of(marked) if 2 * len(topic.found) >= topic.readers]

    def _middle_classes(self, source: str) -> set[int]:
        ratings = self.ratings(source)
        middles = [median_low(ratings), median_high(ratings)] if ratings else []
        return {self.facts.scale.four_class(rating, self.facts.cuts) for rating in middles}


def _settled(topic: Topic) -> Opinion:
    opinions = sorted(topic.found.values(), key=repr)  # So that the readers' names cannot change the outcome.
    parts = {}
    for part in ("target", "terms", "category", "polarity"):
        (value, most), *others = Counter(getattr(opinion, part) for opinion in opinions).most_common(2)
        is_tie = others and others[0][1] == most
        parts[part] = None if is_tie and part in ("category", "polarity") else value
    return replace(next(opinion for opinion in opinions if opinion.target == parts["target"]), **parts)
