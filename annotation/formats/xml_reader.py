"""Reads SemEval's XML and the book-review paper's. They share a shape: reviews of sentences with opinions."""

from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import Any

import msgspec
from lxml import etree

from annotation.errors import InvalidInputError, quoted
from annotation.formats.cells import parse_flag
from annotation.formats.context import Context
from annotation.formats.findings import Findings
from annotation.formats.sources import Placed, Records, Source
from annotation.formats.xml_opinions import Setting, read_opinion
from annotation.records import Opinion, ReadingRecord, ReviewRecord, Span

Element = etree._Element

# The optional attributes of <review> in our exports. Those marked True hold JSON.
REVIEW_ATTRIBUTES = {
    "language": False,
    "writer_rating": False,
    "writer_scale": True,
    "scale": True,
    "sections": True,
    "meta": True,
}
READING_ATTRIBUTES = ("rating", "assisted", "seconds", "state", "kind", "round", "guidelines", "note", "submitted_at")

_HOLDERS = ("Opinions", "opinions", "aspectTerms", "aspectCategories")
_OPINIONS = ("Opinion", "opinion", "aspectTerm", "aspectCategory")
_CHUNK = 2**16
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


def read(source: Source, context: Context) -> Records:
    findings, encoding = context.findings, context.options.encoding
    # In an annotated file, a review without <Opinions> was read and has none.
    annotated = any(
        _owner(review) is not None or (not _names_annotators(review) and next(review.iter(*_HOLDERS), None) is not None)
        for review in _reviews(source, encoding)
    )
    for review in _reviews(source, encoding):
        place = _place(source, review)
        faults = len(findings.faults)
        with findings.at(place):
            record, settings = _read_text(review)
            readings = _read_opinions(review, settings, source, findings)
            if annotated and not _names_annotators(review):
                readings.setdefault(None, [])
            record.readings = list(_readings(review, readings, _owner(review) or context.annotator))
            # A reading that lacks one of its opinions would be a wrong one.
            if len(findings.faults) == faults:
                yield Placed(place, record)


