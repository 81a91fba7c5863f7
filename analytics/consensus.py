"""What a review's readers agree on, what they dispute, and what their majority says."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median_high, median_low
from typing import Any

from msgspec.structs import replace

from analytics.alignment import by_target, match_opinions, match_spans
from annotation.records import Answer, Opinion

_TIE = object()


@dataclass
class Topic:
    """One opinion as each of the readers who found it marked it."""

    found: dict[str, Opinion]
    readers: int  # All who did the task.

    @property
    def variants(self) -> list[tuple[Opinion, list[str]]]:
        """Each way of marking it, with its readers. The commonest comes first."""
        holders: dict[Opinion, list[str]] = {}
        for name, opinion in self.found.items():
            holders.setdefault(opinion, []).append(name)
        return sorted(holders.items(), key=lambda variant: -len(variant[1]))

    @property
    def agreed(self) -> Opinion | None:
        """Where all found it with one target, category and polarity, and most with the same terms."""
        labels = {(opinion.target, opinion.category, opinion.polarity) for opinion in self.found.values()}
        return self.majority if len(self.found) == self.readers and len(labels) == 1 else None

    @property
    def majority(self) -> Opinion | None:
        """Each part as most of its finders marked it. None if they tie on a part."""
        opinions = list(self.found.values())
        parts = {
            part: _commonest([getattr(o, part) for o in opinions])
            for part in ("target", "category", "polarity", "terms")
        }
        if _TIE in parts.values():
            return None
        return replace(next(opinion for opinion in opinions if opinion.target == parts["target"]), **parts)


def topics_of(readings: Mapping[str, Sequence[Opinion]]) -> list[Topic]:
    """Identical opinions are one topic. The rest join a topic by the matching that agreement uses."""
    holders: dict[Opinion, set[str]] = defaultdict(set)
    for name, opinions in readings.items():
        for opinion in opinions:
            holders[replace(opinion, terms=tuple(sorted(set(opinion.terms))))].add(name)
    # Everything is ordered by content, so that the readers' names cannot change the outcome.
    held_by: dict[frozenset[str], list[Opinion]] = defaultdict(list)
    for opinion in sorted(holders, key=lambda opinion: (-len(holders[opinion]), repr(opinion))):
        held_by[frozenset(holders[opinion])].append(opinion)

    topics: list[Topic] = []
    for readers, own in held_by.items():
        # A span may overlap a topic's second variant and not its first, so each variant gets a turn.
        for turn in range(len(readings)):
            variants = [(topic, topic.variants) for topic in topics if readers.isdisjoint(topic.found)]
            free = {each[turn][0]: topic for topic, each in variants if turn < len(each)}
            if not (free and own):
                break
            for known, opinion in _matches(list(free), own):
                free[known].found |= dict.fromkeys(sorted(readers), opinion)
                own.remove(opinion)
        topics += [Topic(dict.fromkeys(sorted(readers), opinion), len(readings)) for opinion in own]
    return sorted(topics, key=_position)


def consensus(readings: Mapping[str, Answer], fewest: int = 2) -> Answer | None:
    """The median rating and the majority's opinions. None for a tie, or a task with too few readers."""
    ratings = [answer.rating for answer in readings.values() if answer.rating is not None]
    if ratings and median_low(ratings) != median_high(ratings):
        return None
    marked = {name: answer.opinions for name, answer in readings.items() if answer.opinions is not None}
    if 0 < len(ratings) < fewest or 0 < len(marked) < fewest:
        return None
    opinions = []
    for topic in topics_of(marked):
        lead = 2 * len(topic.found) - topic.readers
        if lead < 0:
            continue
        if lead == 0 or (majority := topic.majority) is None:
            return None
        if majority not in opinions:
            opinions.append(majority)
    return Answer(rating=median_low(ratings) if ratings else None, opinions=opinions if marked else None)


def _matches(first: list[Opinion], second: list[Opinion]) -> list[tuple[Opinion, Opinion]]:
    a, b = by_target(first), by_target(second)
    matches = [match for x, y in match_spans(a, b) for match in match_opinions(a[x], b[y])]
    for place in dict.fromkeys((opinion.sentence, opinion.category) for opinion in first if not opinion.target):
        sides = ([o for o in side if not o.target and (o.sentence, o.category) == place] for side in (first, second))
        matches += match_opinions(*sides)
    return matches


def _commonest(values: list[Any]) -> Any:
    ranked = sorted(set(values), key=values.count)
    return _TIE if len(ranked) > 1 and values.count(ranked[-2]) == values.count(ranked[-1]) else ranked[-1]


def _position(topic: Topic) -> tuple[int, bool, tuple[int, ...]]:
    opinion = next(iter(topic.found.values()))
    return -1 if opinion.sentence is None else opinion.sentence, not opinion.target, opinion.target or ()
