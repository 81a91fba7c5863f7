"""Writes Label Studio's JSON: an array of tasks, each with an annotation for each reading."""

from collections.abc import Iterator
from typing import IO, Any

import msgspec

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.span_labels import TARGET, TERM, carried_fields, review_labels, targeted
from annotation.records import ReadingRecord, ReviewRecord, Span

Json = dict[str, Any]


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    output.write(b"[")
    for index, record in enumerate(corpus.records()):
        output.write((b",\n" if index else b"\n") + msgspec.json.encode(_task(record)))
    output.write(b"\n]\n")


def _task(record: ReviewRecord) -> Json:
    annotations = [
        {
            "completed_by": {"email": reading.annotator},
            "was_cancelled": False,
            "lead_time": reading.seconds,
            "result": list(_results(record.text, reading)),
        }
        for reading in record.readings or ()
    ]
    return {"data": carried_fields(record), "annotations": annotations}


def _results(text: str, reading: ReadingRecord) -> Iterator[Json]:
    def region(region_id: str, span: Span, control: str, kind: str, label: str) -> Json:
        return _result(
            region_id, control, kind, {"start": span[0], "end": span[1], "text": text[slice(*span)], kind: [label]}
        )

    if reading.rating is not None:
        yield _result("rating", "rating", "rating", {"rating": reading.rating})
    if labels := review_labels(reading.opinions or ()):
        yield _result("review", "review", "choices", {"choices": labels})
    for number, (target, opinion) in enumerate(targeted(reading.opinions or ()), 1):
        target_id = f"o{number}"
        yield region(target_id, target, "category", "labels", opinion.category or TARGET)
        if opinion.polarity:
            yield region(target_id, target, "polarity", "choices", opinion.polarity)
        for term_number, term in enumerate(opinion.terms, 1):
            term_id = f"{target_id}t{term_number}"
            yield region(term_id, term, "category", "labels", TERM)
            yield {"type": "relation", "from_id": term_id, "to_id": target_id, "direction": "right"}


def _result(result_id: str, control: str, kind: str, value: Json) -> Json:
    return {"id": result_id, "from_name": control, "to_name": "text", "type": kind, "value": value}
