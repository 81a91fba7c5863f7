"""Workbooks, JSON, text and zips, and the encodings that they come in."""

import datetime
import io
import json

import pytest
import xlsxwriter

from annotation.errors import BadFileError, InvalidInputError
from annotation.formats import unpacking
from tests.support.study import jsonl, load, load_files, load_samples, zipped
from tests.support.tools import DOCUMENTED_SAMPLES, ROOT

pytestmark = pytest.mark.django_db
CLEAN = (DOCUMENTED_SAMPLES / "reviews.csv").read_text(encoding="utf-8")


def workbook(merges=(), **sheets):
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for cells in merges:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return output.getvalue()


def texts(study):
    return [record["text"] for record in study.records()]


def ratings(study):
    return [(record["id"], r["annotator"], r["rating"]) for record in study.records() for r in record["readings"]]


@pytest.mark.parametrize("path", sorted(DOCUMENTED_SAMPLES.iterdir()), ids=lambda path: path.name)
def test_each_sample_imports_and_is_in_the_docs(path):
    assert load_samples(path.name).summary.reviews > 0
    assert f"(samples/{path.name})" in (ROOT / "docs" / "import-formats.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["reviews.xlsx", "reviews.ods"])
def test_a_workbook_gives_the_same_as_csv(name):
    assert load_samples(name).records() == load(CLEAN, project="clean").records()


def test_a_workbook_as_people_keep_it():
    rows = [["Spring study"], [], ["ID", "Avis", "Annotateur", "Note /5", "day"]]
    rows += [[12, "'=Bon", "ann", 4.0, datetime.date(2024, 5, 4)], [None, None, "bob", 3]]
    study = load(workbook(["B4:B5", "C4:C5"], Notes=[["How to use this file"]], Data=rows), "book.xlsx")
    [record] = study.records()
    assert (record["text"], record["meta"], study.project.scale) == ("'=Bon", {"day": "2024-05-04"}, (1, 5))
    assert ratings(study) == [("12", "ann", 4), ("12", "bob", 3)]
    assert "The sheet 'Notes' was passed over" in study.notices


def test_a_rating_that_excel_turned_into_a_date_names_its_sheet_and_row():
    with pytest.raises(BadFileError, match=r"b\.xlsx, sheet 'One', row 3: writer_rating: '2024-05-04' cannot be read"):
        load(workbook(One=[[], ["text", "stars"], ["Fine.", datetime.date(2024, 5, 4)]]), "b.xlsx")


def test_a_sheet_for_each_annotator_and_choosing_one():
    content = workbook(**{name: [["id", "text", "rating"], [1, "Fine.", n]] for name, n in [("Ann", 7), ("Bob", 9)]})
    assert ratings(load(content, "b.xlsx")) == [("1", "Ann", 7), ("1", "Bob", 9)]
    assert load(content, "b.xlsx", "one", sheet="Bob").records()[0]["writer_rating"] == 9


@pytest.mark.parametrize("name", ["ratings-by-column.tsv", "per-annotator"])
def test_each_shape_of_ratings_gives_the_same(name):
    assert load_samples(name).records() == load_samples("ratings-by-row.csv", project="rows").records()


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Rater 1,Rater 2", ["Rater 1", "Rater 2"]),
        ("Ann rating,Bob rating", ["Ann", "Bob"]),
        ("rating_service,rating_spa", []),
        ("ann,bob", []),
    ],
)
def test_only_columns_that_name_people_are_annotators(header, names):
    content = f"id,text,{header}\n1,Fine.,7,8\n"
    assert [name for _, name, _ in ratings(load(content))] == names
    told = load(content, project="told", columns=dict.fromkeys(header.split(","), "reader"))
    assert [rating for *_, rating in ratings(told)] == [7, 8]


def test_files_without_ids_for_the_same_reviews_merge():
    files = {f"{name}/all.csv": f"text,rating\nFine.,{n}\nBad.,2\n" for name, n in [("ann", 7), ("bob", 9)]}
    study = load(zipped(files), "team.zip")
    assert [rating[1:] for rating in ratings(study)] == [("ann", 7), ("bob", 9), ("ann", 2), ("bob", 2)]


def test_two_scrapes_are_not_taken_for_annotators():
    rows = [f"{n},Review {n}.,8" for n in range(10)]
    files = {"may.csv": "\n".join(["id,text,rating", *rows]), "june.csv": "\n".join(["id,text,rating", *rows[:9]])}
    assert load_files(files).readings() == []
    with pytest.raises(BadFileError, match=r"june\.csv, row 11: .*different writer's rating"):
        load_files(files | {"june.csv": files["june.csv"] + "\n9,Review 9.,7"}, project="other")


