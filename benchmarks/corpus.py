"""A seeded synthetic study. Each reading is a rating and two opinions."""

import csv
import json
import random
from itertools import accumulate, product
from pathlib import Path

_COMMON = (
    "the was and very room we not staff our but with good breakfast bed clean stay night view friendly small quite "
    "lovely pool again bad large quiet noisy shower found morning price cold coffee never always dirty lift rude"
)
_RARE = map("".join, product("bdfgklmnprstvz", "aeiou", "lmnrs", ["a", "o", "et", "ic", "ing", "ous"], "dkmnpstxyz"))
# Frequencies follow Zipf's law, as real words do, so that neither a search index nor a model has it too easy.
VOCABULARY = [*_COMMON.split(), *sorted(_RARE, key=lambda word: random.Random(word).random())]
_CUMULATIVE_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))
SENTENCE_WORDS = 14
CATEGORIES = ["room", "service", "food", "location", "value"]


def write_study(
    folder: Path, reviews: int, annotators: int, open_share: float = 0.03, words: int = 70
) -> tuple[Path, Path]:
    """The reviews alone as CSV, and as JSON Lines with three readings of all but the open share."""
    chance = random.Random(0)
    bare, whole = folder / "reviews.csv", folder / "study.jsonl"
    with bare.open("w", newline="") as table, whole.open("w") as lines:
        rows = csv.writer(table)
        rows.writerow(["id", "text", "writer_rating", "site"])
        for number in range(reviews):
            text = " ".join(_sentence(chance) for _ in range(round(words / SENTENCE_WORDS)))
            rating = chance.randint(1, 10)
            readers = chance.sample(range(annotators), 3) if number >= reviews * open_share else []
            readings = [_reading(chance, f"a{reader}", text, rating) for reader in readers]
            rows.writerow([number, text, rating, "abc"[number % 3]])
            review = {"id": number, "text": text, "writer_rating": rating, "meta": {"site": "abc"[number % 3]}}
            lines.write(json.dumps(review | {"readings": readings}) + "\n")
    return bare, whole


def _sentence(chance: random.Random) -> str:
    return " ".join(chance.choices(VOCABULARY, cum_weights=_CUMULATIVE_WEIGHTS, k=SENTENCE_WORDS)).capitalize() + "."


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
