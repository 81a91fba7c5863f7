"""Label Studio, doccano and brat."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import BadFileError, InvalidInputError
from annotation.formats.choices import Meaning, ReadOptions
from annotation.formats.findings import Findings
from annotation.formats.intake import gather
from annotation.formats.sources import Source
from tests.support.study import BED, BED_REVIEW, jsonl, load, load_files, load_samples, zipped

pytestmark = pytest.mark.django_db


def marks(study):
    return {
        (record["id"], reading["annotator"].partition("@")[0]): reading["opinions"]
        for record in study.records()
        for reading in record["readings"]
    }


def region(name, start, end, control="label", **value):
    return {"id": name, "type": next(iter(value)), "from_name": control, "value": {"start": start, "end": end, **value}}


def tasks(*annotations, text=BED_REVIEW):
    return json.dumps([{"id": 7, "data": {"text": text}, "annotations": list(annotations)}])


def by(who, *results, **details):
    return {"completed_by": who, "result": list(results), **details}


def stars(number):
    return {"type": "rating", "from_name": "rating", "value": {"rating": number}}


@pytest.mark.parametrize("name", ["label-studio.json", "doccano", "brat"])
def test_each_tools_sample_is_the_same_study(name):
    expected = marks(load_samples("study.jsonl", project="ours"))
    assert len(expected) == 3
    assert marks(load_samples(name)) == expected
    assert load_samples(name).summary.known_readings == 3


@pytest.mark.parametrize("format_name", ["label-studio", "doccano", "brat", "xlsx", "semeval"])
def test_our_own_export_comes_back_with_its_readings_that_found_nothing(make_study, format_name):
    opinion = BED | {"terms": []} if format_name == "semeval" else BED
    readings = [{"annotator": "ann", "opinions": [opinion]}, {"annotator": "bob", "opinions": []}]
    study = make_study([{"text": BED_REVIEW, "readings": readings}])
    content = study.export(format_name)
    assert marks(load(content, study.exported.file_name, "again")) == marks(study)


@settings(max_examples=60)
@given(st.lists(st.text(st.sampled_from("a é\u0301🚀🇫🇷\n\r中\u200d"), max_size=6), min_size=3, max_size=3))
def test_offsets_cut_the_same_words_out_however_they_are_counted(pieces):
    before, words, after = pieces[0], f"x{pieces[1]}🚀", pieces[2]
    text, span = before + words + after, (len(before), len(before + words))
    units = [len(part.encode("utf-16-le")) // 2 for part in (before, before + words)]
    files = {
        "a.jsonl": jsonl({"text": text, "label": [[*units, "room"]]}),
        "points.json": tasks(by(1, region("a", *span, labels=["room"], text=words)), text=text),
    }
    for name, content in files.items():
        [entry] = gather([Source(name, content.encode())], ReadOptions(), Findings()).values()
        assert entry.record.readings[0].opinions[0].target == span


@pytest.mark.parametrize(
    ("label", "category", "polarity"),
    [
        ("FOOD-POSITIVE", "FOOD", "positive"),
        ("FOOD#QUALITY#neg", "FOOD#QUALITY", "negative"),
        ("NEG_wi-fi", "wi-fi", "negative"),
        ("Négatif", None, "negative"),
        ("mixed grill", "mixed grill", None),
        ("Aspect", None, None),
    ],
)
def test_a_packed_label(label, category, polarity):
    [[opinion]] = marks(load(jsonl({"text": BED_REVIEW, "label": [[17, 20, label]]}), "ann.jsonl")).values()
    assert (opinion["category"], opinion["polarity"]) == (category, polarity)


def test_labels_are_mapped_as_the_person_says():
    entities = [
        {"id": number, "label": label, "start_offset": start, "end_offset": end}
        for number, (label, start, end) in enumerate([("B-", 17, 21), ("Cue", 25, 29), ("Junk", 0, 6)])
    ]
    content = jsonl({"id": 1, "text": BED_REVIEW, "entities": entities, "relations": [{"from_id": 0, "to_id": 1}]})
    assert "--term-label" in load(content, "ann.jsonl", dry_run=True).notices
    labels = {"b-": Meaning("room", "negative"), "Cue": Meaning(use="term"), "Junk": Meaning(use="ignore")}
    assert marks(load(content, "ann.jsonl", labels=labels, annotators={"ann": "Anne"})) == {("1", "Anne"): [BED]}
    with pytest.raises(InvalidInputError, match="No file has the label 'Typo'"):
        load(content, "ann.jsonl", labels={"Typo": Meaning()})


def test_a_polarity_can_be_on_the_relation():
    content = "T1\troom 17 20\tbed\nT2\tterm 25 29\thard\nR1\tNegative Arg1:T1 Arg2:T2\n"
    assert marks(load_files({"a.txt": BED_REVIEW, "a.ann": content})) == {("a", "imported"): [BED]}


@pytest.mark.parametrize(("name", "key"), [("doccano", ("2", "bob")), ("brat", ("2", "bob"))])
def test_an_item_without_marks_is_unread_unless_the_person_says_otherwise(name, key):
    assert key not in marks(load_samples(name))
    assert marks(load_samples(name, unmarked_is_read=True))[key] == []


def test_doccanos_classes_are_ratings_and_its_shared_file_names_nobody():
    content = jsonl({"id": 1, "text": "Fine.", "label": ["8"], "Comments": ["Unsure"], "stars": "4/5"})
    [record] = load(zipped({"all.jsonl": content}), "export.zip").records()
    assert [(r["annotator"], r["rating"], r["opinions"], r["note"]) for r in record["readings"]] == [
        ("imported", 8, None, "Unsure")
    ]
    assert record["writer_scale"] == [1, 5]


def test_label_studios_details():
    study = load(
        tasks(
            by(1, stars(3)),
            by(1, stars(4), ground_truth=True),
            by(2, was_cancelled=True),
            by(4),
            by(3, stars(5) | {"origin": "prediction"}, created_username="Cy cy@example.org, 3"),
        ),
        "export.json",
    )
    [record] = study.records(everything=True)
    assert [(r["annotator"], r["rating"], r["opinions"], r["state"], r["assisted"]) for r in record["readings"]] == [
        ("1", 3, None, "submitted", False),
        ("1", 4, None, "submitted", False),
        ("2", None, None, "skipped", False),
        ("cy@example.org", 5, None, "submitted", True),
    ]
    assert [reading["rating"] for reading in study.readings()] == [4, 5]
    assert record["gold"]["rating"] == 4


def test_two_installations_of_label_studio_both_number_their_user_1():
    study = load_files({"ann.json": tasks(by(1, stars(3))), "bob.json": tasks(by(1, stars(8)))})
    assert [(reading["annotator"], reading["rating"]) for reading in study.readings()] == [("ann", 3), ("bob", 8)]


def test_label_studios_offsets_are_checked_against_their_words():
    content = tasks(by(1, region("a", 7, 11, labels=["pool"], text="pool")), text="Top 🚀 pool")
    assert load(content, "a.json").readings()[0]["opinions"][0]["target"] == [6, 10]


def test_brat_spans_over_line_breaks_and_windows_line_ends():
    files = {"a.txt": "Fine.\r\nThe bed\r\nlinen, the bed.", "a.ann": "T1\troom 10 13;14 19\tbed linen\r\n"}
    assert load_files(files).readings()[0]["opinions"][0]["target"] == [11, 21]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.ann": ""}, r"a\.ann: .*needs the \.txt"),
        ({"a.txt": BED_REVIEW, "a.ann": "\nT1 room 17 20 bed"}, r"a\.ann, line 2: .*is not a line of brat's"),
        ({"a.txt": BED_REVIEW, "a.ann": "T1\troom 17 20\tsofa"}, r"a\.ann, line 1: .*is not 'sofa'"),
        ({"a.txt": BED_REVIEW, "a.ann": "T1\troom 17 20\tbed\nR1\tx Arg1:T1 Arg2:T9"}, "'T9', but one is not there"),
        ({"a.jsonl": jsonl({"text": "Short.", "label": [[2, 99, "x"]]})}, r"line 1: span: \[2, 99\] lies outside"),
        ({"a.json": tasks(by(1, {"value": {"start": "x"}}))}, r"a\.json, item 1: Expected `int"),
        ({"a.json": '[{"text": "A.", "annotator": 1, "annotation_id": 1, "lead_time": 2}]'}, "Export JSON instead"),
    ],
)
def test_a_bad_export(files, message):
    with pytest.raises(BadFileError, match=message):
        load_files(files)
