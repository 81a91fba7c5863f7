"""What an export holds, whatever its format."""

import io
import json
import threading
import tracemalloc
import zipfile

import pytest
from django.db import connection

from annotation import database
from annotation.errors import InvalidInputError
from annotation.formats.selection import Split
from annotation.formats.writers import EXPORT_FORMATS
from annotation.models import Reading
from annotation.services import snapshots
from annotation.services.exporting import ExportOptions, export_project, preview_export
from tests.support.study import BED, BED_REVIEW, Study, jsonl, load, unzipped


def review(number, *readers, **more):
    readings = [{"annotator": name, "rating": 1 + number % 10, "opinions": [BED]} for name in readers]
    return {"text": f"{BED_REVIEW} Number {number}.", "readings": readings} | more


def ids_by_part(study, **options):
    files = unzipped(study.export("jsonl", **options))
    return {name: [json.loads(line)["id"] for line in content.splitlines()] for name, content in files.items()}


@pytest.mark.parametrize("format_name", EXPORT_FORMATS)
def test_each_format_takes_one_annotator_all_or_gold(make_study, format_name):
    def answer(category):
        return {"rating": 3, "opinions": [BED | {"category": category}]}

    readings = [{"annotator": "annie"} | answer("sleep"), {"annotator": "bobby"} | answer("furniture")]
    study = make_study([{"text": BED_REVIEW, "readings": readings, "gold": answer("comfort")}, "Nobody read this."])
    words = ["annie", "bobby", "gold"] if format_name == "ratings-csv" else ["sleep", "furniture", "comfort"]

    def found(labels):
        content = b"".join(unzipped(study.export(format_name, labels=labels)).values())
        assert (b"Nobody" in content) == (labels == "all" and not EXPORT_FORMATS[format_name].only_marked)
        return [word.encode() in content for word in words]

    assert found("ANNIE") == [True, False, False]
    assert found("gold") == [False, False, True]
    assert found("all") == [True, True, format_name == "jsonl"]


def test_metadata_filter(make_study):
    metas = [{"site": "a", "floor": 1}, {"site": "b", "floor": 1}, {"site": "a", "floor": 2.5}, {"floor": 1}]
    study = make_study([review(n, meta=meta) for n, meta in enumerate(metas)])

    def kept(*conditions):
        return [record["id"] for record in study.records(meta=conditions)]

    assert kept(("site", "a")) == ["r1", "r3"]
    assert kept(("site", "a"), ("site", "b"), ("floor", "1")) == ["r1", "r2"]
    assert kept(("floor", "2.5")) == ["r3"]
    assert kept(("site", "")) == ["r4"]
    with pytest.raises(InvalidInputError, match="No review has the metadata 'sight=a'"):
        kept(("sight", "a"))


@pytest.mark.parametrize("format_name", EXPORT_FORMATS)
def test_no_name_is_left_under_pseudonyms(db, format_name):
    load("id,text,annotator,rating,mood\n1,Fine bed.,Annabel,3,good\n1,Fine bed.,Roberto,4,bad\n")
    readings = [{"annotator": name, "opinions": [BED], "note": "Ask Roberto"} for name in ("Annabel", "Roberto")]
    study = load(jsonl({"text": BED_REVIEW, "readings": readings}), "more.jsonl")

    def everything(**options):
        return repr(unzipped(study.export(format_name, **options))).lower()

    assert "annabel" in everything()
    hidden = everything(pseudonyms=True)
    assert "annabel" not in hidden and "roberto" not in hidden
    assert [pseudonym in hidden for pseudonym in study.exported.pseudonyms.values()] == [True, True]


def test_a_pseudonym_lasts_within_its_project_only(make_study):
    study, other = make_study([review(1, "bob")]), make_study([review(1, "bob")], slug="other")
    [first] = study.readings(pseudonyms=True)
    load(jsonl(review(2, "ann", "bob")), "more.jsonl")
    assert {r["annotator"] for r in study.readings(pseudonyms=True, labels="bob")} == {first["annotator"]}
    assert other.readings(pseudonyms=True)[0]["annotator"] != first["annotator"]


def test_a_review_stays_in_its_part_of_a_split(make_study):
    study = make_study([review(n, "ann", *["bob"] * (n % 2), meta={"odd": n % 2}) for n in range(400)])
    split = Split((80, 10, 10), seed=7)
    parts = ids_by_part(study, split=split)
    assert list(parts) == ["train.jsonl", "dev.jsonl", "test.jsonl"]
    assert sorted(i for ids in parts.values() for i in ids) == sorted(record["id"] for record in study.records())
    assert [len(ids) for ids in parts.values()] == pytest.approx([320, 40, 40], abs=20)
    assert ids_by_part(study, split=Split((80, 10, 10), seed=8)) != parts

    load(jsonl(*(review(n, id=f"copy of r{n + 1}") for n in range(100))), "more.jsonl")
    for options in ({}, {"labels": "bob"}, {"meta": [("odd", "0")]}):
        for name, ids in ids_by_part(study, split=split, **options).items():
            assert {review_id.removeprefix("copy of ") for review_id in ids} <= set(parts[name])
    assert list(unzipped(study.export("conll", split=Split((90, 0, 10))))) == [
        *("train/ann.conll", "train/bob.conll", "test/ann.conll", "test/bob.conll")
    ]


