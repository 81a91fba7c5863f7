"""Which of two readers' opinions are the same one. Agreement and adjudication both rest on this."""

from collections.abc import Collection, Iterable, Sequence

from annotation.records import Opinion, Span

Matches = list[tuple[Opinion, Opinion]]
Labels = tuple[object, object, object]  # Whatever stands for an opinion's category, polarity and set of terms.


def match_spans(first: Collection[Span], second: Collection[Span]) -> list[tuple[Span, Span]]:
    """One to one. Equal spans match; of the rest, as many overlapping ones as can, and then the closest."""
    matches = [(span, span) for span in first if span in second]
    if len(matches) == len(first) or len(matches) == len(second):
        return matches
    rest = [span for span in second if span not in first]
    touching = [(a, b) for a in first if a not in second for b in rest if a[0] < b[1] and b[0] < a[1]]
    if len(touching) > 1 and not len(touching) == len({a for a, _ in touching}) == len({b for _, b in touching}):
        touching = _best_matching(touching)
    return matches + touching


def by_target(opinions: Sequence[Opinion]) -> dict[Span, list[Opinion]]:
    """The distinct opinions that have a target."""
    groups: dict[Span, list[Opinion]] = {}
    for opinion in opinions:
        if opinion.target and opinion not in (group := groups.setdefault(opinion.target, [])):
            group.append(opinion)
    return groups


def match_opinions(first: Sequence[Opinion], second: Sequence[Opinion]) -> Matches:
    """Among the opinions on two matched targets: one to one, the most alike first."""
    if len(first) == len(second) == 1:
        return [(first[0], second[0])]
    labels = ([(o.category, o.polarity, set(o.terms)) for o in side] for side in (first, second))
    return [(first[i], second[j]) for i, j in most_alike(*labels)]


def most_alike(first: Sequence[Labels], second: Sequence[Labels]) -> Iterable[tuple[int, int]]:
    """The positions of the opinions that pair up."""
    ranked = sorted(
        (a[0] != b[0], a[1] != b[1], a[2] != b[2], i, j) for i, a in enumerate(first) for j, b in enumerate(second)
    )
    chosen: dict[int, int] = {}
    for *_, i, j in ranked:
        if i not in chosen and j not in chosen.values():
            chosen[i] = j
    return chosen.items()


def _best_matching(touching: list[tuple[Span, Span]]) -> list[tuple[Span, Span]]:
    from scipy.optimize import linear_sum_assignment  # Seldom needed, and slow to import into the web server.

    rows, columns = sorted({a for a, _ in touching}), sorted({b for _, b in touching})

    def worth(a: Span, b: Span) -> float:
        shared = min(a[1], b[1]) - max(a[0], b[0])
        # One more match outweighs any gain in closeness.
        return len(rows) + shared / (max(a[1], b[1]) - min(a[0], b[0])) if shared > 0 else 0

    chosen = linear_sum_assignment([[worth(a, b) for b in columns] for a in rows], maximize=True)
    return [(rows[i], columns[j]) for i, j in zip(*chosen, strict=True) if worth(rows[i], columns[j])]
