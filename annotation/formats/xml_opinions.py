"""Turns an <Opinion>, <aspectTerm> or <aspectCategory> into an Opinion with offsets."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import UNSET

from annotation.errors import InvalidInputError, quoted
from annotation.formats.findings import Findings
from annotation.formats.label_mapping import TRANSLATED_POLARITIES
from annotation.formats.locating import candidates, same_words
from annotation.formats.wording import TERM_SEPARATOR
from annotation.records import Opinion, Span

NULL = "NULL"
_KNOWN_ATTRIBUTES = {
    "target",
    "term",
    "category",
    "polarity",
    "polarityterms",
    "occurrence",
    "from",
    "to",
    "termoffsets",
    "annotator",
}
_OFFSET_PAIR = re.compile(r"\s*(-?\d{1,9}),(-?\d{1,9})\s*")

Attributes = Mapping[str, str]


@dataclass(frozen=True)
class Setting:
    """Where an opinion stands."""

    text: str
    index: int | None  # None for an opinion of the whole review.
    sentence: Span
    origin: int  # The offset in the review that the file's offsets count from.


def read_opinion(attributes: Attributes, setting: Setting, findings: Findings, place: str) -> Opinion:
    for name in attributes.keys() - _KNOWN_ATTRIBUTES:
        findings.notice(f"An opinion's attribute {quoted(name)} is not one that Readerly keeps", place)
    named = attributes.get("target", attributes.get("term", ""))
    target = _find_target(named, attributes, setting, findings, place)
    unplaced_target = None if target else _value(named)
    if unplaced_target:
        findings.notice(
            "A target that is not in its sentence, or is there twice, keeps its words but has no span", place
        )
    terms, unplaced_terms = _find_terms(attributes, target, setting, findings, place)
    if unplaced_terms:
        findings.notice("A polarity term that is not in its review keeps its words but has no span", place)
    polarity = _value(attributes.get("polarity", ""))
    return Opinion(
        sentence=setting.index,
        target=target,
        category=_value(attributes.get("category", "")),
        polarity=polarity and TRANSLATED_POLARITIES.get(polarity.lower(), polarity),
        terms=tuple(terms),
        unplaced_target=unplaced_target or UNSET,
        unplaced_terms=tuple(unplaced_terms) or UNSET,
    )


def _value(attribute: str) -> str | None:
    return None if attribute.strip() in ("", NULL) else attribute.strip()


def _whole_number(attributes: Attributes, name: str) -> int | None:
    value = _value(attributes.get(name, ""))
    if value is not None and not re.fullmatch(r"-?\d{1,9}", value):
        raise InvalidInputError(f"{quoted(value)} is not a whole number", name)
    return None if value is None else int(value)


def _find_target(named: str, attributes: Attributes, setting: Setting, findings: Findings, place: str) -> Span | None:
    start, end = _whole_number(attributes, "from"), _whole_number(attributes, "to")
    given = None
    if start is not None and end is not None:
        given = (setting.origin + start, setting.origin + end)
        if setting.sentence[0] <= given[0] < given[1] <= setting.sentence[1]:
            there = setting.text[given[0] : given[1]]
            if there == named or not named:
                return given
            if named != NULL and same_words(there, named):
                findings.notice("A target differs from the text in case or spelling; the text's is kept", place)
                return given
    wanted = _value(named)
    if wanted is None:
        return None
    number = _whole_number(attributes, "occurrence")
    tiers = [spans for spans in candidates(setting.text, setting.sentence, wanted) if spans]
    span = next((spans[number - 1] for spans in tiers if number and 0 < number <= len(spans)), None)
    if span is None and tiers and len(tiers[0]) == 1:
        span = tiers[0][0]
        if number and not given:
            findings.notice("An occurrence number was past the target's only place in its sentence", place)
    if span and given:
        findings.notice("A target's offsets were wrong, and were repaired", place)
    return span


def _find_terms(
    attributes: Attributes, target: Span | None, setting: Setting, findings: Findings, place: str
) -> tuple[list[Span], list[str]]:
    named = attributes.get("polarityterms", "")
    spans: list[Span] = []
    if offsets := attributes.get("termoffsets"):
        pairs = [_OFFSET_PAIR.fullmatch(pair) for pair in offsets.split(";")]
        if not all(pairs):
            raise InvalidInputError(f"{quoted(offsets)} is not a list like 4,10;15,22", "termoffsets")
        given = [(setting.origin + int(pair[1]), setting.origin + int(pair[2])) for pair in pairs if pair]
        there = TERM_SEPARATOR.join(setting.text[start:end] for start, end in given)
        if named == there or named.startswith(there + TERM_SEPARATOR):
            spans, named = given, named[len(there) :]
        else:
            findings.notice("Term offsets did not match the terms, which were looked up instead", place)

    unplaced = []
    anchor = target or (setting.sentence[0], setting.sentence[0])
    for term in filter(None, map(_value, named.split(";"))):
        found = next(filter(None, candidates(setting.text, setting.sentence, term)), None) or next(
            filter(None, candidates(setting.text, (0, len(setting.text)), term, whole_words_only=True)), None
        )
        if not found:
            unplaced.append(term)
            continue
        if len(found) > 1:
            findings.notice("A polarity term occurs more than once; the one nearest its target was taken", place)
        # A term named twice stands for two places.
        spans.append(min(found, key=lambda span: (span in spans, max(span[0] - anchor[1], anchor[0] - span[1]))))
    return spans, unplaced
