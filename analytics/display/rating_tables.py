"""The tables on ratings."""

from functools import partial

from django.utils.translation import gettext_lazy as _

from analytics.display import numbers
from analytics.display.blocks import Column, Report, Row, Table, Words, at
from analytics.display.columns import MEASURE_COLUMNS, PAIR, REVIEWS, measure_rows, of_figure, of_pair, shared
from analytics.reporting.choices import selection_key
from annotation.names import WRITER

_of_pair, _shared = partial(of_pair, "rating"), partial(shared, "rating")
_PAPERS = {
    "pearson": _("Pearson r"),
    "two_class.kappa": _("Kappa, 2 classes"),
    "two_class.percent": _("Agreement, 2 classes"),
    "four_class.kappa": _("Kappa, 4 classes"),
    "four_class.percent": _("Agreement, 4 classes"),
}
_POOLED = {
    "ratings.alpha.ordinal": _("Krippendorff's alpha, ordinal"),
    "ratings.alpha.interval": _("Krippendorff's alpha, interval"),
    "ratings.alpha.ratio": _("Krippendorff's alpha, ratio"),
    "ratings.alpha.nominal": _("Krippendorff's alpha, nominal"),
    "ratings.pooled.pearson": _("Pearson r"),
    "ratings.pooled.spearman": _("Spearman rho"),
    "ratings.pooled.linear_kappa": _("Linear kappa"),
    "ratings.pooled.quadratic_kappa": _("Quadratic kappa"),
    "ratings.pooled.ac2": _("Gwet's AC2, quadratic"),
}
_POOLED_CLASSES = {
    "ratings.pooled.two_class": _("2 classes"),
    "ratings.pooled.four_class": _("4 classes"),
    "ratings.pooled": _("Exact rating"),
}


def _pooled(report: Report) -> list[Row]:
    return measure_rows(_POOLED | {"ratings.pooled.icc": report["ratings"]["pooled"]["icc_form"]})(report)


def _pooled_classes(report: Report) -> list[Row]:
    rows = [{"name": name} | at(report, path) for path, name in _POOLED_CLASSES.items()]
    return rows if rows[0]["percent"]["n"] else []


def _comparison(part: str, report: Report) -> list[Row]:
    compared = report["ratings"]["writer_vs_readers"]
    compared = compared[part] if part else compared
    if not compared or not compared["pearson"]["difference"]["n"]:
        return []
    return [{"name": name, "p": at(compared["p_values"], path)} | at(compared, path) for path, name in _PAPERS.items()]


def _mismatched(report: Report) -> list[Row]:
    shares = report["ratings"]["writer_vs_readers"]["mismatched"]
    names = {"two_class": _("2 classes"), "four_class": _("4 classes")}
    return [
        {"name": names[key], "figure": share, "reviews": selection_key("mismatched", key)}
        for key, share in shares.items()
        if share["n"]
    ]


def _label_counts(row: Row) -> str:
    (both_negative, second_positive), (first_positive, both_positive) = row["two_class"]["counts"]
    return f"{both_negative:,} / {first_positive + second_positive:,} / {both_positive:,}"


def _writer_table(name: str, title: Words, part: str, note: Words) -> Table:
    columns = [
        Column(_("Measure"), "name"),
        Column(_("Reviews"), "difference.n", numbers.count),
        Column(_("Writer and reader"), "writer_reader"),
        Column(_("Two readers"), "reader_reader"),
        Column(_("Difference"), "difference"),
        Column("p", "p", numbers.probability),
    ]
    return Table(
        name,
        title,
        partial(_comparison, part),
        columns,
        lambda row: {"status": "shared", "rater": [WRITER], "task": "rating"},
        note,
    )


PAIRS = Table(
    "rating-pairs",
    _("Ratings, pair by pair"),
    "ratings.pairs",
    [
        PAIR,
        REVIEWS,
        *(
            Column(name, path, numbers.percent if "percent" in path else numbers.decimal)
            for path, name in _PAPERS.items()
        ),
        Column(_("Quadratic kappa"), "quadratic_kappa"),
    ],
    _of_pair,
    _("Maks and Vossen's Table 1. Pairs with no review in common are not listed."),
)
PAIRS_ON_THE_SCALE = Table(
    "rating-pairs-scale",
    _("Each pair, on the whole scale"),
    "ratings.pairs",
    [
        PAIR,
        REVIEWS,
        Column(_("Same rating"), "percent", numbers.percent),
        Column(_("Spearman rho"), "spearman"),
        Column(_("Linear kappa"), "linear_kappa"),
        Column(_("Quadratic kappa"), "quadratic_kappa"),
        Column(_("Gwet's AC2"), "ac2"),
        Column("ICC(2,1)", "icc"),
        Column(_("Ordinal alpha"), "alpha.ordinal"),
    ],
    _of_pair,
)
PAIRS_ON_CLASSES = Table(
    "rating-pairs-classes",
    _("Each pair, on classes"),
    "ratings.pairs",
    [
        PAIR,
        Column(_("Both negative / split / both positive"), _label_counts),
        Column(_("Kappa, 2"), "two_class.kappa"),
        Column(_("Scott's pi, 2"), "two_class.pi"),
        Column(_("AC1, 2"), "two_class.ac1"),
        Column(_("Kappa, 4"), "four_class.kappa"),
        Column(_("Scott's pi, 4"), "four_class.pi"),
        Column(_("AC1, 4"), "four_class.ac1"),
    ],
    _of_pair,
    _("Where nearly all reviews are in one class, kappa is low however well people agree. Gwet's AC1 is not."),
)
POOLED = Table("ratings-pooled", _("The readers together"), _pooled, MEASURE_COLUMNS, _shared, wide=False)
POOLED_CLASSES = Table(
    "ratings-pooled-classes",
    _("The readers together, on classes"),
    _pooled_classes,
    [
        Column(_("On"), "name"),
        Column(_("Agreement"), "percent", numbers.percent),
        Column(_("Fleiss' kappa"), "fleiss_kappa"),
        Column(_("Gwet's AC1"), "ac1"),
    ],
    _shared,
    wide=False,
)
WRITER_COMPARED = _writer_table(
    "writer-against-readers",
    _("The writer against the readers"),
    "",
    _("A positive difference means that the writer is the outlier. A coarser writers' scale lowers r by itself."),
)
WRITER_WITHOUT_MIDPOINTS = _writer_table(
    "writer-without-midpoints",
    _("The same, without midpoints"),
    "without_midpoints",
    _("Leaves out ratings in the middle of their scale, such as 3 of 5, which the classes force to one side."),
)
MISMATCHED = Table(
    "writer-mismatched",
    _("Reviews whose writer is in another class than the readers' median"),
    _mismatched,
    [
        Column(_("On"), "name"),
        Column(_("Share"), "figure", numbers.percent),
        Column(_("Of reviews"), "figure.n", numbers.count),
    ],
    of_figure,
    _("A row opens those reviews, the widest gap first."),
)
WILLIAMS = Table(
    "writer-williams",
    _("Is a reader closer to another reader than to the writer?"),
    "ratings.writer_vs_readers.williams",
    [
        Column(_("Reader"), "reader"),
        Column(_("Other reader"), "other"),
        REVIEWS,
        Column(_("r with the other"), "r_other"),
        Column(_("r with the writer"), "r_writer"),
        Column(_("Williams' t"), "t"),
        Column("p", "p", numbers.probability),
    ],
    lambda row: {"rater": [row["reader"], row["other"], WRITER], "task": "rating"},
    _("For the ten pairs with most reviews in common. The p-values are not corrected for several tests."),
)
