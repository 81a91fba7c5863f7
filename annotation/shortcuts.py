"""The letters that choose a category or a polarity on the annotation page."""

from collections.abc import Collection, Iterable
from string import ascii_lowercase

# Handled in static/workbench/keyboard.js.
PAGE_KEYS = {"g": "the guidelines", "x": "an opinion without a target"}
_USUAL_POLARITY_KEYS = {"positive": "p", "negative": "n", "neutral": "u"}


def polarity_keys(polarities: Iterable[str]) -> dict[str, str]:
    keys: dict[str, str] = {}
    for name in polarities:
        taken = {*PAGE_KEYS, *_USUAL_POLARITY_KEYS.values(), *keys.values()}
        keys[name] = _USUAL_POLARITY_KEYS.get(name.lower()) or free_key(name, taken)
    return keys


def reserved_keys(polarities: Iterable[str]) -> dict[str, str]:
    """Each key that a category cannot have, with what it does."""
    return PAGE_KEYS | {key: f"the polarity {name}" for name, key in polarity_keys(polarities).items() if key}


def free_key(name: str, taken: Collection[str]) -> str:
    """A letter of the name if one is free, else any free letter, else nothing."""
    letters = name.lower() + ascii_lowercase
    return next((letter for letter in letters if letter in ascii_lowercase and letter not in taken), "")