def test_ratings_by_id_join_the_reviews_of_another_file_or_of_the_project():
    files = {"reviews.csv": "id,text,rating\n1,Fine.,8\n", "ann.csv": "id,rating\n1,5\n", "bob.csv": "id,rating\n1,6\n"}
    assert load_files(files).records()[0]["writer_rating"] == 8
    study = load("id,rating\n1,7\n2,7\n", annotator="cy")
    assert ratings(study) == [("1", "ann", 5), ("1", "bob", 6), ("1", "cy", 7)]
    assert study.summary.empty == 1


def test_semevals_two_levels_make_one_reading():
    both = ["semeval-2016-sentences.xml", "semeval-2016-text.xml"]
    [reading] = load_samples(*both).readings()
    assert [opinion["sentence"] for opinion in reading["opinions"]] == [1, None]
    assert [load_samples(name).readings() for name in both] == [[reading]] * 2


def test_columns_as_the_person_chooses():
    content = "Pretty good all in all.,Nice,4,secret\nNot for us at all.,Meh,2,secret\n"
    columns = {"column 1": "text", "Column 2": "title", "column 3": "writer_rating", "column 4": "ignore"}
    first, _ = load(content, header_row=0, columns=columns, writer_scale=(1, 5)).records()
    assert (first["text"], first["writer_rating"], first["meta"]) == ("Nice\n\nPretty good all in all.", 4, {})
    with pytest.raises(InvalidInputError, match="No file has a column named 'titel2'"):
        load(CLEAN, columns={"titel2": "title"})
    with pytest.raises(BadFileError, match="'title' and 'site' cannot both be the text"):
        load(CLEAN, columns={"title": "text", "site": "text"})


ROWS = [{"id": "a", "text": "Fine.", "n": 1}, {"id": "b", "text": "Bad.", "n": 2}]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(ROWS, indent=2),
        json.dumps({"count": 2, "data": ROWS}),
        jsonl(*ROWS),
        json.dumps({key: {str(n): row[key] for n, row in enumerate(ROWS)} for key in ROWS[0]}),
        json.dumps({"columns": list(ROWS[0]), "index": [0, 1], "data": [list(row.values()) for row in ROWS]}),
        json.dumps({row["id"]: {"text": row["text"], "n": row["n"]} for row in ROWS}),
        json.dumps(ROWS).replace('"text"', '"Review Text"').encode("utf-16"),
    ],
)
def test_json_in_its_usual_shapes(content):
    assert load(content, "a.json").records() == load(jsonl(*ROWS), "a.jsonl", "lines").records()


@pytest.mark.parametrize(
    ("files", "options", "expected"),
    [
        ({"a.txt": "One, two.\r\nThree.\r\n"}, {}, ["One, two.", "Three."]),
        ({"a.txt": "One.\n\nTwo.\n"}, {}, ["One.", "Two."]),
        ({"a.txt": "One.\nTwo.\n\nThree.\n"}, {"format": "paragraphs"}, ["One.\nTwo.", "Three."]),
        ({"a.txt": "One.\r\n\r\nTwo.\r\n", "b.txt": "Three.", "c.txt": ""}, {}, ["One.\n\nTwo.", "Three."]),
        ({"a.txt": "text\tstars\nOne.\t4\n"}, {}, ["One."]),
    ],
)
def test_text_files(files, options, expected):
    assert texts(load_files(files, **options)) == expected


