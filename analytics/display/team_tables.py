"""The tables on annotators, and on parts of the study."""

from django.utils.translation import gettext_lazy as _

from analytics.display import numbers
from analytics.display.blocks import Column, Table, Words
from analytics.display.columns import REVIEWS, of_figure

_ANNOTATOR = Column(_("Annotator"), lambda row: row["annotators"][0])
_TARGET_F1 = Column(_("Target F1"), "target_f1", task="marks_opinions")
_QUADRATIC_KAPPA = Column(_("Quadratic kappa"), "quadratic_kappa", task="rates")
_TENDENCIES = {"harsh": _("harsh"), "lenient": _("lenient"), "neither": _("neither")}
_COMPARED_WITH = {
    "study": _("Gold, on study reviews"),
    "practice": _("Gold, in practice"),
    "check": _("Gold, in hidden checks"),
    "repeat": _("Themselves, in hidden repeats"),
}


def _slice_table(name: str, title: Words, label: Column, note: Words = "") -> Table:
    columns = [label, REVIEWS, Column(_("Ordinal alpha"), "alpha", task="rates"), _TARGET_F1]
    return Table(f"by-{name}", title, f"slices.{name}", columns, of_figure, note, wide=False)


PROFILES = Table(
    "annotators",
    _("Each annotator against the rest"),
    "annotators.rows",
    [
        _ANNOTATOR,
        Column(_("Readings"), "n", numbers.count),
        Column(_("Points above the rest"), "bias", task="rates"),
        Column(_("Tendency"), lambda row: _TENDENCIES.get(row["tendency"]), task="rates"),
        _QUADRATIC_KAPPA,
        Column(_("Ordinal alpha without them"), "alpha_without", task="rates"),
        _TARGET_F1,
        Column(_("Median seconds"), "median_seconds", numbers.count),
    ],
    lambda row: {"rater": row["annotators"]},
    _("The rest are the other readers of the same reviews. Harsh or lenient means that the interval leaves out 0."),
)
CALIBRATION = Table(
    "gold-and-repeats",
    _("Against gold, and against themselves"),
    "calibration.rows",
    [
        _ANNOTATOR,
        Column(_("Compared with"), lambda row: _COMPARED_WITH[row["kind"]]),
        REVIEWS,
        Column(_("Agreement, 2 classes"), "two_class_percent", numbers.percent, task="rates"),
        _QUADRATIC_KAPPA,
        _TARGET_F1,
    ],
    of_figure,
    _("Gold on a study review may have been decided from this person's own reading, which flatters them."),
)
BY_METADATA = _slice_table(
    "metadata",
    _("By language and metadata"),
    Column(_("Reviews with"), lambda row: f"{row['by']}: {row['value']}"),
    _("Metadata with 2 to 30 values. Alpha is lower in a part whose reviews are more alike."),
)
BY_ASSISTANCE = _slice_table(
    "assistance",
    _("Unaided and assisted readings"),
    Column(_("Among"), lambda row: _("Assisted") if row["value"] == "assisted" else _("Unaided")),
)
BY_GUIDELINES = _slice_table(
    "guidelines",
    _("By version of the guidelines"),
    Column(_("Version"), "value"),
    _("Mixed: its readers had different versions."),
)
BY_TIME = _slice_table(
    "time", _("Over time"), Column(_("From"), "value"), _("A review belongs to the period of its last reading.")
)
