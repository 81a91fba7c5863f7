"""Invented reviews whose labels follow from their words, so that a sound model must find them."""

import random

import msgspec

from annotation.records import ReviewRecord, StudyFacts
from models_ml.examples import Example

THINGS = {"room": ["bed", "shower", "hot tub", "carpet"], "service": ["waiter", "night porter", "staff"]}
WORDS = {"positive": ["lovely", "excellent", "superb", "great"], "negative": ["awful", "dirty", "horrible", "poor"]}
FILLERS = ["We came on day {n}.", "It was trip {n} for us.", "Our door had number {n}."]


def labelled_reviews(count, readers=("ann",), seed=0):
    """The writers always say the opposite of the readers."""
    chance = random.Random(seed)
    reviews = []
    for number in range(count):
        polarity = ("positive", "negative")[number % 2]
        text = chance.choice(FILLERS).format(n=f"{seed}x{number}")
        opinions = []
        for sentence in (1, 2):
            category = chance.choice(list(THINGS))
            thing, word = chance.choice(THINGS[category]), chance.choice(WORDS[polarity])
            text += f" The {thing} was {word}."
            target, term = ([text.rindex(part), text.rindex(part) + len(part)] for part in (thing, word))
            opinions.append(
                {"sentence": sentence, "target": target, "category": category, "polarity": polarity, "terms": [term]}
            )
        rating = 9 if polarity == "positive" else 2
        readings = [{"annotator": name, "rating": rating, "opinions": opinions} for name in readers]
        reviews.append({"id": f"{seed}-{number}", "text": text, "writer_rating": 11 - rating, "readings": readings})
    return reviews


def examples_of(reviews, language="en"):
    records = (msgspec.convert({"language": language, "writer_scale": [1, 10]} | r, ReviewRecord) for r in reviews)
    return [Example(record, StudyFacts()) for record in records]


def noise(count, seed=0):
    """Random words with random labels. Each text is there three times, in another case or with other marks."""
    chance = random.Random(seed)
    reviews = []
    for _ in range(count):
        words = [f"w{chance.randrange(100, 700)}" for _ in range(10)]
        at = 5 * chance.randrange(10)
        opinion = {"sentence": 0, "target": [at, at + 4], "category": chance.choice("ab")}
        opinion["polarity"] = chance.choice(list(WORDS))
        readings = [{"annotator": "ann", "rating": chance.choice([2, 9]), "opinions": [opinion]}]
        text = " ".join(words)
        reviews += [{"text": copy, "readings": readings} for copy in (text, text.upper(), text + "!")]
    return [review | {"id": str(number)} for number, review in enumerate(reviews)]
