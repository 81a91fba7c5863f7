"""The tables on opinions."""

from functools import partial

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analytics.display import numbers
from analytics.display.blocks import Column, Row, Table, Words
from analytics.display.columns import MEASURE_COLUMNS, PAIR, REVIEWS, measure_rows, of_figure, of_pair, shared

_of_pair, _shared = partial(of_pair, "opinions"), partial(shared, "opinions")
_MEASURES = {
    "target_f1": _("Target F1, exact"),
    "target_overlap_f1": _("Target F1, overlap"),
    "term_f1": _("Term F1, exact"),
    "term_overlap_f1": _("Term F1, overlap"),
    "category_kappa": _("Category kappa"),
    "polarity_kappa": _("Polarity kappa"),
    "opinion_f1": _("Whole-opinion F1"),
    "labelled_f1": _("The same without terms"),
    "targetless_f1": _("Targetless F1"),
    "unitizing_alpha": _("Unitizing alpha"),
}
_MOST_NAMED = 5
_TIMES = Column(_("Times"), "times", numbers.count)


def _group(row: Row) -> str:
    names = row["annotators"]
    return " + ".join(names) if len(names) <= _MOST_NAMED else gettext("All %(count)s") % {"count": len(names)}


def _extra_words(row: Row) -> str:
    words = gettext("“%(words)s” before") if row["side"] == "before" else gettext("“%(words)s” after")
    return words % {"words": row["words"]}


def _pair_table(name: str, title: Words, measures: list[str], *, wide: bool = True) -> Table:
    columns = [PAIR, REVIEWS, *(Column(_MEASURES[measure], measure) for measure in measures)]
    return Table(name, title, "opinions.pairs", columns, _of_pair, wide=wide)


COUNTS = Table(
    "opinions-in-common",
    _("Opinions in common"),
    "opinions.counts",
    [
        Column(_("Annotators"), _group),
        Column(_("Reviews"), "reviews", numbers.count),
        Column(_("Targets"), "targets", numbers.count),
        Column(_("Categories"), "categories", numbers.count),
        Column(_("Polarities"), "polarities", numbers.count),
    ],
    lambda row: (
        {"rater": row["annotators"], "task": "opinions"} if len(row["annotators"]) <= _MOST_NAMED else _shared(row)
    ),
    _(
        "The book-review paper's Table 1. On the reviews that all in the row submitted: the exact targets that all "
        "marked, and how many of those they gave the same category and the same polarity."
    ),
    wide=False,
)
PAIRS_IN_BRIEF = _pair_table(
    "opinion-pairs-brief", _("Opinions, pair by pair"), ["target_f1", "targetless_f1"], wide=False
)
PAIRS = _pair_table(
    "opinion-pairs", _("Each pair"), [name for name in _MEASURES if name not in ("labelled_f1", "targetless_f1")]
)
POOLED = Table(
    "opinions-pooled",
    _("The readers together"),
    measure_rows({f"opinions.pooled.{measure}": name for measure, name in _MEASURES.items()}),
    MEASURE_COLUMNS,
    _shared,
    _("Kappas are on matched targets. Unitizing alpha counts characters, and unmarked text raises it."),
    wide=False,
)
MOST_CONFUSED = Table(
    "confused-categories",
    _("The most confused categories"),
    "opinions.confusion.category.most_confused",
    [Column(_("Categories"), lambda row: f"{row['a']} / {row['b']}"), _TIMES],
    of_figure,
    wide=False,
)
BOUNDARIES = Table(
    "boundary-differences",
    _("The commonest boundary differences"),
    "opinions.boundaries",
    [Column(_("One reader adds"), _extra_words), Column(_("As in"), lambda row: " / ".join(row["example"])), _TIMES],
    of_figure,
    wide=False,
)
