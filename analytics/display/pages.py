"""Which tables and charts each page of the dashboard has, and the files that they make."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from analytics.display import charts, opinion_tables, rating_tables, svg, team_tables
from analytics.display.blocks import Chart, Report, Row, Table, View, Words
from analytics.storage import TABLES


@dataclass(frozen=True)
class Page:
    name: str
    title: Words
    blocks: Sequence[Table | Chart]
    empty: Words
    task: str = ""


HALF_PAGE = 560  # Pixels.
_NOT_SHARED = _("This appears once two raters have a review in common.")

OVERVIEW = Page(
    "", _("Overview"), [rating_tables.PAIRS, opinion_tables.COUNTS, opinion_tables.PAIRS_IN_BRIEF], _NOT_SHARED
)
DETAILS = [
    Page(
        "ratings",
        _("Ratings"),
        [
            *(rating_tables.POOLED, rating_tables.POOLED_CLASSES, charts.RATING_CONFUSION, charts.READERS_RATINGS),
            *(
                charts.WRITERS_RATINGS,
                charts.RATINGS_HEAT,
                rating_tables.PAIRS_ON_THE_SCALE,
                rating_tables.PAIRS_ON_CLASSES,
            ),
        ],
        _NOT_SHARED,
        "rates",
    ),
    Page(
        "writer",
        _("Writer"),
        [
            rating_tables.WRITER_COMPARED,
            rating_tables.MISMATCHED,
            rating_tables.WRITER_WITHOUT_MIDPOINTS,
            rating_tables.WILLIAMS,
        ],
        _("This needs reviews with the writer's rating and a reader's. Import a file with a writer_rating column."),
        "rates",
    ),
    Page(
        "opinions",
        _("Opinions"),
        [
            *(charts.FUNNEL, opinion_tables.POOLED, charts.POLARITY_CONFUSION, opinion_tables.MOST_CONFUSED),
            *(opinion_tables.BOUNDARIES, charts.CATEGORY_CONFUSION, charts.OPINIONS_HEAT, opinion_tables.PAIRS),
        ],
        _NOT_SHARED,
        "marks_opinions",
    ),
    Page(
        "annotators",
        _("Annotators"),
        [team_tables.PROFILES, team_tables.CALIBRATION],
        _("This appears once someone has submitted."),
    ),
    Page(
        "slices",
        _("Slices"),
        [
            *(team_tables.BY_ASSISTANCE, team_tables.BY_METADATA, team_tables.BY_GUIDELINES, team_tables.BY_TIME),
            *(charts.ALPHA_OVER_TIME, charts.F1_OVER_TIME),
        ],
        _("This appears once shared reviews differ in metadata, language, time or guideline version."),
    ),
]
PAGES = {page.name: page for page in [OVERVIEW, *DETAILS]}


def laid_out(block: Table | Chart, view: View, rows: Sequence[Row] = ()) -> dict[str, Any] | None:
    """What the templates need of a chart, or of these rows of a table. None if there is nothing to show."""
    if isinstance(block, Chart):
        picture = block.draw(str(block.title), view)
        return (
            {"block": block, "svg": SafeString(picture), "wide": svg.width_of(picture) > HALF_PAGE} if picture else None
        )
    columns = block.columns_for(view.report)
    lines = [(view.linker and view.linker(block.link(row)), [column.cell(row) for column in columns]) for row in rows]
    if not lines:
        return None
    return {"block": block, "header": list(zip(columns, lines[0][1], strict=True)), "lines": lines, "wide": block.wide}


def files(view: View, blocks: Sequence[Table | Chart] = ()) -> Iterator[tuple[str, Callable[[], bytes | None]]]:
    """Each table's and chart's file name, and a function that gives its content or None. By default the dashboard's."""
    for block in blocks or [block for page in PAGES.values() for block in page.blocks]:
        if isinstance(block, Chart):
            yield f"{block.name}.svg", partial(_chart_file, block, view)
        elif block.all_rows(view.report):
            yield f"{block.name}.csv", partial(block.as_csv, view.report)
            yield f"{block.name}.tex", partial(block.as_latex, view.report)


def long_table(block: Table | Chart) -> str | None:
    """Which of the report's long tables it shows, if any."""
    return str(block.rows) if isinstance(block, Table) and block.rows in TABLES else None


def pages_of(facts: Report) -> list[Page]:
    return [page for page in PAGES.values() if not page.task or facts[page.task]]


def _chart_file(chart: Chart, view: View) -> bytes | None:
    picture = chart.draw(str(chart.title), view)
    return picture.encode() if picture else None
