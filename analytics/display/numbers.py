def decimal(value: float) -> str:
    text = f"{value:.2f}"
    return "0.00" if text == "-0.00" else text.replace("-", "−")


def percent(value: float) -> str:
    return f"{value:.0%}".replace("-", "−")


def count(value: float) -> str:
    return f"{value:,.0f}"


def probability(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"


def fine_percent(value: float) -> str:
    return f"{value:.1%}"


def points(value: float) -> str:
    """A difference of two shares."""
    text = f"{100 * value:+.1f}"
    return "0.0" if text[1:] == "0.0" else text.replace("-", "−")
