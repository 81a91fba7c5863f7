"""The little that a heat map needs of thousands of pairs."""

from collections import Counter
from collections.abc import Callable
from operator import itemgetter
from typing import Any

MEASURES = {"ratings": "quadratic_kappa", "opinions": "target_f1"}


def heat_of(report: dict[str, Any], value_of: Callable[[Any], Any] = itemgetter("value")) -> dict[str, Any]:
    """For each task: the raters, those with most shared reviews first, and [a, b, value, n] for each pair."""
    heat = {}
    for task, measure in MEASURES.items():
        pairs = report[task]["pairs"]
        shared: Counter[str] = Counter()
        for pair in pairs:
            shared[pair["a"]] += pair["n"]
            shared[pair["b"]] += pair["n"]
        heat[task] = {
            "raters": [name for name, _ in shared.most_common()],
            "pairs": [[pair["a"], pair["b"], value_of(pair[measure]), pair["n"]] for pair in pairs],
        }
    return heat
