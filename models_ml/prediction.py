from msgspec import Struct

from annotation.records import Opinion, Span


class Prediction(Struct, rename={"rating_class": "class"}):
    """A part is null where there is no model for it."""

    id: str
    text: str
    sentences: list[Span]
    rating: int | None = None
    rating_class: str | None = None
    positive_probability: float | None = None
    opinions: list[Opinion] | None = None
    confidence: float = 1  # The mean over the models, each with its mean over the review.
