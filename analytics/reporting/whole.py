"""The whole report."""

from analytics.measures.limits import MOST_BUNDLES
from analytics.measures.statistic import reviews_needed
from analytics.reporting.calibration import calibration_rows
from analytics.reporting.disputes import worst_first
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.opinions import opinions_in_full
from analytics.reporting.profiles import profile_rows
from analytics.reporting.ratings import ratings_in_full
from analytics.reporting.slices import slices
from analytics.reporting.study import Report, Study


def agreement_report(study: Study) -> Report:
    """Afterwards, `study.selections` has the reviews behind the figures."""
    facts, ratings, aligned = study.facts, study.ratings(study.used), Aligned(study)
    on_ratings, on_opinions = ratings_in_full(ratings, study.selected), opinions_in_full(aligned)
    headlines = {"alpha": on_ratings["alpha"]["ordinal"], "target_f1": on_opinions["pooled"]["target_f1"]}
    study.selected.note(worst_first(study), "adjudication")
    return {
        "project": facts.slug,
        "study": facts,
        "used": study.tally() | {"bundles": MOST_BUNDLES if headlines["target_f1"].n > MOST_BUNDLES else None},
        "more_reviews_needed": {
            name: reviews_needed(figure, facts.wanted_margin) for name, figure in headlines.items()
        },
        "ratings": on_ratings,
        "opinions": on_opinions,
        "annotators": {"rows": profile_rows(aligned, ratings)},
        "calibration": {"rows": calibration_rows(study, ratings)},
        "slices": slices(aligned, ratings),
    }
