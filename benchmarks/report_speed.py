"""The ratings report against a loop over scikit-learn, SciPy and statsmodels, and the time of the opinions report.

python -m benchmarks.report_speed
"""

import readerly.tuning  # noqa: F401  (as in Readerly's own processes)

# isort: split

import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy import stats
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from analytics.measures.limits import DRAWS
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.opinions import opinions_in_full
from analytics.reporting.ratings import ratings_report
from analytics.reporting.study import Study
from analytics.reporting.whole import agreement_report
from annotation.formats.choices import ReadOptions
from annotation.formats.findings import Findings
from annotation.formats.intake import gather
from annotation.formats.sources import Source
from annotation.records import StudyFacts
from benchmarks.corpus import write_study
from benchmarks.grid import seconds

REVIEWS = 10_000


def loop_over_libraries(table: np.ndarray) -> None:
    """Six measures of each pair and one of the readers: a part of what the ratings report gives."""
    generator = np.random.default_rng(0)
    for _ in range(DRAWS):
        drawn = table[generator.integers(0, len(table), len(table))]
        for a, b in combinations(drawn.T, 2):
            stats.pearsonr(a, b)
            stats.spearmanr(a, b)
            cohen_kappa_score(a > 5, b > 5)
            cohen_kappa_score(np.digitize(a, [4, 6, 8]), np.digitize(b, [4, 6, 8]))
            for weights in ("linear", "quadratic"):
                cohen_kappa_score(a, b, weights=weights)
        fleiss_kappa(aggregate_raters(drawn[:, 1:])[0])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Source.from_path(write_study(Path(folder), REVIEWS, annotators=3, open_share=0)[1])
        records = [entry.record for entry in gather([source], ReadOptions(), Findings()).values()]
    study = Study(records, StudyFacts())
    table = np.array(
        [[r.writer_rating, *(x.rating for x in sorted(r.readings, key=lambda x: x.annotator))] for r in records]
    )

    def ratings() -> None:
        ratings_report(study.ratings(study.used))

    def opinions() -> None:
        opinions_in_full(Aligned(study))

    def whole() -> None:
        agreement_report(Study(records, StudyFacts()))

    ours = seconds(ratings)
    print(f"{REVIEWS:,} reviews, each with its writer and 3 readers, and {DRAWS:,} draws")
    print(f"Ratings report:  {ours:.2f} s")
    print(f"Opinions report: {seconds(opinions):.2f} s")
    print(f"Whole report:    {seconds(whole):.2f} s")
    theirs = seconds(loop_over_libraries, table)
    print(f"Loop over the libraries: {theirs:.1f} s, {theirs / ours:.0f} times the ratings report")


if __name__ == "__main__":
    main()
