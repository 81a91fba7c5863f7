from django.db import models

from annotation.models.readings import Reading, StoredAnswer
from annotation.models.reviews import Review


class Suggestion(StoredAnswer):
    """What a model that never saw this review makes of it, ready for whoever gets it next."""

    review = models.OneToOneField(Review, models.CASCADE, primary_key=True, related_name="suggestion")
    split = models.PositiveSmallIntegerField()  # Which of the review's splits its opinions' sentences are of.
    made_by = models.CharField(max_length=200)  # Says which models, so that newer ones replace it.

    def __str__(self) -> str:
        return f"suggestion for {self.review}"


class Offer(StoredAnswer):
    """The suggestion as it was when a reading was handed out. Those withheld show what people do unaided."""

    reading = models.OneToOneField(Reading, models.CASCADE, primary_key=True, related_name="offer")
    split = models.PositiveSmallIntegerField()
    shown = models.BooleanField()

    def __str__(self) -> str:
        return f"offer to {self.reading}"
