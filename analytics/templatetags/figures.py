from typing import Any

from django import template

register = template.Library()


@register.filter
def decimal(value: float) -> str:
    text = f"{value:.2f}"
    return "0.00" if text == "-0.00" else text.replace("-", "−")


@register.filter
def percent(value: float) -> str:
    return f"{value:.0%}".replace("-", "−")


@register.inclusion_tag("dashboard/figure.html")
def figure(statistic: dict[str, Any], unit: str = "decimal") -> dict[str, Any]:
    """A statistic with its interval, or the reason that it is undefined."""
    write = percent if unit == "percent" else decimal
    numbers = {name: write(statistic[name]) for name in ("value", "low", "high") if statistic[name] is not None}
    return numbers | {"undefined": statistic["undefined"]}
