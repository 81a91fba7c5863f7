"""Vote-flip, as in Maks and Vossen: polar words vote, a negator flips a vote, and an intensifier doubles it."""

from collections.abc import Sequence

import numpy as np

from analytics.measures.arrays import Floats
from annotation.scales import TWO_CLASSES
from models_ml.classifiers.learner import Guess, Learner
from models_ml.progress import Progress
from models_ml.text.documents import Place

TIE = "neutral"


class VoteFlip(Learner):
    def features(self, places: Sequence[Place], progress: Progress) -> Floats:
        """The margin of positive votes."""
        tones = (self.toolkit.tone(place.passage.document) for place in places)
        return np.array([np.sign(tone.valences) @ (1 + np.array(tone.intensified, int)) for tone in tones])

    def fit(self, features: Floats, labels: Sequence[str]) -> None:
        """It learns nothing."""

    def predict(self, model: None, features: Floats) -> list[Guess]:
        return [Guess(TWO_CLASSES[margin > 0] if margin else TIE) for margin in features.tolist()]
