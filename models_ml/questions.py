"""What each model is asked, of which places in a review, and how its answers are scored."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from itertools import accumulate
from typing import Any, ClassVar, NamedTuple

from annotation.errors import ReaderlyError
from annotation.names import WRITER
from annotation.records import Answer, Opinion, Span
from annotation.scales import TWO_CLASSES
from models_ml import catalogue
from models_ml.catalogue import CONSENSUS
from models_ml.classifiers import weighted
from models_ml.classifiers.crf import DefaultCrf, PublishedCrf
from models_ml.classifiers.learner import Label, Learner
from models_ml.classifiers.logistic import ZScoreLogistic
from models_ml.classifiers.naive_bayes import NaiveBayes
from models_ml.classifiers.weighted import LabelSets, WeightedLogistic
from models_ml.examples import Example
from models_ml.text.documents import Passage, Place
from models_ml.text.toolkit import Toolkit

FEWEST_OF_A_CLASS = 5
FEWEST_WITH_A_MARK = 10


class TooLittleDataError(ReaderlyError):
    pass


class Case(NamedTuple):
    example: Example
    place: Place
    label: Label | None  # None where the readers tie. It is predicted, but neither learned nor scored.


@dataclass(frozen=True)
class Question(ABC):
    name: str
    title: str
    folds: int
    default: Callable[[Toolkit], Learner]
    published: Callable[[Toolkit], Learner] | None = None
    measure: ClassVar[str] = "accuracy"
    uses_tags: ClassVar[bool] = False
    # What a worker takes on unasked. It keeps a run within minutes, and within a few gigabytes.
    most_characters: ClassVar[int] = 3_000_000

    def learner(self, recipe: str, toolkit: Toolkit) -> Learner:
        return (self.published if recipe == "published" and self.published else self.default)(toolkit)

    def has_labels(self, example: Example) -> bool:
        return example.has_opinions

    def affordable(self, examples: Sequence[Example]) -> list[Example]:
        """Those with labels for it, or a random sample of them that changes little as the study grows."""
        labelled = sorted(filter(self.has_labels, examples), key=lambda each: sha256(each.record.id.encode()).digest())
        sizes = accumulate(len(example.record.text) for example in labelled)
        kept = {example for example, size in zip(labelled, sizes, strict=True) if size <= self.most_characters}
        return [example for example in examples if example in kept]

    def cases(self, examples: Sequence[Example]) -> list[Case]:
        return [case for example in examples for case in self._cases_of(example)]

    @abstractmethod
    def _cases_of(self, example: Example) -> Iterator[Case]: ...

    @abstractmethod
    def said(self, case: Case, answer: Answer) -> Label | None:
        """What one reading says of the case, if anything."""

    @abstractmethod
    def check_size(self, cases: Sequence[Case]) -> None: ...

    def tally(self, guess: Any, label: Any) -> tuple[int, int, int]:
        """How many are right, how many were given and how many were wanted."""
        return int(guess == label), 1, 1


@dataclass(frozen=True)
class RatingClass(Question):
    source: str = CONSENSUS
    most_characters: ClassVar[int] = 10_000_000

    def has_labels(self, example: Example) -> bool:
        return bool(example.ratings(self.source))

    def _cases_of(self, example: Example) -> Iterator[Case]:
        if example.ratings(self.source):
            yield Case(example, Place(example.document.whole), example.rating_class(self.source))

    def said(self, case: Case, answer: Answer) -> Label | None:
        facts = case.example.facts
        return None if answer.rating is None else TWO_CLASSES[facts.scale.four_class(answer.rating, facts.cuts) // 2]

    def check_size(self, cases: Sequence[Case]) -> None:
        negative, positive = (_reviews_by_label(cases)[name] for name in TWO_CLASSES)
        if min(negative, positive) < FEWEST_OF_A_CLASS:
            who = {CONSENSUS: "readers", WRITER: "their writers"}.get(self.source, self.source)
            raise TooLittleDataError(
                f"{self.title} needs {FEWEST_OF_A_CLASS} different reviews that {who} found negative and "
                f"{FEWEST_OF_A_CLASS} found positive. There are {negative} and {positive}."
            )


class _OfOpinion(Question):
    part: ClassVar[str]
    needs: ClassVar[str]

    @abstractmethod
    def _place_of(self, passage: Passage, opinion: Opinion) -> Place | None: ...

    def _cases_of(self, example: Example) -> Iterator[Case]:
        for opinion in example.opinions or ():
            if place := self._place_of(example.document.passage(opinion.sentence), opinion):
                yield Case(example, place, getattr(opinion, self.part))

    def said(self, case: Case, answer: Answer) -> Label | None:
        place = case.place
        here = [o for o in answer.opinions or () if (o.sentence, o.target) == (place.passage.index, place.target)]
        if len(here) > 1 or not place.target:
            here = [opinion for opinion in here if opinion.category == place.category]
        labels = {getattr(opinion, self.part) for opinion in here}
        return labels.pop() if len(labels) == 1 else None

    def check_size(self, cases: Sequence[Case]) -> None:
        first, second, *_ = [*sorted(_reviews_by_label(cases).values(), reverse=True), 0, 0]
        if second < FEWEST_OF_A_CLASS:
            raise TooLittleDataError(
                f"{self.title} needs {self.needs}, each in {FEWEST_OF_A_CLASS} different reviews. "
                f"The two commonest are in {first} and {second}."
            )


class Polarity(_OfOpinion):
    part, needs = "polarity", "two polarities"

    def _place_of(self, passage: Passage, opinion: Opinion) -> Place:
        return Place(passage, opinion.target, opinion.category)


class Category(_OfOpinion):
    part, needs = "category", "targets of two categories"

    def _place_of(self, passage: Passage, opinion: Opinion) -> Place | None:
        return Place(passage, opinion.target) if opinion.target else None


class _OfSentence(Question):
    measure = "f1"
    needs: ClassVar[str]

    @abstractmethod
    def _marks(self, sentence: Passage, opinions: Sequence[Opinion]) -> frozenset[Any]: ...

    def _cases_of(self, example: Example) -> Iterator[Case]:
        if example.opinions is not None:
            for sentence in example.document.sentences:
                if len(sentence) and sentence.index not in example.record.out_of_scope:
                    yield Case(example, Place(sentence), self._marks(sentence, example.opinions))

    def said(self, case: Case, answer: Answer) -> Label | None:
        return None if answer.opinions is None else self._marks(case.place.passage, answer.opinions)

    def check_size(self, cases: Sequence[Case]) -> None:
        marked = len({case.example.document.key for case in cases if case.label})
        if marked < FEWEST_WITH_A_MARK:
            raise TooLittleDataError(
                f"{self.title} needs {FEWEST_WITH_A_MARK} different reviews with {self.needs}. There are {marked}."
            )

    def tally(self, guess: frozenset[Any], label: frozenset[Any]) -> tuple[int, int, int]:
        return len(guess & label), len(guess), len(label)


class Targets(_OfSentence):
    needs, uses_tags = "a target", True

    def _marks(self, sentence: Passage, opinions: Sequence[Opinion]) -> frozenset[Span]:
        return _starting_in(sentence, [opinion.target for opinion in opinions if opinion.target])


class Terms(_OfSentence):
    needs, uses_tags = "a polarity term", True

    def _marks(self, sentence: Passage, opinions: Sequence[Opinion]) -> frozenset[Span]:
        return _starting_in(sentence, [term for opinion in opinions for term in opinion.terms])

    def _cases_of(self, example: Example) -> Iterator[Case]:
        # Opinions with no term at all are from a time or a file in which terms were not asked for.
        if not example.opinions or any(opinion.terms for opinion in example.opinions):
            yield from super()._cases_of(example)


class Untargeted(_OfSentence):
    needs = "an opinion that has no target"

    def _marks(self, sentence: Passage, opinions: Sequence[Opinion]) -> frozenset[str]:
        """Their categories, with an empty name for none."""
        here = [opinion for opinion in opinions if opinion.sentence == sentence.index]
        return frozenset(o.category or "" for o in here if not o.target and not o.unplaced_target)


def _starting_in(sentence: Passage, spans: Sequence[Span]) -> frozenset[Span]:
    return frozenset(span for span in spans if sentence.span[0] <= span[0] < sentence.span[1])


def _reviews_by_label(cases: Sequence[Case]) -> Counter[Label]:
    return Counter(label for _, label in {(c.example.document.key, c.label) for c in cases} if label is not None)


def rating_question(source: str = CONSENSUS) -> RatingClass:
    return RatingClass(
        catalogue.RATING, "Naive Bayes", 10, partial(WeightedLogistic, recipe=weighted.RATING), NaiveBayes, source
    )


TARGETS = Targets(catalogue.TARGETS, "The CRF", 5, DefaultCrf, PublishedCrf)
POLARITY = Polarity(
    catalogue.POLARITY, "The logistic model", 10, partial(WeightedLogistic, recipe=weighted.POLARITY), ZScoreLogistic
)
CATEGORY = Category(catalogue.CATEGORY, "The category model", 5, partial(WeightedLogistic, recipe=weighted.CATEGORY))
TERMS = Terms(catalogue.TERMS, "The polarity-term model", 5, DefaultCrf)
UNTARGETED = Untargeted(
    catalogue.UNTARGETED, "The model of opinions without a target", 5, partial(LabelSets, recipe=weighted.UNTARGETED)
)


def all_questions(source: str = CONSENSUS) -> dict[str, Question]:
    return {each.name: each for each in (rating_question(source), TARGETS, POLARITY, CATEGORY, TERMS, UNTARGETED)}
