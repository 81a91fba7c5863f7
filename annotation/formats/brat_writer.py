"""Writes brat's standoff format: a .txt and an .ann for each review, and the collection's settings."""

import re
from collections.abc import Iterable, Iterator
from itertools import count

from annotation.formats.corpus import Corpus
from annotation.formats.file_names import FileNames
from annotation.formats.findings import Findings
from annotation.formats.span_labels import LINK, TARGET, TERM, targeted
from annotation.records import Opinion, Span

_POLARITY = "Polarity"
_WITHIN_A_LINE = re.compile("[^\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]+")

Names = dict[str | None, str]


def files(corpus: Corpus, findings: Findings) -> Iterator[tuple[str, str]]:
    types = _brat_names(corpus.categories, {TERM, TARGET}, findings) | {None: TARGET}
    values = _brat_names(corpus.polarities, set(), findings)
    yield "annotation.conf", _configuration(types, values)
    file_names = FileNames()
    for record, opinions in corpus.marked():
        stem = file_names.stem(record.id)
        if stem != record.id:
            findings.notice("An id that cannot name a file was changed", f"{record.id!r} to {stem}")
        yield f"{stem}.txt", record.text
        yield f"{stem}.ann", "".join(_annotations(record.text, opinions, types, values))


def _brat_names(labels: Iterable[str], taken: set[str], findings: Findings) -> Names:
    names: Names = {}
    for label in labels:
        name = re.sub(r"[\s|,:<>!]|^\W", "_", label)  # These have a meaning in .ann files or in the settings.
        while name in taken:
            name += "_"
        if name != label:
            findings.notice(f"The label {label!r} is written as {name}, a name that brat allows")
        taken.add(name)
        names[label] = name
    return names


def _configuration(types: Names, values: Names) -> str:
    targets = "|".join(types.values())
    lines = [
        *("[entities]", *types.values(), TERM),
        *("[relations]", f"{LINK}\tArg1:{TERM}, Arg2:{targets}"),
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        *("[events]", "[attributes]"),
        *([f"{_POLARITY}\tArg:{targets}, Value:{'|'.join(values.values())}"] if values else ()),
    ]
    return "\n".join(lines) + "\n"


def _annotations(text: str, opinions: list[Opinion], types: Names, values: Names) -> Iterator[str]:
    spans, attributes, relations = count(1), count(1), count(1)
    for target, opinion in targeted(opinions):
        target_id = f"T{next(spans)}"
        yield f"{target_id}\t{types[opinion.category]} {_place(text, target)}\n"
        if opinion.polarity:
            yield f"A{next(attributes)}\t{_POLARITY} {target_id} {values[opinion.polarity]}\n"
        for term in opinion.terms:
            term_id = f"T{next(spans)}"
            yield f"{term_id}\t{TERM} {_place(text, term)}\n"
            yield f"R{next(relations)}\t{LINK} Arg1:{term_id} Arg2:{target_id}\n"


def _place(text: str, span: Span) -> str:
    """No fragment of a span may cross a line break, so a break at either end becomes an empty one."""
    fragments = [match.span() for match in _WITHIN_A_LINE.finditer(text, *span)]
    if not fragments or fragments[0][0] > span[0]:
        fragments.insert(0, (span[0], span[0]))
    if fragments[-1][1] < span[1]:
        fragments.append((span[1], span[1]))
    offsets = ";".join(f"{start} {end}" for start, end in fragments)
    return f"{offsets}\t{' '.join(text[start:end] for start, end in fragments)}"
