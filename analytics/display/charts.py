"""The report's charts."""

from functools import partial

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analytics.display import numbers, svg
from analytics.display.blocks import Chart, Column, View, Words, at
from analytics.display.svg import Mark, Query
from analytics.measures.limits import MIN_REVIEWS_FOR_INTERVAL
from analytics.reporting.choices import selection_key

RATERS_AT_ONCE = 15
MOST_LABELS = 15

STAGES = {
    "marked": _("Marked by either"),
    "found": _("Found by both"),
    "boundary": _("Same boundary"),
    "category": _("Same category"),
    "polarity": _("Same polarity"),
    "terms": _("Same terms"),
}


def _distribution(who: str, title: str, view: View) -> str | None:
    distribution = view.report["ratings"]["distribution"]
    counts = distribution[who]
    rows = [
        (
            str(point),
            Mark(numbers.count(n), n / (max(counts) or 1), f"{point}: {n:,}", {"figure": selection_key(who, point)}),
        )
        for point, n in zip(distribution["points"], counts, strict=True)
    ]
    return svg.bars(title, rows, view.linker) if any(counts) else None


def _confusion(path: str, kind: str, title: str, view: View) -> str | None:
    """The lower half only: two readers have no order."""
    confusion = at(view.report, path)
    labels, pairs = confusion["labels"][: None if kind == "rating" else MOST_LABELS], confusion["pairs"]
    most = max(map(max, pairs), default=0)

    def cell(i: int, j: int) -> Mark | None:
        if j > i:
            return None
        n = pairs[i][j]
        link: Query = {"figure": selection_key(kind, *sorted([labels[i], labels[j]]))}
        meaning = f"{labels[i]}, {labels[j]}: {n:,}"
        return Mark(numbers.count(n), (n / most) ** 0.5, meaning, link) if n else Mark("", 0, meaning)

    names = list(map(str, labels))
    return svg.matrix(title, names, names, cell, view.linker) if most else None


def _heat(task: str, title: str, view: View) -> str | None:
    raters = view.heat[task]["raters"]
    rows, columns = (raters[block * RATERS_AT_ONCE :][:RATERS_AT_ONCE] for block in view.blocks)
    shown = {*rows, *columns}
    pairs = {frozenset([a, b]): (value, n) for a, b, value, n in view.heat[task]["pairs"] if a in shown and b in shown}

    def cell(i: int, j: int) -> Mark | None:
        if (pair := frozenset([rows[i], columns[j]])) not in pairs:
            return None
        value, n = pairs[pair]
        text = "–" if value is None else numbers.decimal(value)
        meaning = gettext("%(a)s and %(b)s: %(value)s on %(n)s reviews") % {
            "a": rows[i],
            "b": columns[j],
            "value": text,
            "n": n,
        }
        is_thin = n < MIN_REVIEWS_FOR_INTERVAL
        return Mark(
            f"({text})" if is_thin else text,
            0 if is_thin else value or 0,
            meaning,
            {"rater": [rows[i], columns[j]], "task": "rating" if task == "ratings" else task},
        )

    return svg.matrix(title, rows, columns, cell, view.linker) if len(raters) > 2 and rows and columns else None


def _funnel(title: str, view: View) -> str | None:
    stages = view.report["opinions"]["funnel"]
    total = stages[0]["opinions"]
    if not total:
        return None
    rows = []
    for stage in stages:
        label, part = str(STAGES[stage["stage"]]), stage["opinions"] / total
        text = f"{numbers.count(stage['opinions'])} ({numbers.percent(part)})"
        loses_some = stage["lost"] or (stage is stages[0] and stages[-1]["opinions"] < total)
        rows.append((label, Mark(text, part, f"{label}: {text}", {"figure": stage["reviews"]} if loses_some else None)))
    return svg.bars(title, rows, view.linker)


def _over_time(measure: str, title: str, view: View) -> str | None:
    rows = []
    for period in view.report["slices"]["time"]:
        if (figure := period[measure])["value"] is not None:
            cell = Column("", measure).cell(period)
            text = f"{cell.text}, n = {figure['n']:,}"
            interval = None if figure["low"] is None else (figure["low"], figure["high"])
            mark = Mark(
                text,
                figure["value"],
                f"{period['value']}: {cell.text} {cell.small}",
                {"figure": period["reviews"]},
                interval,
            )
            rows.append((period["value"], mark))
    return svg.bars(title, rows, view.linker) if len(rows) > 1 else None


def _heat_map(task: str, title: Words) -> Chart:
    note = _("Raters with most shared reviews come first. Figures in brackets rest on fewer than 10 reviews.")
    return Chart(f"{task}-heat-map", title, partial(_heat, task), note, heat_task=task)


_PAIRS_NOTE = _("Each two readers of a review count once. The diagonal is agreement.")

READERS_RATINGS = Chart("readers-ratings", _("The readers' ratings"), partial(_distribution, "readers"))
WRITERS_RATINGS = Chart(
    "writers-ratings", _("The writers' ratings, on the project's scale"), partial(_distribution, "writer")
)
RATING_CONFUSION = Chart(
    "rating-confusion",
    _("One reader's rating against another's"),
    partial(_confusion, "ratings.confusion", "rating"),
    _PAIRS_NOTE,
)
RATINGS_HEAT = _heat_map("ratings", _("Quadratic kappa of each pair"))
OPINIONS_HEAT = _heat_map("opinions", _("Target F1 of each pair"))
FUNNEL = Chart(
    "opinion-funnel",
    _("Where opinions part"),
    _funnel,
    _("Opinions with a target, over all pairs of readers. A bar opens the reviews that lose some at that stage."),
)
CATEGORY_CONFUSION = Chart(
    "category-confusion",
    _("Categories on matched targets"),
    partial(_confusion, "opinions.confusion.category", "category"),
    _("Each two readers of a target count once. At most the 15 commonest categories are shown."),
)
POLARITY_CONFUSION = Chart(
    "polarity-confusion",
    _("Polarities on matched targets"),
    partial(_confusion, "opinions.confusion.polarity", "polarity"),
    _PAIRS_NOTE,
)
ALPHA_OVER_TIME = Chart("alpha-over-time", _("Ordinal alpha over time"), partial(_over_time, "alpha"))
F1_OVER_TIME = Chart("target-f1-over-time", _("Target F1 over time"), partial(_over_time, "target_f1"))
