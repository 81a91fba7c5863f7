import re
import unicodedata
from functools import cache, lru_cache

import simplemma

# Scripts that are written without spaces are taken a character at a time.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"n't\b|[{_UNSPACED}]|[^\W_{_UNSPACED}]+?(?=n't\b)|(?:[^\W_{_UNSPACED}]|[\u0900-\u0dff])+")


def lemmas(text: str, language: str) -> list[str]:
    """The text's words as lower-case lemmas, or as they are in a language that simplemma does not know."""
    words = _WORD.findall(unicodedata.normalize("NFC", text).lower().replace("’", "'"))
    language = language.partition("-")[0]
    return [_lemma(word, language) for word in words] if _is_supported(language) else words


@lru_cache(maxsize=500_000)
def _lemma(word: str, language: str) -> str:
    return "not" if word == "n't" else simplemma.lemmatize(word, language).lower()


@cache
def _is_supported(language: str) -> bool:
    try:
        simplemma.lemmatize("a", language)
    except ValueError:
        return False
    return True
