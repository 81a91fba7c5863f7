"""Where two readers' opinions part: the funnel, confused labels, and boundaries."""

from collections import Counter, defaultdict

import numpy as np

from analytics.measures.arrays import Ints, order_of, run_starts, summed
from analytics.reporting.choices import selection_key
from analytics.reporting.opinion_pairs import Aligned
from analytics.reporting.study import Report
from annotation.records import Span

STAGES = ("marked", "found", "boundary", "category", "polarity", "terms")
MOST_LISTED = 10


def differences(aligned: Aligned) -> Report:
    study = aligned.study
    return {
        "funnel": _funnel(aligned),
        "confusion": {
            "category": _confusion(aligned, "category", study.opinions.category, study.categories),
            "polarity": _confusion(aligned, "polarity", study.opinions.polarity, study.polarities),
        },
        "boundaries": _boundaries(aligned),
    }


def _funnel(aligned: Aligned) -> list[Report]:
    """Over all pairs of readers, the opinions with a target that are still the same at each stage."""
    study, each, matches = aligned.study, aligned.comparisons, aligned.opinions
    marks, opinions = study.marks, study.opinions
    parts = (marks.place, opinions.category, opinions.polarity, marks.term_set)
    stages = np.select([part[matches.first] != part[matches.second] for part in parts], [2, 3, 4, 5], len(STAGES))
    # For each review: the opinions lost at each stage, and last those never lost.
    lost = summed(each.review[matches.comparison], stages, None, (len(study.ids), len(STAGES) + 1))
    marked = np.bincount(opinions.answer[marks.targeted], minlength=len(study.used))
    lost[:, 1] = each.by_review(marked[each.first] + marked[each.second]) - 2 * lost.sum(axis=1)
    totals, earliest = lost.sum(axis=0).astype(int).tolist(), (lost > 0).argmax(axis=1)

    rows = []
    for stage, name in enumerate(STAGES):
        here = lost[:, stage] if stage else lost[:, :-1].sum(axis=1)
        reviews = np.flatnonzero(here)
        worst_first = order_of(-here[reviews]) if stage else order_of(-here[reviews], earliest[reviews])
        rows.append(
            {
                "stage": name,
                "opinions": sum(totals[stage + 1 :]),
                "lost": totals[stage],
                "reviews": study.selected.note(reviews[worst_first], "funnel", name),
            }
        )
    return rows


def _confusion(aligned: Aligned, label: str, column: Ints, names: list[str]) -> Report:
    """How often two readers gave each two labels to a matched target. The commonest label comes first."""
    first, second = column[aligned.opinions.first], column[aligned.opinions.second]
    low, high = np.minimum(first, second), np.maximum(first, second)
    order = order_of(low, high)
    order = order[low[order] > 0]
    starts = run_starts(low[order], high[order])
    by_cell = np.split(aligned.comparisons.review[aligned.opinions.comparison[order]], starts)[1:]

    cells: dict[tuple[str, str], int] = {}
    uses: Counter[str] = Counter()
    for match, reviews in zip(order[starts], by_cell, strict=True):
        x, y = names[low[match]], names[high[match]]
        cells[x, y] = len(reviews)
        uses[x] += len(reviews)
        uses[y] += len(reviews)
        aligned.study.selected.note(reviews[run_starts(reviews)], label, x, y)
    labels = [name for name, _ in uses.most_common()]
    confused = sorted((-times, x, y) for (x, y), times in cells.items() if x != y)[:MOST_LISTED]
    return {
        "labels": labels,
        "pairs": [[cells.get((min(x, y), max(x, y)), 0) for y in labels] for x in labels],
        "most_confused": [{"a": x, "b": y, "times": -n, "reviews": selection_key(label, x, y)} for n, x, y in confused],
    }


def _boundaries(aligned: Aligned) -> list[Report]:
    """The words that one reader took into a target and another left out."""
    study, marks, opinions = aligned.study, aligned.study.marks, aligned.study.opinions
    first, second = (marks.targeted[marks.on_target[side]] for side in aligned.targets[1:])
    reviews = aligned.comparisons.review[aligned.targets.comparison]
    differing = np.flatnonzero(marks.place[first] != marks.place[second])
    order = differing[order_of(reviews[differing], marks.place[first[differing]], marks.place[second[differing]])]

    def targets(own: Ints) -> list[tuple[Span, str]]:
        columns = (column[own].tolist() for column in (opinions.start, opinions.end, opinions.words))
        return [((start, end), study.words[words]) for start, end, words in zip(*columns, strict=True)]

    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    examples: dict[tuple[str, str], tuple[str, str]] = {}
    for review, a, b in zip(reviews[order].tolist(), targets(first[order]), targets(second[order]), strict=True):
        for difference in _extra_words(*a, *b):
            found[difference].append(review)
            examples.setdefault(difference, (a[1], b[1]))
    return [
        {
            "side": side,
            "words": words,
            "times": len(found[side, words]),
            "example": sorted(examples[side, words], key=len),
            "reviews": study.selected.note(np.unique(found[side, words]), "boundary", side, words),
        }
        for side, words in sorted(found, key=lambda difference: (-len(found[difference]), difference))[:MOST_LISTED]
    ]


def _extra_words(a: Span, a_text: str, b: Span, b_text: str) -> list[tuple[str, str]]:
    """The two overlap, so whatever sticks out is part of the one that does."""
    extra = []
    if before := a[0] - b[0]:
        extra.append(("before", (b_text if before > 0 else a_text)[: abs(before)]))
    if after := a[1] - b[1]:
        extra.append(("after", (a_text if after > 0 else b_text)[-abs(after) :]))
    return [(side, " ".join(text.lower().split())) for side, text in extra]