def _reviews(source: Source, encoding: str | None) -> Iterator[Element]:
    """One at a time, each dropped from the tree once it is read."""
    parser = etree.XMLPullParser(
        tag=("Review", "review", "sentence"),
        encoding="utf-8" if encoding else None,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    found = False

    def finished() -> Iterator[Element]:
        nonlocal found
        for _, element in parser.read_events():
            parent = element.getparent()
            # SemEval 2014 has no reviews: each sentence stands alone.
            if element.tag != "sentence" or (
                parent is not None and parent.tag == "sentences" and parent.getparent() is None
            ):
                _refuse_entities(source, element, check_declarations=not found)
                found = True
                yield element
                element.clear(keep_tail=True)
                while parent is not None and element.getprevious() is not None:
                    del parent[0]

    try:
        for chunk in _chunks(source, encoding):
            parser.feed(chunk)
            yield from finished()
        root = parser.close()
        yield from finished()
    except etree.XMLSyntaxError as error:
        raise source.fault(f"this is not well-formed XML: {error.msg}", error.lineno) from None
    if not found:
        raise source.fault(f"<{root.tag!s}> holds no <Review> or <review>: this is neither SemEval nor book-review XML")


def _chunks(source: Source, encoding: str | None) -> Iterator[bytes]:
    if encoding:
        with source.open_text(encoding) as text:
            yield from (chunk.encode() for chunk in iter(partial(text.read, _CHUNK), ""))
    else:
        with source.open() as stream:
            yield from iter(partial(stream.read, _CHUNK), b"")


def _refuse_entities(source: Source, review: Element, *, check_declarations: bool) -> None:
    declarations = review.getroottree().docinfo.internalDTD if check_declarations else None
    if (declarations is not None and declarations.entities()) or next(review.iter(etree.Entity), None) is not None:
        raise source.fault("it uses XML entities of its own, which are never expanded. Write them out as text")


def _owner(review: Element) -> str | None:
    """The annotator of the whole file."""
    root = review.getroottree().getroot()
    return None if root is review else root.get("annotator")


def _place(source: Source, element: Element) -> str:
    return f"{source.name}, line {element.sourceline}"


def _names_annotators(review: Element) -> bool:
    return any(
        element.get("annotator") is not None for element in review.iter("Review", "review", *_HOLDERS, *_OPINIONS)
    )


def _read_text(review: Element) -> tuple[ReviewRecord, dict[Element, Setting]]:
    elements = list(review.iter("sentence"))
    text = ""
    spans: list[Span] = []
    origins = []
    for element in elements:
        if len(holders := element.findall("text")) != 1:
            raise InvalidInputError(f"the <sentence> on line {element.sourceline} has {len(holders) or 'no'} <text>")
        holder = holders[0]
        words = given = "".join(holder.itertext())
        text += element.get("before", " " if spans else "")
        # The paper pads its sentences with spaces. SemEval's are kept as they are.
        if review.tag == "review" and holder.get(_XML_SPACE) != "preserve":
            words = given.strip()
        origins.append(len(text) - given.find(words))
        spans.append((len(text), len(text) + len(words)))
        text += words
    text += review.get("after", "")

    fields: dict[str, Any] = {"id": review.get("rid") or review.get("id", ""), "text": text}
    for name, is_json in REVIEW_ATTRIBUTES.items():
        if value := review.get(name):
            try:
                fields[name] = msgspec.json.decode(value) if is_json else value
            except (msgspec.DecodeError, RecursionError):
                raise InvalidInputError(f"{quoted(value)} is not JSON", name) from None
    record = _convert(fields, ReviewRecord)
    known = {"id", "rid", "annotator", "after", "OutOfScope", *REVIEW_ATTRIBUTES, *READING_ATTRIBUTES}
    record.meta |= {name: value for name, value in review.items() if name not in known}
    record.sentences = spans
    ids = [element.get("id", "") for element in elements]
    if any(ids) and ids != [str(number) for number in range(1, len(ids) + 1)]:
        record.sentence_ids = ids
    record.out_of_scope = [i for i, e in enumerate(elements) if parse_flag(e.get("OutOfScope", ""), "OutOfScope")]

    settings = {review: Setting(text, None, (0, len(text)), 0)}
    settings |= {element: Setting(text, i, spans[i], origins[i]) for i, element in enumerate(elements)}
    return record, settings


def _read_opinions(
    review: Element, settings: dict[Element, Setting], source: Source, findings: Findings
) -> dict[str | None, list[Opinion]]:
    """Each annotator's opinions, under None where the file names nobody."""
    readings: dict[str | None, list[Opinion]] = {}
    for element in review.iter(*_HOLDERS, *_OPINIONS):
        lineage = [element, *takewhile(lambda parent: parent is not review.getparent(), element.iterancestors())]
        annotator = next((name for owner in lineage if (name := owner.get("annotator")) is not None), None)
        if element.tag in _OPINIONS:
            setting = next(settings[owner] for owner in lineage if owner in settings)
            place = _place(source, element)
            with findings.at(place):
                readings.setdefault(annotator, []).append(
                    read_opinion({name.lower(): value for name, value in element.items()}, setting, findings, place)
                )
        elif annotator is not None:
            readings.setdefault(annotator, [])
    return readings


def _readings(review: Element, opinions: dict[str | None, list[Opinion]], default: str) -> Iterator[ReadingRecord]:
    own = review.get("annotator")
    details = {name: value for name in READING_ATTRIBUTES if (value := review.get(name))}
    if own is not None or "rating" in details or None in opinions:
        reading = _convert({"annotator": default if own is None else own, **details}, ReadingRecord)
        reading.opinions = opinions.pop(own, None)
        yield reading
    for annotator, marked in opinions.items():
        yield ReadingRecord(annotator=annotator or "", opinions=marked)


def _convert(fields: dict[str, Any], kind: type[Any]) -> Any:
    try:
        return msgspec.convert(fields, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InvalidInputError(str(error).replace("`$.", "`")) from None
