"""A seeded synthetic study: reviews of 70 words, each reading a rating and two opinions."""

import csv
import json
import random
from pathlib import Path

_WORDS = [
    "the",
    "room",
    "bed",
    "staff",
    "view",
    "breakfast",
    "pool",
    "was",
    "very",
    "not",
    "quite",
    "and",
    "but",
    "with",
    "clean",
    "dirty",
    "friendly",
    "rude",
    "lovely",
    "cold",
    "quiet",
    "noisy",
    "large",
    "small",
    "we",
    "our",
    "stay",
    "night",
    "morning",
    "found",
    "again",
    "never",
    "always",
    "good",
    "bad",
    "coffee",
    "shower",
    "lift",
    "price",
]
CATEGORIES = ["room", "service", "food", "location", "value"]


def write_study(folder: Path, reviews: int, annotators: int, open_share: float = 0.03) -> tuple[Path, Path]:
    """The reviews alone as CSV, and as JSON Lines with three readings of all but the open share."""
    chance = random.Random(0)
    bare, whole = folder / "reviews.csv", folder / "study.jsonl"
    with bare.open("w", newline="") as table, whole.open("w") as lines:
        rows = csv.writer(table)
        rows.writerow(["id", "text", "writer_rating", "site"])
        for number in range(reviews):
            text = " ".join(" ".join(chance.choices(_WORDS, k=14)).capitalize() + "." for _ in range(5))
            rating = chance.randint(1, 10)
            readers = chance.sample(range(annotators), 3) if number >= reviews * open_share else []
            readings = [_reading(chance, f"a{reader}", text, rating) for reader in readers]
            rows.writerow([number, text, rating, "abc"[number % 3]])
            review = {"id": number, "text": text, "writer_rating": rating, "meta": {"site": "abc"[number % 3]}}
            lines.write(json.dumps(review | {"readings": readings}) + "\n")
    return bare, whole


def _reading(chance: random.Random, annotator: str, text: str, rating: int) -> dict:
    spaces = [index for index, character in enumerate(text[:150]) if character == " "]
    opinions = [
        {
            "target": [spaces[word] + 1, spaces[word + 1]],
            "category": chance.choice(CATEGORIES),
            "polarity": chance.choice(["positive", "negative"]),
            "terms": [[spaces[word + 1] + 1, spaces[word + 2]]],
        }
        for word in chance.sample(range(4), 2)
    ]
    return {"annotator": annotator, "rating": min(max(rating + chance.randint(-2, 2), 1), 10), "opinions": opinions}
