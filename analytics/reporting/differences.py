"""Where two readers' opinions part: the funnel, confused labels, and boundaries."""

from collections import Counter, defaultdict

from analytics.reporting.choices import selection_key
from analytics.reporting.opinions import Aligned
from analytics.reporting.study import Report, Study
from annotation.records import Opinion, Span

STAGES = ("marked", "found", "boundary", "category", "polarity", "terms")
MOST_LISTED = 10


def differences(study: Study, aligned: Aligned) -> Report:
    return {
        "funnel": _funnel(study, aligned),
        "confusion": {label: _confusion(study, aligned, label) for label in ("category", "polarity")},
        "boundaries": _boundaries(study, aligned),
    }


def _funnel(study: Study, aligned: Aligned) -> list[Report]:
    """Over all pairs of readers, the opinions with a target that are still the same at each stage."""
    lost: list[Counter[int]] = [Counter() for _ in range(len(STAGES) + 1)]
    for index, comparisons in aligned.by_review.items():
        readers = aligned.marks[index].values()
        marked = sum([len(group) for marks in readers for group in marks.by_target.values()]) * (len(readers) - 1)
        for comparison in comparisons:
            marked -= 2 * len(comparison.matches)
            for a, b in comparison.matches:
                lost[_first_difference(a, b)][index] += 1
        if marked:
            lost[1][index] = marked
    left = sum(stage.total() for stage in lost)
    lost_anywhere = sum(lost[:-1], Counter())
    rows = []
    for stage, name in enumerate(STAGES):
        left -= lost[stage].total()
        reviews = [index for index, _ in (lost[stage] if stage else lost_anywhere).most_common()]
        rows.append(
            {
                "stage": name,
                "opinions": left,
                "lost": lost[stage].total(),
                "reviews": study.select(reviews, "funnel", name),
            }
        )
    return rows


def _first_difference(a: Opinion, b: Opinion) -> int:
    if a.target != b.target:
        return 2
    if a.category != b.category:
        return 3
    if a.polarity != b.polarity:
        return 4
    return 5 if set(a.terms) != set(b.terms) else 6


def _confusion(study: Study, aligned: Aligned, label: str) -> Report:
    """How often two readers gave each two labels to a matched target. The commonest label comes first."""
    cells: dict[tuple[str, str], list[int]] = defaultdict(list)
    for index, comparisons in aligned.by_review.items():
        for comparison in comparisons:
            for a, b in comparison.matches:
                if (x := getattr(a, label)) and (y := getattr(b, label)):
                    cells[(x, y) if x < y else (y, x)].append(index)
    uses: Counter[str] = Counter()
    for (x, y), reviews in sorted(cells.items()):
        uses.update({x: len(reviews)})
        uses.update({y: len(reviews)})
        study.select(reviews, label, x, y)
    labels = [name for name, _ in uses.most_common()]
    confused = sorted((-len(reviews), x, y) for (x, y), reviews in cells.items() if x != y)[:MOST_LISTED]
    return {
        "labels": labels,
        "pairs": [[len(cells.get((min(x, y), max(x, y)), ())) for y in labels] for x in labels],
        "most_confused": [{"a": x, "b": y, "times": -n, "reviews": selection_key(label, x, y)} for n, x, y in confused],
    }


def _boundaries(study: Study, aligned: Aligned) -> list[Report]:
    """The words that one reader took into a target and another left out."""
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    examples: dict[tuple[str, str], list[str]] = {}
    for index, comparisons in aligned.by_review.items():
        text = study.records[index].text
        for a, b in sorted(pair for comparison in comparisons for pair in comparison.targets if pair[0] != pair[1]):
            for difference in _extra_words(text, a, b):
                found[difference].append(index)
                examples.setdefault(difference, sorted([text[slice(*a)], text[slice(*b)]], key=len))
    return [
        {
            "side": side,
            "words": words,
            "times": len(found[side, words]),
            "example": examples[side, words],
            "reviews": study.select(found[side, words], "boundary", side, words),
        }
        for side, words in sorted(found, key=lambda difference: (-len(found[difference]), difference))[:MOST_LISTED]
    ]


def _extra_words(text: str, a: Span, b: Span) -> list[tuple[str, str]]:
    edges = {"before": sorted([a[0], b[0]]), "after": sorted([a[1], b[1]])}
    return [(side, " ".join(text[start:end].lower().split())) for side, (start, end) in edges.items() if start < end]
