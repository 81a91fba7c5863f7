"""An opinion's spans, and a scale, as words."""

from annotation.records import Opinion

TERM_SEPARATOR = " ; "


def target_text(text: str, opinion: Opinion) -> str | None:
    return text[opinion.target[0] : opinion.target[1]] if opinion.target else opinion.unplaced_target or None


def term_texts(text: str, opinion: Opinion) -> list[str]:
    return [*(text[start:end] for start, end in opinion.terms), *(opinion.unplaced_terms or ())]


def range_text(scale: tuple[float, float]) -> str:
    return f"{scale[0]:g} to {scale[1]:g}"  # Excel would turn 1-5 into a date.
