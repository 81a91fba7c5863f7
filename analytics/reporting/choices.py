"""What can be asked of a report. Apart from the rest, so that the web server can offer it without loading NumPy."""

# For each choice, the values of a reading's `assisted` that count.
ASSISTED_CHOICES = {"exclude": [False], "include": [False, True], "only": [True]}
PARTS = ("ratings", "opinions")


def selection_key(*parts: object) -> str:
    """Names the reviews behind a figure."""
    return "|".join(map(str, parts))
