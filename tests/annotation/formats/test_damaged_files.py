"""Inputs of the kinds that benchmarks/fuzz.py finds."""

import io
import zipfile

import pytest

from annotation.errors import BadFileError
from tests.support.study import load, unzipped, zipped
from tests.support.tools import DOCUMENTED_SAMPLES


def test_a_zip_that_has_lost_bytes_is_refused(db):
    whole = zipped({"a.csv": "text\nA fine stay, all in all."})
    with pytest.raises(BadFileError, match="damaged"):
        load(whole[:40] + whole[50:], "a.zip")


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_zip_with_garbled_content_is_refused(db, method):
    with zipfile.ZipFile(output := io.BytesIO(), "w", method) as packed:
        packed.writestr("a.csv", "text\nA fine stay, all in all.")
    whole = output.getvalue()
    assert load(whole, "a.zip").summary.reviews == 1
    with pytest.raises(BadFileError, match="cannot be"):
        load(whole[:44] + b"\xff" * 8 + whole[52:], "a.zip")


@pytest.mark.parametrize("value", [b"><v>1</v></c>", b"/>"])
def test_a_value_far_from_the_rest_is_refused_but_a_formatted_cell_is_not(db, value):
    members, sheet = unzipped((DOCUMENTED_SAMPLES / "reviews.xlsx").read_bytes()), "xl/worksheets/sheet1.xml"
    far = b'<row r="1048576"><c r="CQ1048576" s="0"' + value + b"</row></sheetData>"
    workbook = zipped(members | {sheet: members[sheet].replace(b"</sheetData>", far)})
    if value == b"/>":
        assert load(workbook, "a.xlsx").summary.reviews
    else:
        with pytest.raises(BadFileError, match="row 1,048,576 and column 95"):
            load(workbook, "a.xlsx")


def test_a_header_full_of_spaces_is_read(db):
    gap = " " * 100_000  # Minutes of work for a pattern that starts again at each space.
    study = load(f"text,c{gap}d,rating a{gap}b,rating e\nA fine stay.,x,3,4")
    assert [reading["annotator"] for reading in study.readings()] == ["a b", "e"]
