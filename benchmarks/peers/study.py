"""The study that every tool is given, and what each must give back."""

import json
import re
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from analytics.measures.alpha import coincidences, krippendorff_alpha
from benchmarks.corpus import CATEGORIES, VOCABULARY, write_study

READERS = 3
OPEN_SHARE = 0.03
SPARE_REVIEWS = 2300
NEWCOMERS = [f"new{number}" for number in range(16)]
# The peers have one label for a span, and an opinion is two spans and a link.
TERM_LABEL = "term"
SPAN_LABELS = [f"{category}-{polarity}" for category in CATEGORIES for polarity in ("positive", "negative")]
_SEARCH_RANKS = {"common": 1, "middling": 100, "rare": 5000}
_ABSENT_WORD = "xylophone"


class Stored(NamedTuple):
    """A reading, in the terms that every tool's export has."""

    review: str
    annotator: str
    rating: int
    opinions: int


class Study:
    """Reviews as in Readerly's JSON Lines, and unread spares to add when timed annotators need work."""

    def __init__(self, folder: Path, reviews: int, annotators: int = READERS, words: int = 70):
        total = reviews + SPARE_REVIEWS
        _, whole = write_study(folder, total, annotators, OPEN_SHARE * reviews / total, words)
        with whole.open() as lines:
            everything = [review | {"id": str(review["id"])} for review in map(json.loads, lines)]
        self.reviews = everything[:reviews]
        self.annotators = [f"a{number}" for number in range(annotators)]
        self.people = self.annotators + NEWCOMERS
        self.spares = [review | {"readings": []} for review in everything[reviews:]]
        self.ids_by_text = {review["text"]: review["id"] for review in everything}

    def readings(self) -> list[Stored]:
        return sorted(stored_in(self.reviews))

    def ordinal_alpha(self) -> float:
        points = np.arange(1.0, 11.0)
        ratings = [[reading["rating"] for reading in review["readings"]] for review in self.reviews]
        counts = np.array([[given.count(point) for point in points] for given in ratings if given], dtype=float)
        return float(krippendorff_alpha(coincidences(counts).sum(axis=0), points, "ordinal"))

    def searches(self) -> dict[str, tuple[str, set[str]]]:
        """Words of each frequency, with their reviews' ids. Each has the same hits as a word, prefix or substring."""
        texts = {review["id"]: review["text"].lower() for review in self.reviews}
        chosen = {}
        for frequency, rank in _SEARCH_RANKS.items():
            for word in islice(VOCABULARY, rank, None):
                hits = {key for key, text in texts.items() if word in text}
                if hits and all(re.search(rf"\b{word}\b", texts[key]) for key in hits):
                    chosen[frequency] = word, hits
                    break
        return chosen | {"absent": (_ABSENT_WORD, set())}


def stored_in(reviews) -> list[Stored]:
    return [
        Stored(review["id"], reading["annotator"], reading["rating"], len(reading["opinions"]))
        for review in reviews
        for reading in review["readings"]
    ]


def bare(review: dict) -> dict:
    return {key: review[key] for key in ("id", "text", "writer_rating")} | review["meta"]


def reading_of(text: str) -> dict:
    """What a timed annotator saves: a rating and two opinions."""
    words = [list(word.span()) for word in islice(re.finditer(r"\w+", text), 4)]
    opinions = [
        {"target": words[0], "category": CATEGORIES[0], "polarity": "positive", "terms": [words[1]]},
        {"target": words[2], "category": CATEGORIES[1], "polarity": "negative", "terms": [words[3]]},
    ]
    return {"rating": len(text) % 10 + 1, "opinions": opinions}


def linked_spans(reading: dict) -> list[list[tuple[str, str, int, int]]]:
    """Each opinion as its target and its term, each an id, a label, a start and an end."""
    return [
        [
            (f"target{number}", f"{opinion['category']}-{opinion['polarity']}", *opinion["target"]),
            (f"term{number}", TERM_LABEL, *opinion["terms"][0]),
        ]
        for number, opinion in enumerate(reading["opinions"])
    ]
