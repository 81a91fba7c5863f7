"""Each person against gold, and against themselves on hidden repeats."""

import numpy as np

from analytics.measures import kappa
from analytics.measures.arrays import Ints, order_of, packed, ranks, run_starts, summed
from analytics.measures.statistic import resample_table, share, statistic
from analytics.reporting.columns import KINDS, NONE, STATES, Answers
from analytics.reporting.opinions import target_f1
from analytics.reporting.rating_data import ONE_RATING, Ratings, TableMeasures
from analytics.reporting.study import Report, Study


def calibration_rows(study: Study, ratings: Ratings) -> list[Report]:
    """A row for each person and kind of reading. Study readings are held against gold that may rest on them."""
    answers, references = study.answers, _references(study)
    compared = np.flatnonzero(references != NONE)
    by_name = ranks(np.array(KINDS))[answers.kind]
    compared = compared[order_of(answers.rater[compared], by_name[compared], answers.review[compared])]
    starts = run_starts(answers.rater[compared], by_name[compared])

    measures, size = TableMeasures(ratings), len(ratings.points)
    rows = []
    for own in np.split(compared, starts)[1:]:
        own = own[np.diff(answers.review[own], append=NONE) != 0]  # Of several rounds, the last.
        name, kind, other = study.names[answers.rater[own[0]]], KINDS[answers.kind[own[0]]], references[own]
        both = answers.rating[np.stack([own, other])]
        first, second = both[:, ~np.isnan(both).any(axis=0)].astype(int) - ratings.scale.low
        tables = resample_table(summed(first, second, None, (size, size)), name, kind)
        overlaps = [*study.marks.targets.overlap(own, other), answers.marked[own] & answers.marked[other]]
        rows.append(
            {
                "annotators": [name],
                "kind": kind,
                "n": len(own),
                "two_class_percent": share(float(measures.papers(tables[:1])["two_class.percent"][0]), len(first)),
                "quadratic_kappa": statistic(
                    kappa.cohen_kappa(tables, kappa.quadratic_distances(ratings.points)), len(first), ONE_RATING
                ),
                "target_f1": target_f1(np.column_stack(overlaps).astype(float), name, kind),
                "reviews": study.selected.note(answers.review[own], "calibration", kind, name),
            }
        )
    return rows


def _references(study: Study) -> Ints:
    """For each answer, the one that it is held against, or NONE."""
    answers = study.answers
    gold = np.full(len(study.ids), NONE)
    gold[answers.review[answers.is_gold]] = np.flatnonzero(answers.is_gold)
    unaided = (answers.state == STATES.index("submitted")) & ~answers.assisted
    tests = unaided & np.isin(answers.kind, [KINDS.index("practice"), KINDS.index("check")])
    references = np.where(study.used | tests, gold[answers.review], NONE)
    if len(repeats := np.flatnonzero(unaided & (answers.kind == KINDS.index("repeat")))):
        references[repeats] = _originals(answers)[repeats]
    return references


def _originals(answers: Answers) -> Ints:
    """For each answer, its person's submitted study reading of the same review and round, or NONE."""
    sitting = ranks(packed(answers.review, answers.rater, answers.round))
    submitted = (answers.kind == KINDS.index("study")) & (answers.state == STATES.index("submitted")) & ~answers.is_gold
    originals = np.full(len(sitting), NONE)
    originals[sitting[submitted]] = np.flatnonzero(submitted)
    return originals[sitting]
