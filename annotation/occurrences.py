"""Which repetition of a target in its sentence a span is. static/workbench/text.js shows the same number."""

import unicodedata

from annotation.records import Span


def occurrence(text: str, sentence: Span, target: Span) -> int:
    """From 1, counted on whole words, or on substrings where the target is not whole words."""
    sentence_text = text[sentence[0] : sentence[1]]
    start, end = target[0] - sentence[0], target[1] - sentence[0]
    matches = find_all(sentence_text, sentence_text[start:end])
    if len(matches) > 1 and is_whole_words(sentence_text, (start, end)):
        matches = [span for span in matches if is_whole_words(sentence_text, span)]
    return matches.index((start, end)) + 1


def find_all(text: str, wanted: str) -> list[Span]:
    spans = []
    start = text.find(wanted)
    while start >= 0:
        spans.append((start, start + len(wanted)))
        start = text.find(wanted, start + 1)
    return spans


def is_whole_words(text: str, span: Span) -> bool:
    return not any(0 < edge < len(text) and _in_word(text[edge - 1]) and _in_word(text[edge]) for edge in span)


def _in_word(character: str) -> bool:
    return unicodedata.category(character)[0] in "LNM"
