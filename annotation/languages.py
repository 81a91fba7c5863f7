import re
from collections.abc import Sequence

from annotation.errors import InvalidInputError, quoted

_SHORTEST_TO_TELL = 80
_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")


def is_language_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def clean_language(text: str) -> str:
    if not is_language_code(text.strip()):
        raise InvalidInputError(f"{quoted(text)} is not a language code like en, fr or pt-BR", "language")
    language, dash, region = text.strip().replace("_", "-").partition("-")
    return language.lower() + dash + region


def language_other_than_english(texts: Sequence[str]) -> str | None:
    """The language that the texts are mostly in, where there is enough of them to tell."""
    sample = " ".join(text[:300] for text in texts)
    import chardet  # Imported late, to keep start-up quick.

    language = chardet.detect(sample.encode())["language"]
    if language == "en" or len(sample) < _SHORTEST_TO_TELL:
        return None
    from simplemma import in_target_language  # Slow to load, and seldom needed.

    # A guess from letters alone goes astray on repetitive English.
    return language if in_target_language(sample, lang="en") < 0.5 else None
