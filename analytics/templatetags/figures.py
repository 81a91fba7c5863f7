from typing import Any

from django import template

from analytics.display import numbers
from analytics.display.blocks import Cell, Column

register = template.Library()
register.filter("decimal", numbers.decimal)
register.filter("percent", numbers.percent)


@register.inclusion_tag("dashboard/figure.html")
def figure(statistic: dict[str, Any], unit: str = "decimal") -> dict[str, Cell]:
    """A statistic with its interval, or the reason that it is undefined."""
    return {"cell": Column("", lambda row: row, getattr(numbers, unit)).cell(statistic)}


@register.filter
def in_words(statistic: dict[str, Any]) -> str:
    cell = Column("", lambda row: row).cell(statistic)
    return (
        f"{cell.text} (95% CI {cell.small}; n = {statistic['n']:,})"
        if cell.small
        else f"{cell.text} (n = {statistic['n']:,})"
    )
