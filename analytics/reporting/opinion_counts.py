"""The book-review paper's Table 1."""

from itertools import combinations

import numpy as np

from analytics.measures.arrays import Ints, distinct, packed, ranks, run_starts
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.study import Report, Study

# Five people make 31 combinations. Larger teams get pairs and the whole team.
SMALL_TEAM = 5


def counts_in_common(aligned: Aligned) -> list[Report]:
    study, each = aligned.study, aligned.comparisons
    raters, reviews = study.answers.rater[each.answers], study.answers.review[each.answers]
    team = np.unique(raters).tolist()
    sizes = range(1, len(team) + 1) if len(team) <= SMALL_TEAM else [len(team)]
    totals = {group: [0, 0, 0, 0] for size in sizes for group in combinations(team, size)}

    # Each has a row for each member of a group, and a column for each review that a group did.
    tables = [each.answers[None], np.stack([each.first, each.second])]
    for group in totals:
        if len(group) > 2:
            own = np.flatnonzero(np.isin(raters, group))
            own = own[np.bincount(reviews[own])[reviews[own]] == len(group)]
            tables.append(each.answers[own].reshape(-1, len(group)).T)
    in_common = _InCommon(study)
    for answers in tables:
        members = study.answers.rater[answers]
        group_of = ranks(packed(*members))
        firsts, done = distinct(group_of)
        sums = [np.bincount(group_of, counts).astype(int) for counts in in_common.counts(answers)]
        totals.update(zip(map(tuple, members.T[firsts].tolist()), np.column_stack([done, *sums]).tolist(), strict=True))
    return [
        {
            "annotators": [study.names[rater] for rater in group],
            **dict(zip(("reviews", "targets", "categories", "polarities"), totals[group], strict=True)),
        }
        for group in sorted(totals, key=lambda group: (len(group), group))
    ]


class _InCommon:
    def __init__(self, study: Study) -> None:
        marks, opinions = study.marks, study.opinions
        self._targets = marks.targets
        self._labels = [
            (
                marks.sets(marks.place * kinds + labels, marks.has_target & (labels > 0)),
                kinds,
                np.bincount(opinions.answer[~marks.has_target & (labels > 0)], minlength=len(study.used)),
            )
            for labels, kinds in [
                (opinions.category, len(study.categories)),
                (opinions.polarity, len(study.polarities)),
            ]
        ]

    def counts(self, answers: Ints) -> list[Ints]:
        """The targets that all marked, and how many of those have a category, and a polarity, that all gave."""
        counts = [np.diff(self._targets.common(*answers).indptr)]
        for sets, kinds, untargeted in self._labels:
            common = sets.common(*answers)
            rows = np.repeat(np.arange(answers.shape[1]), np.diff(common.indptr))
            targets = np.bincount(rows[run_starts(rows, common.indices // kinds)], minlength=answers.shape[1])
            counts.append(targets + untargeted[answers[0]] if len(answers) == 1 else targets)
        return counts
