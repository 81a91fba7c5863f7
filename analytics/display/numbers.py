def decimal(value: float) -> str:
    text = f"{value:.2f}"
    return "0.00" if text == "-0.00" else text.replace("-", "−")


def percent(value: float) -> str:
    return f"{value:.0%}".replace("-", "−")


def count(value: float) -> str:
    return f"{value:,.0f}"


def probability(value: float) -> str:
    return "< 0.001" if value < 0.001 else f"{value:.3f}"
