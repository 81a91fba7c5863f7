"""Arbitrary studies, exported and imported again."""

import csv
import io
from itertools import accumulate

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.support.study import BED, BED_REVIEW, Study, jsonl, load
from tests.support.tools import ROOT, SAMPLES

pytestmark = pytest.mark.django_db

AWKWARD = st.sampled_from([*" \t\r\n\"',;=+-@<>&\\", "NULL", "é", "e\u0301", "🚀", "bed", "\u2028", "\x85", " ; "])
AWKWARD |= st.sampled_from(["#", "_x000D_", "007", "1e3", "TRUE", "好", "<r>", "</r>"])
XML_TEXT = st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufffe\uffff")
ANY_TEXT = st.characters(codec="utf-8") | st.sampled_from("\0\x0c\uffff01")

SCHEMA = etree.XMLSchema(file=ROOT / "static" / "book-review.xsd")
# With it doccano's export is a zip, which names the annotators, and Label Studio's shows that spans were a task.
MARKED_BY_BOTH = {"text": BED_REVIEW, "readings": [{"annotator": name, "opinions": [BED]} for name in ("ann", "-Zoë")]}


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
            "category": draw(st.sampled_from(["room", '=<b> & "x"', "FOOD#QUALITY", "qualité-prix"])),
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
        "meta": draw(st.sampled_from([{}, {"site": "=1+1"}, {"rating": "high", "title": "'@x", "label": "a"}])),
        "readings": readings,
    }


def exported(records, format_name, then, **options):
    """The study's records, and what `then` makes of its export. Nothing stays in the database."""
    with transaction.atomic():
        first = load(jsonl(*({"id": f"0{n}"} | record for n, record in enumerate(records))), "a.jsonl", "first")
        content = first.export(format_name, **options)
        name = first.exported.file_name
        result = first.records(**options), then(content, name)
        transaction.set_rollback(True)
    return result


def round_trip(records, format_name, **options):
    """The file is imported as a person would: under its own name, and without saying its format."""
    return exported(records, format_name, lambda content, name: load(content, name, "again").records(), **options)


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


@settings(max_examples=20)
@given(studies(ANY_TEXT), st.booleans())
def test_xml_meets_its_schema(records, everything):
    exported(records, "xml", lambda xml, _: SCHEMA.assertValid(etree.fromstring(xml)), everything=everything)


def test_the_schema_takes_the_papers_form_and_refuses_others():
    paper = (SAMPLES / "book-review.xml").read_bytes()
    assert SCHEMA.validate(etree.fromstring(paper))
    assert not SCHEMA.validate(etree.fromstring(paper.replace(b' occurrence="2"', b"")))
    assert not SCHEMA.validate(etree.parse(SAMPLES / "semeval.xml"))


@settings(max_examples=25)
@given(studies(ANY_TEXT))
def test_xlsx_loses_nothing(records):
    before, after = round_trip(records, "xlsx")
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


def with_trimmed_targets(records):
    """An import from these tools takes white space at a target's ends for a slip of the mouse."""
    for record in records:
        for opinion in (opinion for reading in record["readings"] for opinion in reading["opinions"]):
            start, end = opinion["target"] or (0, 0)
            words = record["text"][start:end]
            opinion["target"] = [end - len(words.lstrip()), start + len(words.rstrip())] if words.strip() else None
    return records


def as_spans(record, reading_keys, *, untargeted, spelled=str):
    """What is left of its readings without sentences."""

    def opinion(o):
        return repr([o["target"], spelled(o["category"]), o["polarity"], o["terms"] if o["target"] else []])

    return {
        reading["annotator"]: (
            [reading[key] for key in reading_keys],
            sorted(opinion(o) for o in reading["opinions"] if o["target"] or untargeted),
        )
        for reading in record["readings"]
    }


