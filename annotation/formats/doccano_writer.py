"""Writes doccano's JSON Lines for projects with relations."""

from typing import IO, Any

import msgspec

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.span_labels import LINK, TERM, carried_fields, packed_label, review_labels, targeted
from annotation.records import Opinion, Span

_OWN_KEYS = {"label", "labels", "entities", "relations", "cats", "Comments", "data", "readings"}


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    for record, opinions in corpus.marked():
        line = carried_fields(record, _OWN_KEYS) | _labels(record.text, opinions)
        output.write(msgspec.json.encode(line) + b"\n")


def _labels(text: str, opinions: list[Opinion]) -> dict[str, Any]:
    entities: list[dict[str, Any]] = []
    relations: list[dict[str, Any]] = []

    def add(span: Span, label: str) -> int:
        start, end = (len(text[:edge].encode("utf-16-le")) // 2 for edge in span)  # As a browser counts.
        entities.append({"id": len(entities) + 1, "label": label, "start_offset": start, "end_offset": end})
        return len(entities)

    for target, opinion in targeted(opinions):
        target_id = add(target, packed_label(opinion))
        for term in opinion.terms:
            relations.append({"id": len(relations) + 1, "from_id": add(term, TERM), "to_id": target_id, "type": LINK})
    return {"entities": entities, "relations": relations, "cats": review_labels(opinions)}