@pytest.mark.parametrize("format_name", EXPORT_FORMATS)
def test_the_preview_is_of_the_export(make_study, format_name):
    study = make_study([review(n, "ann", "bob", gold={"rating": 2}) for n in range(9)] + ["Unread."])
    options = ExportOptions(format_name, split=Split((60, 20, 20)), frozen=snapshots.freeze(study.project, "v1"))
    seen, made = preview_export(study.project, options), export_project(study.project, io.BytesIO(), options)
    for name in ("reviews", "readings", "opinions", "gold", "parts", "left_out"):
        assert getattr(seen.contents, name) == getattr(made.contents, name)
    assert seen.file_name == made.file_name == f"study-v1-{format_name}.zip"


def test_the_page_says_what_is_left_out_before_the_download(make_study):
    untargeted = {"annotator": "ann", "rating": 2, "opinions": [BED, BED, {"category": "room"}]}
    study = make_study([{"text": BED_REVIEW, "readings": [untargeted]}, "Unread."])
    lead = study.lead()
    left_out = lead.get("export/contents/", format="conll").context["result"].contents.left_out
    assert {
        "Opinions whose target overlaps another's": 1,
        "Opinions without a target span": 1,
        "Readers' ratings": 1,
        "Reviews that nobody marked for opinions": 1,
    }.items() <= left_out.items()
    assert b"holds all of it" in lead.get("export/contents/", format="jsonl").content
    assert b"add up to 100" in lead.get("export/contents/", format="jsonl", split="80/10/20").content
    refused = lead.get("export/", format="brat", everything="on")
    assert refused.status_code == 400 and b"cannot tell drafts" in refused.content


@pytest.mark.parametrize(
    ("path", "query", "assisted"),
    [
        ("export/", {"format": "jsonl"}, {"r1", "r2"}),
        ("export/", {"format": "semeval", "pseudonyms": "on"}, {"r1"}),
        ("export/", {"format": "xml", "meta": "site=x"}, {"r2"}),
        ("export/contents/", {"format": "jsonl"}, set()),
    ],
)
def test_a_lead_is_assisted_on_what_a_download_showed(make_study, path, query, assisted):
    study = make_study([review(1, "ann"), review(2, writer_rating=4, meta={"site": "x"}), review(3)])
    lead = study.lead()
    assert lead.get(path, **query).status_code == 200
    assert len(lead.read_all()) == 3
    own = Reading.objects.filter(annotator=lead.user, assisted=True)
    assert set(own.values_list("review__external_id", flat=True)) == assisted


@pytest.mark.django_db(transaction=True)
def test_a_save_during_an_export_neither_waits_nor_shows(monkeypatch):
    monkeypatch.setattr(database, "_BATCH", 1)
    study = Study.create(["One.", "Two.", "Three."])
    ann = study.person("ann")

    def annotate():
        ann.read_all()
        connection.close()

    class Interrupted(io.BytesIO):
        def write(self, content):
            if not self.tell():
                (thread := threading.Thread(target=annotate)).start()
                thread.join(30)
            return super().write(content)

    result = export_project(study.project, Interrupted(), ExportOptions("jsonl"))
    assert (result.contents.reviews, result.contents.readings, len(study.readings())) == (3, 0, 3)


@pytest.mark.parametrize("format_name", ["jsonl", "xlsx", "semeval", "label-studio"])
def test_memory_does_not_grow_with_the_study(make_study, monkeypatch, tmp_path, format_name):
    monkeypatch.setattr(database, "_BATCH", 5)
    text = BED_REVIEW + " Long" * 4000
    study = make_study([review(n, "ann", "bob", text=text, sentences=[[0, 12], [13, len(text)]]) for n in range(150)])
    study.export(format_name, meta=[("none", "")], labels="ann")  # Imports and caches.
    tracemalloc.start()
    with (tmp_path / "export").open("wb") as output:
        export_project(study.project, output, ExportOptions(format_name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * len(text) / 2


def test_a_study_without_opinions_gives_its_texts_to_other_tools(make_study):
    study = make_study(
        [{"id": "../a", "text": "One."}, {"id": "../A", "text": "Two."}, {"id": "con", "text": "Three."}]
    )
    names = zipfile.ZipFile(io.BytesIO(study.export("brat"))).namelist()
    assert [name for name in names if name.endswith(".txt")] == [
        "reviews/_a.txt",
        "reviews/_A~2.txt",
        "reviews/_con.txt",
    ]
    assert "An id that cannot name a file was changed (3 times" in study.exported.notices[0]
    assert len(study.export("doccano").splitlines()) == 3
