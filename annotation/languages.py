import re

from annotation.errors import InvalidInputError, quoted

_CODE = re.compile(r"[A-Za-z]{2,3}(?:[-_][A-Za-z0-9]{2,8}){0,3}")


def is_language_code(text: str) -> bool:
    return _CODE.fullmatch(text) is not None


def clean_language(text: str) -> str:
    if not is_language_code(text.strip()):
        raise InvalidInputError(f"{quoted(text)} is not a language code like en, fr or pt-BR", "language")
    language, dash, region = text.strip().replace("_", "-").partition("-")
    return language.lower() + dash + region
