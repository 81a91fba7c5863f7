"""The pieces that both XML writers are made of."""

import re
from collections.abc import Mapping
from typing import IO

from annotation.formats.findings import Findings
from annotation.records import Opinion

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
# A parser would turn a bare carriage return into a line feed, and white space in an attribute into spaces.
_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;", "\n": "&#10;", "\t": "&#9;"}
)
_NEEDS_ESCAPE = re.compile(f"[{''.join(map(chr, _ESCAPES))}]")
FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def escape(text: str) -> str:
    return text.translate(_ESCAPES) if _NEEDS_ESCAPE.search(text) else text


def attributes(values: Mapping[str, object]) -> str:
    return "".join([f' {name}="{escape(str(value))}"' for name, value in values.items() if value is not None])


def opinions_element(lines: list[str], indent: str) -> str:
    if not lines:
        return f"{indent}<Opinions/>\n"
    inside = "".join([f"{indent}  <Opinion{line}/>\n" for line in lines])
    return f"{indent}<Opinions>\n{inside}{indent}</Opinions>\n"


def by_sentence(opinions: list[Opinion] | None) -> dict[int | None, list[Opinion]]:
    groups: dict[int | None, list[Opinion]] = {}
    for opinion in opinions or ():
        groups.setdefault(opinion.sentence, []).append(opinion)
    return groups


def write_review(output: IO[bytes], markup: str, review_id: str, findings: Findings) -> None:
    """One character takes the place of each that XML cannot hold, so no offset moves."""
    markup, replaced = FORBIDDEN.subn("\ufffd", markup)
    if replaced:
        findings.notice("Control characters that XML cannot hold were replaced by U+FFFD", f"review {review_id}")
        markup = "  <!-- In the next review, U+FFFD replaces control characters that XML cannot hold. -->\n" + markup
    output.write(markup.encode())
