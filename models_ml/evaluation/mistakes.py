"""Where out-of-fold guesses differ from the labels, or from one reading."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import nlargest
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from annotation.records import Span
from models_ml.classifiers.learner import Guess, Label
from models_ml.evaluation.trials import Trial
from models_ml.questions import Case

MOST_KEPT = 500
CONFIDENT = 0.9


class Mistake(Struct, omit_defaults=True):
    review: str
    passage: Span
    target: Span | None
    # A class, or of a set the members that the other side lacks.
    labelled: str | list[Any]
    guessed: str | list[Any]
    confidence: float
    annotators: tuple[str, ...] = ()  # Those who said so, in a dispute.
    others: int = 0  # How many readers said what the model does.


def errors(trial: Trial) -> dict[str, Any]:
    return _surest([_mistake(case, case.label, guess) for case, guess in trial.scored if guess.label != case.label])


def disputes(trial: Trial) -> dict[str, Any]:
    """Of classes only: a span that a model is sure of is seldom more than a difference of boundary."""

    def found() -> Iterator[Mistake]:
        for case, guess in trial.guesses:
            if isinstance(guess.label, str) and guess.confidence >= CONFIDENT:
                sayers = defaultdict(list)
                for reading in case.example.readings:
                    sayers[trial.question.said(case, reading)].append(reading.annotator)
                for said in sorted(sayers.keys() - {None, guess.label}, key=str):
                    agreeing = len(sayers.get(guess.label, ()))
                    yield replace(_mistake(case, said, guess), annotators=tuple(sayers[said]), others=agreeing)

    return _surest(list(found()))


def _surest(mistakes: list[Mistake]) -> dict[str, Any]:
    """First those where most other readers side with the model, as they are likeliest to be slips."""
    kept = nlargest(MOST_KEPT, mistakes, key=lambda each: (each.others > len(each.annotators), each.confidence))
    return {"count": len(mistakes), "surest": kept}


def _mistake(case: Case, label: Label | None, guess: Guess) -> Mistake:
    sides: tuple[str | list[Any], ...] = str(label), str(guess.label)
    if isinstance(label, frozenset) and isinstance(guess.label, frozenset):
        sides = sorted(label - guess.label), sorted(guess.label - label)
    place = case.place
    return Mistake(case.example.record.id, place.passage.span, place.target, sides[0], sides[1], guess.confidence)
