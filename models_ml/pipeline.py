"""A rating and whole opinions for a review, from whichever of the models there are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, cast

from msgspec.structs import replace

from annotation.records import Opinion, Span, StudyFacts
from annotation.scales import TWO_CLASSES
from models_ml import catalogue
from models_ml.classifiers.learner import Guess, Learner
from models_ml.features.places import nearness
from models_ml.prediction import Prediction
from models_ml.progress import SILENT
from models_ml.text.documents import Document, Passage, Place


@dataclass(frozen=True)
class Trained:
    learner: Learner
    model: Any

    def guess(self, places: Sequence[Place]) -> list[Guess]:
        if not places:
            return []
        if vectors := self.learner.toolkit.vectors:
            vectors.prepare([place.passage.document for place in places])
        return self.learner.predict(self.model, self.learner.features(places, SILENT))


def predict(documents: Sequence[Document], models: Mapping[str, Trained], facts: StudyFacts) -> list[Prediction]:
    asking = _Asking(models)
    ratings = asking.guesses(catalogue.RATING, [Place(document.whole) for document in documents])
    sentences = [Place(sentence) for document in documents for sentence in document.sentences if len(sentence)]
    opinions = _opinions(asking, sentences)
    predictions = []
    for document in documents:
        prediction = Prediction(document.id, document.text, [sentence.span for sentence in document.sentences])
        if guess := ratings.get(Place(document.whole)):
            _add_rating(prediction, guess, facts)
        if catalogue.TARGETS in models or catalogue.UNTARGETED in models:
            prediction.opinions = [opinion for sentence in document.sentences for opinion in opinions[sentence]]
        prediction.confidence = round(fmean([*map(fmean, asking.confidences[document].values())] or [1]), 4)
        predictions.append(prediction)
    return predictions


class _Asking:
    def __init__(self, models: Mapping[str, Trained]) -> None:
        self._models = models
        self.confidences: dict[Document, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))

    def guesses(self, name: str, places: Sequence[Place]) -> dict[Place, Guess]:
        """Empty where there is no such model."""
        if name not in self._models:
            return {}
        guesses = dict(zip(places, self._models[name].guess(places), strict=True))
        for place, guess in guesses.items():
            self.confidences[place.passage.document][name].append(guess.confidence)
        return guesses

    def classes(self, name: str, places: Sequence[Place]) -> dict[Place, str]:
        return {place: str(guess.label) for place, guess in self.guesses(name, places).items()}

    def members(self, name: str, places: Sequence[Place]) -> list[tuple[Passage, Any]]:
        guesses = self.guesses(name, places).items()
        return [(place.passage, member) for place, guess in guesses for member in sorted(guess.label)]


def _opinions(asking: _Asking, sentences: Sequence[Place]) -> dict[Passage, list[Opinion]]:
    targets = [Place(*found) for found in asking.members(catalogue.TARGETS, sentences)]
    categories = asking.classes(catalogue.CATEGORY, targets)
    places = [Place(place.passage, place.target, categories.get(place)) for place in targets]
    # A sentence with a target seldom has an opinion without one as well.
    with_target = {place.passage for place in targets}
    rest = [place for place in sentences if place.passage not in with_target]
    places += [Place(passage, None, name or None) for passage, name in asking.members(catalogue.UNTARGETED, rest)]
    polarities = asking.classes(catalogue.POLARITY, places)

    opinions: dict[Passage, list[Opinion]] = defaultdict(list)
    for place in places:
        if place.target or place.category or place in polarities:
            opinions[place.passage].append(
                Opinion(place.passage.index, place.target, place.category, polarities.get(place))
            )
    terms = defaultdict(list)
    for passage, term in asking.members(catalogue.TERMS, [Place(passage) for passage in opinions]):
        terms[passage].append(term)
    for passage, found in terms.items():
        opinions[passage] = _with_terms(passage, opinions[passage], found)
    return opinions


def _with_terms(passage: Passage, opinions: Sequence[Opinion], terms: Iterable[Span]) -> list[Opinion]:
    """A term goes to the nearest target. A target with none shares its nearest, as in "food and wine were good"."""
    targets = [opinion.target for opinion in opinions if opinion.target]
    free = [term for term in terms if all(term[1] <= target[0] or target[1] <= term[0] for target in targets)]
    weights = {target: nearness(Place(passage, target)) for target in targets}

    def closeness(term: Span, target: Span) -> float:
        return float(max(weights[target][index] for index in passage.touched_by(term)))

    def terms_of(target: Span | None) -> tuple[Span, ...]:
        if target is None or not free:
            return tuple(free)
        own = tuple(term for term in free if max(targets, key=lambda other: closeness(term, other)) == target)
        return own or (max(free, key=lambda term: closeness(term, target)),)

    return [replace(opinion, terms=terms_of(opinion.target)) for opinion in opinions]


def _add_rating(prediction: Prediction, guess: Guess, facts: StudyFacts) -> None:
    """The rating is the nearest point of the scale that is of the predicted class."""
    name, estimate = str(guess.label), cast(float, guess.rating)
    points = [n for n in facts.scale.points if TWO_CLASSES[facts.scale.four_class(n, facts.cuts) // 2] == name]
    prediction.rating = min(points or facts.scale.points, key=lambda point: abs(point - estimate))
    prediction.rating_class = name
    prediction.positive_probability = round(guess.confidence if name == TWO_CLASSES[1] else 1 - guess.confidence, 4)
