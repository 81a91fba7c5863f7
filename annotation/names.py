"""Names of people, categories and polarities."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from annotation.errors import InvalidInputError, quoted

WRITER = "writer"
GOLD = "gold"
EVERYONE = "all"
MAX_NAME_LENGTH = 150
RESERVED_NAMES = (WRITER, GOLD, EVERYONE)


def clean_name(name: str, field: str) -> str:
    cleaned = " ".join(unicodedata.normalize("NFC", name).split())
    if not cleaned:
        raise InvalidInputError("a name cannot be empty", field)
    if len(cleaned) > MAX_NAME_LENGTH:
        raise InvalidInputError(f"{quoted(name)} is longer than {MAX_NAME_LENGTH} characters", field)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in cleaned):
        raise InvalidInputError(f"{quoted(name)} holds a control character", field)
    return cleaned


@lru_cache(maxsize=1024)  # An import asks for each reading.
def clean_username(name: str, field: str = "username") -> str:
    cleaned = clean_name(name, field)
    if name_key(cleaned) in RESERVED_NAMES:
        raise InvalidInputError(f"{quoted(cleaned)} is a reserved name; choose another", field)
    return cleaned


@lru_cache(maxsize=1024)
def name_key(name: str) -> str:
    """Equal for two spellings that people take for the same name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def refuse_repeats(names: Iterable[str], plural: str) -> None:
    seen = set()
    for name in names:
        if name_key(name) in seen:
            raise InvalidInputError(f"Two {plural} are named {quoted(name)}.")
        seen.add(name_key(name))
