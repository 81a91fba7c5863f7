import pytest

from annotation.errors import BadFileError
from annotation.models import Review
from tests.support.study import BED, BED_REVIEW, jsonl, load

pytestmark = pytest.mark.django_db


def with_opinion(**changes):
    return {"text": BED_REVIEW, "sentences": [[0, 12], [13, 30]], "readings": [{"opinions": [BED | changes]}]}


def test_the_documented_record_comes_back():
    reading = {"annotator": "ann", "rating": 5, "assisted": False, "seconds": 14.2, "opinions": [BED]}
    review = {"id": "r1", "text": BED_REVIEW, "writer_rating": 7, "writer_scale": [1, 10], "meta": {"site": "x"}}
    review["sentences"] = [[0, 12], [13, 30]]
    [record] = load(jsonl(review | {"readings": [reading]}), "a.jsonl").records()
    assert record.items() >= review.items()
    assert record["readings"][0].items() >= reading.items()


def test_not_done_and_none_found_stay_different():
    readings = [{"annotator": "ann", "rating": 3}, {"annotator": "bob", "opinions": []}]
    study = load(jsonl({"text": "Fine.", "readings": readings}), "a.jsonl")
    assert [(r["rating"], r["opinions"]) for r in study.readings()] == [(3, None), (None, [])]


def test_only_text_is_required_and_other_keys_are_metadata():
    study = load(jsonl({"text": "One.\u2028Two", "id": 7, "site": "x", "rating": "8"}, {"text": "Bare."}), "a.jsonl")
    first, second = study.records()
    assert (first["id"], first["meta"], first["writer_rating"]) == ("7", {"site": "x"}, 8)
    assert (second["readings"], study.project.rates, study.project.marks_opinions) == ([], True, True)
    assert "no categories" in study.notices


def test_our_own_split_never_cuts_an_imported_target():
    review = {"text": "We loved Cafe No. Nine a lot.", "readings": [{"opinions": [{"target": [9, 22]}]}]}
    assert load(jsonl(review), "a.jsonl").records()[0]["sentences"] == [[0, 29]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"text": "Cut', "truncated"),
        ('{"text": "A.", "writer_rating": NaN}', "Write null"),
        ('{"text": "Cut \\ud83d"}', "half a character"),
        ('"text"', 'a JSON object with a "text" key'),
        ('{"text": 5}', "Expected `str`, got `int` - at `text`"),
        ('{"text": "A.", "meta": ' + "[" * 5000 + "]" * 5000 + "}", "nested too deeply"),
        (jsonl({"text": "A.", "writer_rating": "inf"}), "writer_rating: 'inf' cannot be read"),
        (jsonl({"text": "A.", "sentences": [[0, 9]]}), r"sentences: \[0, 9\] is out of order, or outside"),
        (jsonl({"text": "A.", "readings": [{"ratings": 5}]}), "unknown field `ratings`"),
        (jsonl(with_opinion(target=[17, 99])), r"opinions\[0\].target: \[17, 99\] lies outside the text"),
        (jsonl(with_opinion(terms=[[29, 25]])), r"opinions\[0\].terms: .* runs backwards"),
        (jsonl(with_opinion(sentence=0)), r"opinions\[0\].target: .* is not inside its sentence"),
        (jsonl(with_opinion(sentence=2)), r"opinions\[0\].sentence: 2 is not from 0 to 1"),
        (jsonl(with_opinion(target=None, category=None, polarity=None)), r"opinions\[0\]: an opinion needs"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line(line, message):
    with pytest.raises(BadFileError, match=f"a.jsonl, line 2: .*{message}"):
        load('{"text": "Fine."}\n' + line, "a.jsonl")
    assert not Review.objects.exists()
