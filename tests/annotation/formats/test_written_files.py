"""Exports as other programs read them."""

import io
import json

import openpyxl
import pandas
import pytest

from annotation.errors import InvalidInputError
from annotation.formats.writers import EXPORT_FORMATS
from tests.support.study import Study, load, unzipped
from tests.support.tools import ROOT

pytestmark = pytest.mark.django_db

SAMPLES = ROOT / "docs" / "export-samples"


def marked(text, *targets, **opinion):
    opinions = [{"target": target, "category": "room"} | opinion for target in targets]
    return {"text": text, "sentences": [[0, len(text)]], "readings": [{"annotator": "ann", "opinions": opinions}]}


@pytest.mark.parametrize("format_name", EXPORT_FORMATS)
def test_the_documented_sample_is_what_an_export_gives(format_name):
    study = load((SAMPLES / "hotel.jsonl").read_bytes(), "hotel.jsonl", "hotel")
    content = study.export(format_name)
    sample = SAMPLES / study.exported.file_name.removesuffix(".zip")
    if format_name == "brat":
        assert unzipped(content) == {f.relative_to(sample).as_posix(): f.read_bytes() for f in sample.glob("*/*")}
    elif format_name == "xlsx":
        written, documented = (openpyxl.load_workbook(file) for file in (io.BytesIO(content), sample))
        assert [list(sheet.values) for sheet in written] == [list(sheet.values) for sheet in documented]
    else:
        assert content.splitlines() == sample.read_bytes().splitlines()


def test_pandas_reads_csv_by_the_documented_lines(tmp_path, monkeypatch):
    texts = ['- clean\r\nroom, "ok"', "=1+1", "NA", "Top 🚀 café\rx", "'=quoted", "cut\0here"]
    study = Study.create([{"id": f"00{n}", "text": text} for n, text in enumerate(texts)])
    (tmp_path / "hotel-ratings.csv").write_bytes(study.export("ratings-csv"))
    monkeypatch.chdir(tmp_path)
    names = {"pandas": pandas}
    exec((ROOT / "docs" / "exports.md").read_text().split("```python")[1].split("```")[0], names)
    assert list(names["table"]["text"]) == [text.replace("\0", "\ufffd") for text in texts]
    assert names["table"]["id"][0] == "000"
    assert study.exported.contents.left_out["NUL characters, which become U+FFFD"] == 1


def test_in_xlsx_text_is_text_and_numbers_are_numbers():
    meta = {"link": "http://example.org", "floor": -2, "booking": 12345678901234567890}
    study = Study.create([{"id": "007", "text": "=1+1", "writer_rating": 7.5, "meta": meta}])
    [row] = openpyxl.load_workbook(io.BytesIO(study.export("xlsx")))["Ratings"].iter_rows(min_row=2)
    assert [cell.value for cell in (*row[:3], *row[-3:])] == [
        *("007", "=1+1", 7.5, "http://example.org", -2, "12345678901234567890")
    ]
    assert (row[1].data_type, row[-3].hyperlink) == ("s", None)


def test_xlsx_refuses_a_text_that_excel_would_cut():
    study = Study.create(["🚀" * 16_384])
    with pytest.raises(InvalidInputError, match=r"32,767 characters in a cell, and the review 'r1'"):
        study.export("xlsx")


def test_only_doccano_counts_an_emoji_twice():
    study = Study.create([marked("Top 🚀 pool", [6, 10])])
    [entity] = json.loads(study.export("doccano"))["entities"]
    assert (entity["start_offset"], entity["end_offset"]) == (7, 11)
    assert json.loads(study.export("label-studio"))[0]["annotations"][0]["result"][0]["value"]["start"] == 6


def test_no_brat_span_crosses_a_line_and_no_label_has_a_space():
    study = Study.create([marked("The king\r\nbed", [4, 13], category="sleep quality")])
    assert unzipped(study.export("brat"))["ann/r1.ann"] == b"T1\tsleep_quality 4 8;10 13\tking bed\n"
    assert "'sleep quality' is written as sleep_quality" in study.exported.notices[0]


def test_conll_tokens():
    study = Study.create([marked("cafe\u0301 कमरा 房间 bedroom!", [14, 17])])
    rows = [line.split("\t") for line in study.export("conll").decode().splitlines() if "\t" in line]
    assert [row[0] for row in rows] == ["cafe\u0301", "कमरा", "房", "间", "bed", "room", "!"]
    assert [row[-1] for row in rows[-3:]] == ["B-room", "O", "O"]
