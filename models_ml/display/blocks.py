"""The stored comparisons as tables and charts."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from analytics.display import numbers, svg
from analytics.display.blocks import Chart, Column, Report, Row, Table, View, Words
from analytics.display.svg import Mark, Query
from models_ml import catalogue
from models_ml.display import names

_FOLDS = _("Cross-validated on the same folds. A difference whose interval leaves out 0 is unlikely to be chance.")
_VERDICTS = {
    "rising": _("More annotation should pay: the last doubling of the training reviews brought %(gain)s."),
    "flat": _("More annotation will hardly help this model: the last doubling brought %(gain)s."),
    "unclear": _("There are too few reviews to say whether more will pay: the last doubling brought %(gain)s."),
}
_SWAY = {
    "same_rating": (_("Gave the suggested rating"), numbers.fine_percent),
    "rating_gap": (_("Distance from the suggested rating"), numbers.decimal),
    "same_opinions": (_("F1 of their opinions with the suggested ones"), numbers.fine_percent),
    "seconds": (_("Seconds for a reading"), numbers.decimal),
}


def _no_link(row: Row) -> Query:
    return {}


def _share(label: Words, path: str | Callable[[Row], Any]) -> Column:
    return Column(label, path, numbers.fine_percent)


def _configurations(model: str, report: Report) -> list[Row]:
    """With the readers' own agreement as the last row."""
    found = report["configurations"].get(model)
    if not found:
        return []
    rows = [row | {"name": row["name"][0].upper() + row["name"][1:]} for row in found["rows"]]
    return [*rows, {"name": gettext("Two readers' agreement"), found["measure"]: found["human_agreement"]}]


def _of_sources(part: str, report: Report) -> list[Row]:
    return list(report["sources"][part]) if report["sources"] else []


def _curve(model: str, title: str, view: View) -> str | None:
    points = view.report["curves"].get(model, {}).get("points", ())
    rows = []
    for point in points:
        if (score := point["score"])["value"] is not None:
            label, cell = gettext("%(n)s reviews") % {"n": f"{point['reviews']:,}"}, _share("", "score").cell(point)
            interval = None if score["low"] is None else (score["low"], score["high"])
            rows.append((label, Mark(cell.text, score["value"], f"{label}: {cell.text} {cell.small}", None, interval)))
    return svg.bars(title, rows, None) if rows else None


def _learning(model: str, report: Report) -> Chart:
    note = ""
    if curve := report["curves"].get(model):
        cell = Column("", "last_doubling", numbers.points).cell(curve)
        gain = gettext("%(gain)s points (%(interval)s)") % {
            "gain": cell.text,
            "interval": cell.small or gettext("no interval"),
        }
        note = str(_VERDICTS[curve["verdict"]]) % {"gain": gain}
    title = gettext("%(model)s: learning curve") % {"model": names.TITLES[model]}
    return Chart(f"{model}-learning-curve", title, partial(_curve, model), note)


def _source(label: Words, key: str) -> Column:
    return Column(label, lambda row: names.source(row[key]))


_NAME = Column(_("Configuration"), "name")
_AGAINST_DEFAULT = Column(_("Points from the default"), lambda row: row.get("against_default"), numbers.points)
_ACCURACY = [_NAME, _share(_("Accuracy"), "accuracy"), _AGAINST_DEFAULT]

