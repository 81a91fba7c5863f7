import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache, partial

import regex

from annotation.records import Span

# Scripts that are written without spaces are taken a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}--[{_UNSPACED}]]"
_NOT = r"[nN]['’][tT]\b"
_TOKEN = regex.compile(rf"{_NOT}|{_LETTER}+?(?={_NOT})|{_LETTER}+|\.{{2,}}|(?=\S)\X", regex.V1)


def token_spans(text: str, span: Span) -> list[Span]:
    """The words and marks of this stretch of the text."""
    return [match.span() for match in _TOKEN.finditer(text, *span)]


@lru_cache(maxsize=500_000)
def folded(word: str) -> str:
    return unicodedata.normalize("NFC", word).lower().replace("’", "'")


@lru_cache(maxsize=500_000)
def lemma_of(word: str, language: str) -> str:
    """In lower case. The word itself, in a language that simplemma does not know."""
    word = folded(word)
    if word == "n't":
        return "not"
    lemmatize = _lemmatizer(language)
    return lemmatize(word).lower() if lemmatize else word


def is_word(token: str) -> bool:
    return token[0].isalnum()


def is_pause(token: str) -> bool:
    """Punctuation, other than what joins the parts of a word."""
    return not token[0].isalnum() and token not in "'’-"


def base_language(language: str) -> str:
    return language.partition("-")[0]


@cache
def _lemmatizer(language: str) -> Callable[[str], str] | None:
    import simplemma  # Not before it is needed: the web server imports this module as it starts.

    try:
        simplemma.lemmatize("a", language)
    except ValueError:
        return None
    return partial(simplemma.lemmatize, lang=language)
