"""How often the 95% intervals of a study hold the true value.

python -m benchmarks.coverage [--studies 4000] [--reviews 200]

The truth is the figure on 200,000 simulated reviews, or on 200 times a study's if that is more.
Opinions within a review go right or wrong together.
"""

import readerly.tuning  # noqa: F401  (as in Readerly's own processes)

# isort: split

import argparse
import random
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from tabulate import tabulate

from analytics.measures.statistic import Statistic
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.opinions import opinions_report
from analytics.reporting.rating_data import Ratings
from analytics.reporting.ratings import ratings_report
from analytics.reporting.study import Study
from annotation.records import Opinion, ReadingRecord, ReviewRecord, StudyFacts

REVIEWS, TRUTH_REVIEWS = 200, 200_000
READERS = ("a", "b", "c")
CATEGORIES, POLARITIES = ["room", "service", "food", "value"], ["positive", "negative", "neutral"]


def simulated_ratings(seed: int, reviews: int) -> Ratings:
    generator = np.random.default_rng(seed)
    quality = generator.normal(6.3, 2.3, reviews)
    noise = {"writer": (0.4, 1.8), "a": (0, 1.0), "b": (-0.4, 1.2), "c": (0.2, 1.4)}
    given = {name: np.clip(np.round(quality + generator.normal(*own, reviews)), 1, 10) for name, own in noise.items()}
    return Ratings.of((i, name, value) for name, values in given.items() for i, value in enumerate(values.tolist()))


def simulated_opinions(seed: int, reviews: int) -> Aligned:
    chance = random.Random(seed)
    records = []
    for _ in range(reviews):
        sentences, slip = chance.randint(1, 6), chance.betavariate(2, 6)
        truths = [
            (chance.choice(CATEGORIES), chance.choices(POLARITIES, [5, 4, 1])[0], chance.randint(4, 9))
            for _ in range(sentences)
        ]

        def or_else(value: object, others: list, slip: float = slip) -> object:
            return chance.choice(others) if chance.random() < slip else value

        marked = {
            name: [
                Opinion(
                    i,
                    or_else((60 * i + or_else(10, [6, 10]), 60 * i + 10 + size), [None]),
                    or_else(category, CATEGORIES),
                    or_else(polarity, POLARITIES),
                    ((60 * i + or_else(30, [25, 30]), 60 * i + 36),),
                )
                for i, (category, polarity, size) in enumerate(truths)
                if chance.random() > slip
            ]
            for name in READERS
        }
        readings = [ReadingRecord(name, opinions=own) for name, own in marked.items()]
        records.append(ReviewRecord(text="x" * 60 * sentences, readings=readings))
    return Aligned(Study(records, StudyFacts()))


def statistics_in(value: object, path: str) -> dict[str, Statistic]:
    if isinstance(value, Statistic):
        return {path: value}
    parts = value.items() if isinstance(value, dict) else ()
    return {found: figure for key, part in parts for found, figure in statistics_in(part, f"{path}.{key}").items()}


def figures(seed: int, reviews: int) -> dict[str, Statistic]:
    ratings, opinions = (
        ratings_report(simulated_ratings(seed, reviews)),
        opinions_report(simulated_opinions(seed, reviews)),
    )
    ratings["pair"], opinions["pair"] = ratings["pairs"][-1], opinions["pairs"][0]
    return statistics_in(ratings, "ratings") | statistics_in(opinions, "opinions")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=4000)
    parser.add_argument("--reviews", type=int, default=REVIEWS, help="in each study; over 1,000, bundles are drawn")
    options = parser.parse_args()
    count = options.studies
    with ProcessPoolExecutor() as pool:
        large = pool.submit(figures, 0, max(TRUTH_REVIEWS, 200 * options.reviews))
        studies = list(pool.map(figures, range(1, count + 1), [options.reviews] * count, chunksize=20))
        truth = large.result()
    covered = {
        name: 100 * np.mean([study[name].low <= true.value <= study[name].high for study in studies])
        for name, true in truth.items()
    }
    print(
        tabulate(
            [[name, truth[name].value, share] for name, share in covered.items()],
            ["Figure", "Truth", "Covered, %"],
            floatfmt=("", ".3f", ".1f"),
        )
    )
    shares = np.array(list(covered.values()))
    inside = ((shares >= 93) & (shares <= 97)).sum()
    print(f"{count:,} studies. {inside} of {len(shares)} figures are covered 93-97% of the time.")
    print(f"From {shares.min():.1f} to {shares.max():.1f}, mean {shares.mean():.1f}.")


if __name__ == "__main__":
    main()