def test_a_zip_of_folders_as_macos_makes_it():
    files = {"set/pos/1.txt": "Fine.", "set/neg/1.txt": "Bad.", "set/README.txt": "About.", "set/logo.png": "x"}
    study = load(zipped(files | {"__MACOSX/set/._1.txt": "\0", "set/.DS_Store": "\0"}), "set.zip")
    assert [(r["id"], r["meta"]) for r in study.records()] == [
        ("pos/1", {"folder": "pos"}),
        ("neg/1", {"folder": "neg"}),
    ]
    assert "passed over (2 times, first at set.zip/set/README.txt)" in study.notices


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Номер был чистый, но персонал грубый.", "cp1251"),
        ("Pokój był czysty, ale obsługa niemiła.", "cp1250"),
        ("Πολύ καλό ξενοδοχείο", "cp1253"),
        ("部屋はきれいでした。", "cp932"),
        ("Café très bon, mais cher. Hôtel déjà plein.", "mac-roman"),
    ],
)
def test_another_legacy_encoding_is_asked_for_not_garbled(text, encoding):
    content = ("text\n" + "Plain words.\n" * 30_000 + text).encode(encoding)
    with pytest.raises(BadFileError, match=f"looks more like {encoding}.* than Windows-1252"):
        load(content)
    assert texts(load(f"text\n{text}".encode(encoding), encoding=encoding)) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Café",
        "The plot was naïve but fun.",
        "Noël à Paris",
        "It’s “fine” – £5",
        "Één café, geen crème",
        "«\xa0été\xa0»",
    ],
)
def test_windows_1252_needs_no_asking(text):
    assert texts(load(f"text\n{text}".encode("cp1252"))) == [text]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text\nCafé très déçu\n".encode() + b"D\xe9j\n", r"line 3: these bytes are not utf-8"),
        ("a.txt", "One.\nTwo.\n\nThree.", "either could part its reviews"),
        ("a.txt", "One.\t4\nTwo.\t5", "no column is clearly"),
        ("a.zip", zipped({"pos.txt": "Fine.\n" * 101, "neg.txt": "Bad."}), r"a\.zip/pos\.txt: it has 101 lines"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.txt": "Deep."})})}), "only 2 deep"),
        ("a.zip", zipped({"b.csv": "text,stars\nFine.,x"}), r"a\.zip/b\.csv, row 2"),
        ("a.zip", zipped({"b.csv": CLEAN}).replace(b"b.csv", b"c.csv", 1), r"b\.csv: it cannot be unpacked"),
        ("a.zip", zipped({"readerly.json": "{}"}), "this is a project archive"),
        ("a.jsonl", '{"text": "A.", "stars": 1' + "0" * 400 + "}", "not a number"),
        ("a.zip", zipped({"logo.png": "x"}), "no review with text"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "cannot be read as a spreadsheet"),
        ("a.xlsx", CLEAN, "it is not xlsx"),
        ("a.pdf", "%PDF", "does not end in one of"),
        ("a.json", '[\n{"text": "A."},\n{"text": }]', r"a\.json, line 3: JSON is malformed"),
        ("a.json", "[" * 5000 + "]" * 5000, "nested too deeply"),
        ("a.json", '{"text": "A.", "k": ' + "[" * 60 + "]" * 60 + "}", "the limit is 50 levels"),
        ("a.xml", "<a>" * 300 + "</a>" * 300, "depth"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY e "x">]><r><review id="&e;"/></r>', "never expanded"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_refusal_names_its_cause(name, content, message):
    with pytest.raises(BadFileError, match=message):
        load(content, name)


def test_a_zip_is_refused_by_the_size_that_it_unpacks_to(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(BadFileError, match="unpacks to more than the limit of 1 MB"):
        load(zipped({f"{n}.txt": "a" * 400_000 for n in range(3)}), "a.zip")


def test_a_text_that_an_editor_respelled_is_the_same_unless_offsets_point_into_it():
    text, respelled = "Caf\xe9.\nThe bed.", " Cafe\u0301.\r\nThe\xa0bed."
    marked = {"id": "1", "text": text, "readings": [{"annotator": "bob", "opinions": [{"target": [10, 13]}]}]}
    study = load_files({"a.csv": f'id,text,annotator,rating\n1,"{respelled}",ann,7\n', "b.jsonl": jsonl(marked)})
    assert (texts(study), len(study.readings())) == ([text], 2)
    assert load(f'id,text\n1,"{respelled}"\n').summary.known_reviews == 1
    with pytest.raises(BadFileError, match="different text on another row, or in the project"):
        load(jsonl(marked | {"text": respelled}), "b.jsonl")


def test_json_lines_reads_ids_and_ratings_as_a_table_does():
    [record] = load(jsonl({"id": 12.0, "text": "Fine.", "stars": "4/5"}), "a.jsonl").records()
    assert (record["id"], record["writer_rating"], record["writer_scale"]) == ("12", 4, [1, 5])


def test_notes_beside_a_table_are_no_review():
    assert texts(load(zipped({"notes.txt": "Scraped in May.", "a.csv": "text\nFine."}), "a.zip")) == ["Fine."]


def test_files_that_share_only_their_numbering_are_not_annotators():
    files = {"a.csv": "id,text,rating\n1,Fine.,8\n", "b.csv": "id,text,rating\n1,Bad.,2\n"}
    [record] = load_files(files, skip_faulty=True).records()
    assert (record["writer_rating"], record["readings"]) == (8, [])
