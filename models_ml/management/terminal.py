"""Progress and scores for a terminal."""

from typing import Any

import msgspec
from django.core.management.base import OutputWrapper

from analytics.measures.statistic import Statistic
from models_ml.progress import Progress


def steps_to(output: OutputWrapper) -> Progress:
    """A line for each step as it begins."""
    said = {""}

    def say(share_done: float, step: str) -> None:
        if step not in said:
            said.add(step)
            output.write(f"{share_done:4.0%} {step}")

    return Progress(say)


def figure(statistic: Any) -> str:
    """Of a statistic as it is stored, or of none."""
    return "" if statistic is None else str(msgspec.convert(statistic, Statistic, from_attributes=True))
