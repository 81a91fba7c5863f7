"""The whole report."""

from analytics.consensus import disagreement
from analytics.measures.statistic import reviews_needed
from analytics.reporting.calibration import calibration_rows
from analytics.reporting.differences import differences
from analytics.reporting.opinions import Aligned, opinions_report
from analytics.reporting.profiles import profile_rows
from analytics.reporting.rating_data import Ratings
from analytics.reporting.ratings import ratings_in_full
from analytics.reporting.slices import slices
from analytics.reporting.study import Report, Study


def agreement_report(study: Study) -> Report:
    """Afterwards, `study.selections` has the reviews behind the figures."""
    facts = study.facts
    ratings = Ratings.of_records(study.records, study.used, facts.scale, facts.cuts)
    aligned = Aligned(study.marked(), [len(record.text) for record in study.records])
    on_ratings = ratings_in_full(ratings, study.selected)
    on_opinions = opinions_report(aligned) | differences(study, aligned)
    headlines = {"alpha": on_ratings["alpha"]["ordinal"], "target_f1": on_opinions["pooled"]["target_f1"]}

    # Adjudication takes every counting reading, assisted or not.
    scores = {
        index: disagreement(readings, facts.scale) for index, readings in enumerate(study.counting) if len(readings) > 1
    }
    study.select(sorted(scores, key=lambda index: -scores[index]), "adjudication")
    return {
        "project": facts.slug,
        "study": facts,
        "used": study.tally(),
        "more_reviews_needed": {
            name: reviews_needed(figure, facts.wanted_margin) for name, figure in headlines.items()
        },
        "ratings": on_ratings,
        "opinions": on_opinions,
        "annotators": {"rows": profile_rows(study, ratings, aligned)},
        "calibration": {"rows": calibration_rows(study, ratings)},
        "slices": slices(study, ratings),
    }
