"""Part-of-speech tags, from whichever spaCy pipelines are installed."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.metadata import entry_points
from typing import Any

from annotation.errors import ReaderlyError


def installed_taggers() -> dict[str, str]:
    """A pipeline's name for each language. Finding them does not import spaCy."""
    names = sorted(entry_points(group="spacy_models").names, key=lambda name: (name.endswith("_sm"), name))
    return {name.partition("_")[0]: name for name in names if "_ent_" not in name and "_sent_" not in name}


def tag(name: str, sentences: Sequence[list[str]]) -> Iterator[list[str]]:
    pipeline = _pipeline(name)
    from spacy.tokens import Doc

    for tagged in pipeline.pipe(Doc(pipeline.vocab, words=words) for words in sentences):
        yield [token.tag_ or token.pos_ for token in tagged]


@cache
def _pipeline(name: str) -> Any:
    if name not in entry_points(group="spacy_models").names:
        raise ReaderlyError(f"The model needs the POS tagger {name}, which is not installed here. Retrain it.")
    import spacy

    return spacy.load(name, exclude=["parser", "ner", "lemmatizer", "senter"])
