"""Files that people make by hand or get from other tools, where a default could misread them."""

import json

import pytest

from annotation.errors import BadFileError
from tests.support.study import jsonl, load

pytestmark = pytest.mark.django_db

FRENCH = (
    "text\nLa chambre était propre et le personnel très aimable.\nNous ne reviendrons jamais dans cet hôtel bruyant.\n"
)


def opinions(study):
    [record] = study.records()
    return {
        reading["annotator"]: [
            (o["target"] and record["text"][slice(*o["target"])], o["category"], o["polarity"])
            for o in reading["opinions"]
        ]
        for reading in record["readings"]
    }


def label_studio(*results):
    return json.dumps(
        [{"data": {"text": "The bed was hard."}, "annotations": [{"completed_by": 1, "result": results}]}]
    )


def region(name, control, label):
    return {"id": name, "type": "labels", "from_name": control, "value": {"start": 4, "end": 7, "labels": [label]}}


def test_the_language_is_found_unless_it_is_given():
    assert load(FRENCH).project.language == "fr"
    assert load(FRENCH, project="told", language="en").project.language == "en"
    assert (
        load(
            "text\n" + "".join(f"Review number {n}, review number {n}\n".replace(",", "") for n in range(9)),
            project="dull",
        ).project.language
        == "en"
    )


def test_a_spreadsheet_of_opinions_without_offsets():
    header, text = "id,text,annotator,target,occurrence,category,polarity,terms\n", "A bed and a hard bed"
    study = load(
        f"{header}1,{text},ann,bed,2,room,negative,hard\n1,{text},ann,,,value,neutral,\n1,{text},bob,Hard bed,,room,,\n"
    )
    assert opinions(study) == {
        "ann": [("bed", "room", "negative"), (None, "value", "neutral")],
        "bob": [("hard bed", "room", None)],
    }
    assert [study.readings()[0]["opinions"][0][part] for part in ("target", "terms")] == [[17, 20], [[12, 16]]]
    with pytest.raises(BadFileError, match="row 2: target: the text has 'bed' 2 times"):
        load(f"{header}1,{text},ann,bed,,room,negative,\n", project="other")


def test_a_title_does_not_tell_annotators_the_stars():
    study = load("title,text,stars\nFive Stars,Nice.,5/5\nFive stars for the view,Nice too.,5/5\n")
    assert [record["text"] for record in study.records()] == ["Nice.", "Five stars for the view\n\nNice too."]


def test_one_annotators_comment_stays_theirs():
    study = load("id,text,annotator,rating,site,comment\n1,Nice room,ann,8,north,I was tired\n1,Nice room,bob,7,,\n")
    assert study.records()[0]["meta"] == {"site": "north", "comment": {"ann": "I was tired"}}


@pytest.mark.parametrize(
    ("table", "notice"),
    [("text,rater 1,rater 2\nNice,4,5\n", "none is above 5"), ("text,stars,score\nNice,4/5,8\n", "score=rating")],
)
def test_an_assumption_is_reported(table, notice):
    assert notice in load(table).notices


def test_label_studios_two_label_sets_make_one_opinion_and_confidence_is_no_rating():
    confidence = {"type": "rating", "from_name": "confidence", "value": {"rating": 2}}
    degree = {"type": "choices", "from_name": "sentiment", "value": {"choices": ["Very negative"]}}
    study = load(
        label_studio(region("a", "aspect", "Room"), region("b", "tone", "Negative"), confidence, degree), "a.json"
    )
    assert opinions(study) == {"1": [("bed", "Room", "negative"), (None, None, "very negative")]}
    assert study.readings()[0]["rating"] is None


@pytest.mark.parametrize(("span", "words"), [([7, 11], "pool"), ([6, 10], "poo")])
def test_doccanos_offsets_after_an_emoji(span, words):
    study = load(jsonl({"id": 1, "text": "Top 🚀 pool. Yes.", "label": [[*span, "5G"]]}), "ann.jsonl")
    assert (opinions(study), "cuts a word" in study.notices) == ({"ann": [(words, "5G", None)]}, words == "poo")
