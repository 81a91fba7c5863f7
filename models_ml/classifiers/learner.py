"""What every way to learn has in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from analytics.measures.arrays import Ints
from models_ml.progress import Progress
from models_ml.text.documents import Place
from models_ml.text.toolkit import Toolkit

# A class, or the set of spans or of categories in a sentence.
Label = str | frozenset[Any]


class Guess(NamedTuple):
    label: Label
    confidence: float = 1
    rating: float | None = None


class Rated(str):
    """A review's class, with the rating that it came from."""

    rating: float

    def __new__(cls, name: str, rating: float) -> "Rated":
        label = super().__new__(cls, name)
        label.rating = rating
        return label


class Features(Protocol):
    def __getitem__(self, rows: Ints, /) -> Any: ...


@dataclass
class Learner(ABC):
    toolkit: Toolkit

    @abstractmethod
    def features(self, places: Sequence[Place], progress: Progress) -> Features:
        """It is given no labels, so its result can serve every fold."""

    @abstractmethod
    def fit(self, features: Any, labels: Sequence[Any]) -> Any:
        """All that is learned is learned here, from the training rows alone."""

    @abstractmethod
    def predict(self, model: Any, features: Any) -> list[Guess]: ...
