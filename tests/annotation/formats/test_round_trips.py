"""Arbitrary studies, exported and imported again."""

import csv
import io
from itertools import accumulate

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.study import Study, jsonl, load

pytestmark = pytest.mark.django_db

AWKWARD = st.sampled_from([*" \t\r\n\"',;=+-@<>&\\", "NULL", "é", "e\u0301", "🚀", "bed", "\u2028", "\x85", " ; "])
XML_TEXT = st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufffe\uffff")
ANY_TEXT = st.characters(codec="utf-8") | st.sampled_from("\0\x0c\uffff01")


@st.composite
def reviews(draw, characters):
    words = st.lists(AWKWARD | characters, min_size=1, max_size=8).map("".join)
    sentence_texts = draw(st.lists(words, min_size=1, max_size=3).filter(lambda parts: "".join(parts).strip()))
    gaps = [draw(st.sampled_from(["", " ", "\r\n", "  "])) for _ in sentence_texts]
    parts = [part for pair in zip(gaps, sentence_texts, strict=True) for part in pair]
    ends = list(accumulate(map(len, parts)))
    text, sentences = "".join(parts), list(zip(ends[::2], ends[1::2], strict=True))

    def span(start, end):
        return sorted(draw(st.sets(st.integers(start, end), min_size=2, max_size=2)))

    def opinion(sentence):
        return {
            "sentence": sentence,
            "target": span(*sentences[sentence]) if draw(st.booleans()) else None,
            "category": draw(st.sampled_from(["room", '=<b> & "x"'])),
            "polarity": draw(st.sampled_from(["positive", "conflict", None])),
            "terms": [span(0, len(text)) for _ in range(draw(st.integers(0, 2)))],
        }

    readings = [
        {
            "annotator": name,
            "rating": draw(st.integers(1, 10)),
            "assisted": draw(st.booleans()),
            "seconds": draw(st.sampled_from([None, 0, 14.2])),
            "opinions": [opinion(i) for i in sorted(draw(st.lists(st.integers(0, len(sentences) - 1), max_size=3)))],
        }
        for name in draw(st.sampled_from([["ann"], ["ann", "-Zoë"]]))
    ]
    return {
        "text": text,
        "sentences": sentences,
        "writer_rating": draw(st.sampled_from([None, 0, 3.5, 5])),
        "writer_scale": [1, 5],
        "meta": draw(st.sampled_from([{}, {"site": "=1+1"}, {"rating": "high", "title": "'@x"}])),
        "readings": readings,
    }


def round_trip(records, format_name, **options):
    with transaction.atomic():
        first = load(jsonl(*({"id": f"0{n}"} | record for n, record in enumerate(records))), "a.jsonl", "first")
        again = load(first.export(format_name, **options), project="again", format=format_name)
        result = first.records(**options), again.records()
        transaction.set_rollback(True)
    return result


def studies(characters):
    return st.lists(reviews(characters), min_size=1, max_size=3)


@settings(max_examples=40)
@given(studies(ANY_TEXT))
def test_jsonl_loses_nothing(records):
    before, after = round_trip(records, "jsonl")
    assert after == before
    assert [record["text"] for record in after] == [record["text"] for record in records]


@settings(max_examples=60)
@given(studies(XML_TEXT))
def test_xml_loses_nothing(records):
    before, after = round_trip(records, "xml")
    assert after == before


@settings(max_examples=60)
@given(studies(XML_TEXT))
def test_opinions_csv_loses_nothing(records):
    before, after = round_trip(records, "opinions-csv")
    assert after == before


@settings(max_examples=40)
@given(studies(XML_TEXT))
def test_ratings_csv_loses_only_opinions_and_sentences(records):
    def kept(record):
        return record | {
            "sentences": None,
            "readings": [reading | {"opinions": None} for reading in record["readings"]],
        }

    before, after = round_trip(records, "ratings-csv")
    assert list(map(kept, after)) == list(map(kept, before))


@settings(max_examples=40)
@given(studies(XML_TEXT))
def test_semeval_keeps_sentences_targets_and_labels(records):
    def kept(record):
        sentences = record["sentences"]
        return [record["text"][start:end] for start, end in sentences], [
            (
                o["sentence"],
                [edge - sentences[o["sentence"]][0] for edge in o["target"] or ()],
                o["category"],
                o["polarity"],
            )
            for reading in record["readings"]
            for o in reading["opinions"]
        ]

    before, after = round_trip(records, "semeval", labels="ann")
    assert list(map(kept, after)) == list(map(kept, before))


@pytest.mark.parametrize("format_name", ["ratings-csv", "opinions-csv"])
def test_no_cell_is_a_formula(format_name):
    opinion = {"target": [0, 2], "category": "@x", "terms": [[0, 4]]}
    reading = {"annotator": "+ann", "rating": 2, "opinions": [opinion]}
    study = Study.create([{"id": "-1", "text": "=1+1", "meta": {"=key": "=cmd"}, "readings": [reading]}])
    cells = [cell for row in csv.reader(io.StringIO(study.export(format_name).decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


@pytest.mark.parametrize("format_name", ["jsonl", "xml", "opinions-csv"])
def test_everything_keeps_states_kinds_and_rounds(format_name):
    readings = [
        {"annotator": "ann", "rating": 2, "opinions": []},
        {"annotator": "ann", "rating": 3, "opinions": [], "round": 2},
        {"annotator": "bob", "rating": 4, "opinions": [], "kind": "surplus"},
        {"annotator": "cy", "opinions": [], "state": "skipped", "note": "Not a review"},
    ]
    study = Study.create([{"text": "Fine.", "readings": readings}])
    again = load(study.export(format_name, everything=True), project="again", format=format_name)
    assert again.records(everything=True) == study.records(everything=True)
    assert [reading["rating"] for reading in again.readings()] == [3]