@settings(max_examples=25)
@given(studies(ANY_TEXT).map(with_trimmed_targets))
@pytest.mark.parametrize(("format_name", "reading_keys"), [("label-studio", ["rating", "seconds"]), ("doccano", [])])
def test_label_studio_and_doccano_keep_the_review_and_its_spans(format_name, reading_keys, records):
    def kept(record):
        review = [record[key] for key in ("id", "text", "language", "writer_rating", "writer_scale", "meta")]
        return review, as_spans(record, reading_keys, untargeted=True)

    before, after = round_trip([*records, MARKED_BY_BOTH], format_name)
    assert sorted(map(kept, after), key=str) == sorted(map(kept, before), key=str)


@settings(max_examples=25)
@given(studies(ANY_TEXT).map(with_trimmed_targets))
def test_brat_keeps_texts_targets_and_terms(records):
    def kept(record):
        return record["id"], record["text"], as_spans(record, [], untargeted=False, spelled=only_letters)

    def only_letters(label):
        return "".join(filter(str.isalpha, label))

    def imported(content, name):
        return load(content, name, "again", encoding="utf-8").records()  # A text with a NUL seems to be no text.

    before, after = exported(records, "brat", imported)
    assert sorted(map(kept, after), key=str) == list(map(kept, before))


@settings(max_examples=25)
@given(reviews(ANY_TEXT))
def test_conll_has_every_character_and_the_targets_that_do_not_overlap(record):
    def visible(start, end):
        return [index for index in range(start, end) if text[index].strip() and text[index] >= " "]

    [before], content = exported([record], "conll", lambda content, _: content.decode(), labels="ann")
    text = before["text"]
    rows = [line.split("\t") for line in content.splitlines() if line and not line.startswith("# ")]
    assert [token for token, *_ in rows] == [text[int(start) : int(end)] for _, start, end, _, _ in rows]
    assert [i for _, start, end, _, _ in rows for i in range(int(start), int(end))] == visible(0, len(text))

    tagged = []
    for _, start, end, _, tag in rows:
        if tag[0] == "B":
            tagged.append((tag[2:], []))
        if tag != "O":
            tagged[-1][1].extend(range(int(start), int(end)))
    opinions = [opinion for opinion in before["readings"][0]["opinions"] if opinion["target"]]
    marked = [
        ("-".join(filter(None, [o["category"].replace(" ", "_"), o["polarity"]])), visible(*o["target"]))
        for o in opinions
    ]
    assert all(span in marked for span in tagged)
    for opinion, span in zip(opinions, marked, strict=True):
        start, end = opinion["target"]
        overlaps = sum(start < other["target"][1] and other["target"][0] < end for other in opinions) > 1
        assert span in tagged or overlaps or not span[1]


@pytest.mark.parametrize("format_name", ["ratings-csv", "opinions-csv"])
def test_no_cell_is_a_formula(format_name):
    opinion = {"target": [0, 2], "category": "@x", "terms": [[0, 4]]}
    reading = {"annotator": "+ann", "rating": 2, "opinions": [opinion]}
    study = Study.create([{"id": "-1", "text": "=1+1", "meta": {"=key": "=cmd"}, "readings": [reading]}])
    cells = [cell for row in csv.reader(io.StringIO(study.export(format_name).decode("utf-8-sig"))) for cell in row]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


@pytest.mark.parametrize("format_name", ["jsonl", "xml", "opinions-csv", "xlsx"])
def test_everything_keeps_states_kinds_and_rounds(format_name):
    readings = [
        {"annotator": "ann", "rating": 2, "opinions": []},
        {"annotator": "ann", "rating": 3, "opinions": [], "round": 2},
        {"annotator": "bob", "rating": 4, "opinions": [], "kind": "surplus"},
        {"annotator": "cy", "opinions": [], "state": "skipped", "note": "Not a review"},
    ]
    study = Study.create([{"text": "Fine.", "readings": readings}])
    content = study.export(format_name, everything=True)
    again = load(content, study.exported.file_name, "again")
    assert again.records(everything=True) == study.records(everything=True)
    assert [reading["rating"] for reading in again.readings()] == [3]
