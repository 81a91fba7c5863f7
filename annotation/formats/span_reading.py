"""What Label Studio, doccano and brat share: labelled spans and links between them, which become opinions."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from annotation.errors import InvalidInputError, quoted
from annotation.formats.choices import Meaning
from annotation.formats.context import Context
from annotation.formats.findings import Findings
from annotation.formats.locating import candidates, same_words
from annotation.opinions import check_span
from annotation.records import Opinion, Span

UNMARKED = (
    "An item without marks was taken as unread, since the file cannot tell. "
    "If each was read, say so (--unmarked-is-read on the command line)"
)


@dataclass
class Region:
    spans: list[Span]  # Several where brat has fragments. None for a label on the whole review.
    labels: list[str] = field(default_factory=list)
    # Given beside the label, as an attribute or a choice.
    categories: list[str] = field(default_factory=list)
    polarity: str | None = None


class Link(NamedTuple):
    ends: tuple[str, str]
    label: str = ""


def opinions_of(
    text: str, regions: Mapping[str, Region], links: Iterable[Link], context: Context, place: str
) -> list[Opinion]:
    """A target is a span labelled with its category. A term is a span that is labelled so, and linked to targets."""
    findings = context.findings
    meanings = {key: _meanings(region, context) for key, region in regions.items()}
    terms = {key: found[0] for key, found in meanings.items() if found and all(m.use == "term" for m in found)}
    # A polarity can also be on the link or on the term. A target then has an opinion for each.
    terms_of: dict[str, dict[str | None, list[Span]]] = {}
    linked = set()
    for (first, second), label in links:
        if first not in regions or second not in regions:
            raise InvalidInputError(f"a relation joins {quoted(first)} and {quoted(second)}, but one is not there")
        term, target = (first, second) if first in terms else (second, first)
        if term in terms and target not in terms:
            polarity = context.labels.polarity(label) if context.labels.is_polarity(label) else terms[term].polarity
            terms_of.setdefault(target, {}).setdefault(polarity, []).extend(regions[term].spans)
            linked.add(term)
        elif meanings[first] and meanings[second]:
            findings.notice(
                "A relation that does not join a target and a term was not kept. If a label marks polarity terms, "
                "say so (--term-label on the command line)",
                place,
            )

    opinions = []
    for key, region in regions.items():
        if key in terms:
            if key not in linked and terms[key].polarity:
                opinions.append(Opinion(polarity=terms[key].polarity, terms=tuple(region.spans)))
            elif key not in linked:
                findings.notice("A polarity term without a target or a polarity was not kept", place)
            continue
        target_span = _target(text, region.spans, findings, place)
        for meaning in (meaning for meaning in meanings[key] if meaning.use == "target"):
            groups = terms_of.get(key) or {None: []}
            if meaning.polarity:
                groups = {meaning.polarity: [span for spans in groups.values() for span in spans]}
            opinions += [
                Opinion(target=target_span, category=meaning.category, polarity=polarity, terms=tuple(spans))
                for polarity, spans in groups.items()
                if target_span or meaning.category or polarity
            ]
    return opinions


def names_polarity(attribute: str) -> bool:
    return any(word in attribute.lower() for word in ("polar", "sentiment"))


def names_category(attribute: str) -> bool:
    return any(word in attribute.lower() for word in ("categor", "catégor", "aspect"))


def from_utf16(text: str, span: Span) -> Span:
    """Browsers count a character outside the Basic Multilingual Plane, such as an emoji, as two."""
    wide = [] if text.isascii() else [index for index, character in enumerate(text) if character > "\uffff"]
    return _without([index + number for number, index in enumerate(wide)], span)


def verified(text: str, span: Span, words: str | None, findings: Findings, place: str) -> Span:
    """The span, if it holds the words that the file gives with it. Otherwise where those words are."""
    if words is None or (span[0] >= 0 and text[span[0] : span[1]] == words):
        check_span(span, len(text), "span")
        return span
    for guess in (span, from_utf16(text, span), _counting_crlf_once(text, span)):
        if 0 <= guess[0] < guess[1] <= len(text) and same_words(text[guess[0] : guess[1]], words):
            if guess != span:
                findings.notice("Offsets that count emoji or line ends differently were converted", place)
            return guess
    found = next(filter(None, candidates(text, (0, len(text)), words)), []) if words.strip() else []
    if len(found) != 1:
        raise InvalidInputError(f"the text at {list(span)} is not {quoted(words)}, which it holds {len(found)} times")
    findings.notice("A span's offsets were wrong, and were repaired", place)
    return found[0]


def _meanings(region: Region, context: Context) -> list[Meaning]:
    labels = context.labels
    polarity = region.polarity and labels.polarity(region.polarity)
    meanings = [labels.meaning(label) for label in region.labels] or [Meaning()]
    if region.categories and all(meaning.use == "target" for meaning in meanings):
        polarity = polarity or meanings[0].polarity
        meanings = [labels.meaning(category, may_be_packed=False) for category in region.categories]
    meanings = [meaning for meaning in meanings if meaning.use != "ignore"]
    # A region with the labels FOOD and POSITIVE is one opinion.
    bare = [meaning for meaning in meanings if meaning.polarity and not meaning.category]
    if len(bare) == 1 and len(meanings) > 1:
        meanings.remove(bare[0])
        polarity = polarity or bare[0].polarity
    return [Meaning(meaning.category, polarity or meaning.polarity, meaning.use) for meaning in meanings]


def _target(text: str, spans: list[Span], findings: Findings, place: str) -> Span | None:
    if not spans:
        return None
    start, end = min(spans)[0], max(end for _, end in spans)
    if len(spans) > 1:
        findings.notice("A target in several fragments became one span from the first to the last", place)
    words = text[start:end]
    if not words.strip():
        raise InvalidInputError(f"the span {[start, end]} holds only white space")
    if words != words.strip():
        findings.notice("White space was trimmed from the ends of a target", place)
    return end - len(words.lstrip()), start + len(words.rstrip())


def _without(extra_units: list[int], span: Span) -> Span:
    return span[0] - bisect_left(extra_units, span[0]), span[1] - bisect_left(extra_units, span[1] - 1)


def _counting_crlf_once(text: str, span: Span) -> Span:
    """For offsets made before the text's line ends became Windows's."""
    start, end = span
    for index in (index for index in range(len(text)) if text.startswith("\r\n", index)):
        start, end = start + (index < start), end + (index < end)
    return start, end
