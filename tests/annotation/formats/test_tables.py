import pytest

from annotation.errors import BadFileError
from annotation.models import Project, Review, User
from annotation.scales import Scale
from tests.support.study import load
from tests.support.tools import SAMPLES

pytestmark = pytest.mark.django_db
CLEAN = (SAMPLES / "ratings.csv").read_text(encoding="utf-8")
HEADER, *ROWS = CLEAN.splitlines()


def test_a_row_per_reading():
    study = load(CLEAN)
    first, second = study.records()
    assert (first["id"], first["text"], first["writer_rating"]) == ("007", "Café très bon, mais cher.", 7.5)
    assert first["meta"] == {"site": "north"}
    assert [(r["annotator"], r["rating"], r["opinions"]) for r in first["readings"]] == [
        ("ann", 5, None),
        ("bob", 6, None),
    ]
    assert second["sentences"] == [[0, 18], [19, 30]]
    assert (study.project.rates, study.project.marks_opinions, study.project.readers_per_review) == (True, False, 3)
    assert not User.objects.get(username="ann").has_usable_password()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Reviews, spring export\n\n" + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.replace("\nr2", "\n\n  \n,,,,,\nr2") + ",,,,,\n",
        "\n".join([" ID ,Text,Writer Rating,ANNOTATOR,Rating ,site", *ROWS]),
        CLEAN.replace(",", ";").replace("bon;", "bon,").replace('"', "").replace("7.5", "7,5"),
        CLEAN.replace(",", "\t").replace("bon\t", "bon,"),
        CLEAN.replace(",", ", ").replace("bon,  ", "bon, "),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace(",9,bob,8,", ",9.0, Bob ,8.0,"),
        CLEAN.replace("r2,The bed was great. Rude staff.,9,bob", "r2,,,bob"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(content):
    assert load(content, project="saved").records() == load(CLEAN).records()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,rating\nFine.,7\nBad.,lots\n", r"row 3: writer_rating: 'lots' cannot be read"),
        ("text,annotator,rating\nFine.,ann,11\n", r"row 2: rating: 11 is not a whole number from 1 to 10"),
        ("text,annotator,rating\nFine.,ann,7.5\n", r"row 2: rating: 7.5 is not a whole"),
        ("text,annotator,rating\nFine.,ann,4/5\nOk.,ann,9/10\n", r"row 3: its ratings are out of 10"),
        ("text,annotator,rating\nFine.,,7\n", r"row 2: .*names no annotator"),
        ("text,annotator,rating\nFine.,Writer,7\n", r"row 2: .*reserved"),
        ("id,text,annotator,rating\n1,Fine.,ann,7\n1,Fine.,ann,8\n", r"row 3: rating: it differs .* 'ann'"),
        ("id,text\n1,Fine.\n1,Bad.\n", r"row 3: the id '1' has a different text at reviews.csv, row 2"),
        ("id,text,rating\n1,Fine.,7\n1,Fine.,8\n", r"row 3: .*different writer's rating"),
        ("id,text,rating\n1,Fine, really,7\n", r"row 2: it has 4 cells, the header 3"),
        ('id,text,rating\n1,"Two\nlines",7\n2,Cut sho', r"row 3 \(line 4\): it has 2 cells"),
        ('id,text\n1,"Never closed\n2,Fine.\n', r"row 2: a cell opens with a quote"),
        ("text,stars\nFine.,04-May\n", r"row 2: writer_rating: '04-May' cannot be read"),
        ("id,text,annotator,rating\n1,Fine.,ann,9\n,,bob,7\n", r"row 3: .*neither a text nor an id"),
        ("text,rating\nFine.,12\n", r"row 2: writer_rating: 12 is not from 0 to 10"),
        ("text,Text\nFine.,Bad.\n", r"row 1: two columns are named 'text'"),
        ("a,b\nsome words here,other words there\n", r"row 1: no column is clearly"),
        ("The room was really very nice.,7\nThe bed was not nice at all.,3\n", r"row 1: this looks like a review"),
        ("text\n" + "a" * 500_001, r"row 2: text: it has 500,001 characters, and the limit is 500,000"),
        ("text\n", r"no review with text"),
        ("", r"the file is empty"),
        (b"PK\x03\x04rest", r"damaged or cut short"),
        (bytes(range(256)) * 4, r"not text in UTF-8"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_file_names_its_row_and_cause_and_imports_nothing(content, message):
    with pytest.raises(BadFileError, match=message):
        load(content)
    assert not (Project.objects.exists() or Review.objects.exists() or User.objects.exists())


def test_every_faulty_row_is_listed():
    with pytest.raises(BadFileError) as raised:
        load("text,rating\nOne.,x\nTwo.,7\nThree.,y\n")
    assert [fault.place for fault in raised.value.faults] == ["reviews.csv, row 2", "reviews.csv, row 4"]


def test_semicolons_and_a_decimal_comma():
    [record] = load("Text;Rating\nBon, mais cher;7,5\n").records()
    assert (record["text"], record["writer_rating"], record["readings"]) == ("Bon, mais cher", 7.5, [])


def test_cells_stay_as_typed():
    texts = ["NA", "Bon, mais cher", "x" * 200_000]
    assert [record["text"] for record in load("text\n" + "\n".join(texts)).records()] == texts


def test_ratings_as_people_write_them():
    records = load('text,rating\nA.,4/5\nB.,4 stars\nC.,"8,0"\nD.,★★★☆☆\nE.,n/a\nF.,0\n').records()
    given = [(record["writer_rating"], record["writer_scale"]) for record in records]
    assert given == [(4, [1, 5]), (4, [1, 10]), (8, [1, 10]), (3, [1, 5]), (None, None), (0, [1, 10])]


@pytest.mark.parametrize(("columns", "option"), [("text,rating", "writer_scale"), ("text,rating,annotator", "scale")])
def test_twenty_low_ratings_ask_for_their_scale(columns, option):
    rows = [f"Review {n}.,{n % 5 + 1}" + ",ann" * ("annotator" in columns) for n in range(20)]
    with pytest.raises(BadFileError, match="--" + option.replace("_", "-")):
        load("\n".join([columns, *rows]))
    assert load("\n".join([columns, *rows]), **{option: Scale(1, 5)}).summary.reviews == 20
    assert load("\n".join([columns, *rows[:19]]), project="fewer").summary.reviews == 19


def test_liked_and_disliked_become_sections():
    both, one = load("liked,disliked\nThe view,Hard bed\n,Rude staff\n").records()
    assert both["text"] == "The view\n\nHard bed"
    assert both["sections"] == [{"name": "pros", "span": [0, 8]}, {"name": "cons", "span": [10, 18]}]
    assert both["sentences"] == [[0, 8], [10, 18]]
    assert (one["text"], one["sections"]) == ("Rude staff", [{"name": "cons", "span": [0, 10]}])


def test_the_longest_prose_is_taken_as_the_text_and_reported():
    study = load("hotel,remarks\nPark Inn,The room was small but very clean and quiet\n")
    assert study.records()[0]["meta"] == {"hotel": "Park Inn"}
    assert "'remarks' was taken as text" in study.notices


def test_a_review_without_text_is_counted():
    study = load("id,text\n1,Fine.\n2,\n3, \n")
    assert study.summary.reviews == 1
    assert "without text was skipped (2 times, first at reviews.csv, row 3)" in study.notices


def test_equal_texts_without_ids_stay_apart_and_do_not_double():
    content = "text,rating\nGreat hotel,9\nGreat hotel,7\n"
    load(content)
    assert [record["writer_rating"] for record in load(content).records()] == [9, 7]


def test_a_value_that_differs_between_a_reviews_rows_is_kept_for_each():
    [record] = load("id,text,annotator,rating,mood\n1,Fine.,ann,7,calm\n1,Fine.,bob,8,tired\n").records()
    assert record["meta"] == {"mood": {"ann": "calm", "bob": "tired"}}


def test_another_encoding_can_be_named():
    assert load("text\nХороший отель".encode("cp1251"), encoding="cp1251").records()[0]["text"] == "Хороший отель"
    with pytest.raises(BadFileError, match="line 2: these bytes are not utf-8"):
        load("text\nCafé".encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "who,type,answer\n1,review,The room was lovely\n2,review,The bed was hard\n",
            ["The room was lovely", "The bed was hard"],
        ),
        ("review,comment\nGreat hotel,I was not sure whether this was ironic\nBad bed,\n", ["Great hotel", "Bad bed"]),
        ("review,comment\nR-1,Great hotel\n", ["Great hotel"]),
        ("liked,disliked\nGreat location,Noise\n", ["Great location\n\nNoise"]),
        ("text,liked\nGreat location,yes\n", ["Great location"]),
        ('id\ttext\n1\t"Best ever\n2\t"Ok, ""fine"""\n3\tTV was 32"\n', ['"Best ever', 'Ok, "fine"', 'TV was 32"']),
        ('id\ttext\n1\t"Two\nlines"\n', ["Two\nlines"]),
    ],
)
def test_the_right_cells_are_the_text(content, texts):
    assert [record["text"] for record in load(content).records()] == texts


def test_low_ratings_ask_for_their_scale_in_an_existing_project_too():
    load(CLEAN)
    with pytest.raises(BadFileError, match="readers' scale"):
        load("text,annotator,rating\n" + "".join(f"Review {n}.,cy,{n % 5 + 1}\n" for n in range(20)))


def test_importing_again_corrects_the_writers_scale():
    content = "id,text,stars\n1,Fine.,5\n"
    load(content)
    assert "is now out of 5" in load(content, writer_scale=(1, 5), language="fr").notices
    [record] = load(content).records()
    assert (record["writer_scale"], record["language"]) == ([1, 5], "fr")