SOURCES = Table(
    "label-sources",
    _("The lexicon and naive Bayes, against each source of labels"),
    partial(_of_sources, "rows"),
    [
        _source(_("Labels"), "source"),
        Column(_("Reviews"), "n", numbers.count),
        _share(_("Another reader"), "readers"),
        _share(_("Majority class"), "majority.all"),
        _share(_("Lexicon"), "lexicon.all"),
        _share(_("Lexicon's ties"), "lexicon.tied"),
        _share(_("Naive Bayes"), "nb.all"),
    ],
    _no_link,
    _(
        "Accuracy on negative or positive, as published. A source is scored on the reviews that it shares with the "
        "writer. A tie of the lexicon counts as wrong. A reader is listed once they have found five reviews negative "
        "and five positive."
    ),
)
STRONG_SOURCES = Table(
    "label-sources-strong",
    _("The same, on strong reviews"),
    partial(_of_sources, "rows"),
    [
        _source(_("Labels"), "source"),
        Column(_("Reviews"), "strong_n", numbers.count),
        _share(_("Majority class"), "majority.strong"),
        _share(_("Lexicon"), "lexicon.strong"),
        _share(_("Naive Bayes"), "nb.strong"),
    ],
    _no_link,
    _("Those that the source puts in the lowest or the highest of the four classes."),
)
AGAINST_WRITER = Table(
    "against-the-writer",
    _("Do the models fit readers better than the writer?"),
    partial(_of_sources, "against_writer"),
    [
        _source(_("Labels"), "source"),
        Column(_("Model"), lambda row: _("Lexicon") if row["model"] == catalogue.LEXICON else _("Naive Bayes")),
        Column(_("On"), lambda row: _("all") if row["reviews"] == "all" else _("strong for both")),
        Column(_("Reviews"), "own.n", numbers.count),
        _share(_("These labels"), "own"),
        _share(_("The writer's"), "writer"),
        Column(_("McNemar's p"), "mcnemar", numbers.probability),
        Column(_("Chi-square p"), "chi_square", numbers.probability),
    ],
    _no_link,
    _("Both sides have the same reviews and folds. McNemar's exact test uses that; the paper's chi-square does not."),
)
RATING_CONFIGURATIONS = Table(
    "rating-models",
    _("The default and the published rating model"),
    partial(_configurations, catalogue.RATING),
    _ACCURACY,
    _no_link,
    _FOLDS,
    wide=False,
)
ABLATION = Table(
    "crf-ablation",
    _("Targets: the CRF's feature groups"),
    partial(_configurations, catalogue.TARGETS),
    [
        _NAME,
        _share(_("Precision"), lambda row: row.get("precision")),
        _share(_("Recall"), lambda row: row.get("recall")),
        _share(_("F1"), "f1"),
        _AGAINST_DEFAULT,
    ],
    _no_link,
    _FOLDS,
)
SWEEP = Table(
    "z-threshold-sweep",
    _("Polarity: the Z threshold"),
    partial(_configurations, catalogue.POLARITY),
    _ACCURACY,
    _no_link,
    _("Z scores come from the training folds alone. The best of many rows is partly luck: report the published one."),
    wide=False,
)


def _crossed(report: Report) -> Table:
    def tested_on(source: str) -> Column:
        return _share(gettext("Tested on %(source)s") % {"source": names.source(source)}, lambda r: r["tested"][source])

    rows = partial(_of_sources, "crossed")
    return Table(
        "trained-on-one-tested-on-another",
        _("Naive Bayes trained on one source and tested on another"),
        rows,
        [_source(_("Trained on"), "trained"), *(tested_on(row["trained"]) for row in rows(report))],
        _no_link,
        _("Cross-validated on the reviews that both have. Of the readers, the five with most reviews are listed."),
    )


def blocks_of(page: str, report: Report) -> list[Table | Chart]:
    if page == "ratings":
        return [
            RATING_CONFIGURATIONS,
            _learning(catalogue.RATING, report),
            SOURCES,
            STRONG_SOURCES,
            AGAINST_WRITER,
            _crossed(report),
        ]
    return [ABLATION, _learning(catalogue.TARGETS, report), _learning(catalogue.POLARITY, report), SWEEP]


def sway_lines(rows: list[Row] | None) -> list[dict[str, Any]]:
    lines = []
    for row in rows or ():
        title, write = _SWAY[row["measure"]]
        difference = numbers.points if write is numbers.fine_percent else write
        columns = [Column("", "shown", write), Column("", "withheld", write), Column("", "difference", difference)]
        lines.append({"title": title, "cells": [column.cell(row) for column in columns], **row})
    return lines
