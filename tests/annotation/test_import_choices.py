"""Faulty rows, duplicates and samples."""

import csv
import io
from collections import Counter

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from annotation.errors import BadFileError, InvalidInputError
from annotation.formats.sampling import draw
from annotation.models import Project, User
from tests.support.study import Study, load

pytestmark = pytest.mark.django_db
MESSY = """\
id,text,annotator,rating
1,Fine.,ann,7
1,Fine.,ann,7
1,Fine.,zed,11
2,,,
3,Bad.,ann,lots
4,Fine.,bob,6
4,Other.,cy,6
5,Too, many,ann,5
"""
HUNDRED = ["id,text,stars,site", *(f"{n},Review {n}.,{1 if n < 80 else 9},{'ab'[n % 2]}" for n in range(100))]


def test_faulty_rows_stop_the_import_unless_they_are_skipped():
    with pytest.raises(BadFileError) as raised:
        load(MESSY)
    assert [fault.place[-1] for fault in raised.value.faults] == list("4689")
    assert not Project.objects.exists()
    study = load(MESSY, skip_faulty=True)
    summary = study.summary
    assert (summary.empty, summary.duplicates, summary.faulty, summary.same_text) == (1, 1, 4, 1)
    assert [(r["id"], [one["annotator"] for one in r["readings"]]) for r in study.records()] == [
        ("1", ["ann"]),
        ("4", ["bob"]),
    ]
    assert [user.username for user in User.objects.all()] == ["ann", "bob"]


def test_a_row_that_clashes_with_the_project_can_be_skipped():
    load("id,text,annotator,rating\n1,Fine.,ann,7\n")
    study = load("id,text,annotator,rating\n1,Fine.,ann,8\n1,,bob,6\n", skip_faulty=True)
    assert [(reading["annotator"], reading["rating"]) for reading in study.readings()] == [("ann", 7), ("bob", 6)]


def test_a_reading_is_never_imported_without_one_of_its_opinions():
    review = '<review id="{}"><sentence><text>Bed.</text><Opinion category="a"/><Opinion {}/></sentence></review>'
    content = f"""<r>{review.format(1, 'from="x"')}{review.format(2, 'category="b"')}</r>"""
    assert [record["id"] for record in load(content, "a.xml", skip_faulty=True).records()] == ["2"]


@pytest.mark.parametrize("ratings", [[*[1, 5] * 10, 55], [5, 80] * 10])
def test_skipping_does_not_settle_a_doubtful_scale(ratings):
    content = "text,stars\n" + "".join(f"Review {n}.,{rating}\n" for n, rating in enumerate(ratings))
    with pytest.raises(BadFileError, match="--writer-scale"):
        load(content, skip_faulty=True)


def test_the_same_text_is_merged_only_by_choice():
    content = "id,text,stars\n1,Fine.,8\n2,Fine.,8\n3,Fine.,3\n"
    assert load(content, dry_run=True).summary.reviews == 3
    study = load(content, merge_duplicates=True)
    assert ([record["id"] for record in study.records()], study.summary.duplicates) == (["1", "3"], 1)


def test_a_sample_is_seeded_and_independent_of_the_order():
    def sampled(rows, project, **options):
        return {record["id"] for record in load("\n".join(rows), project=project, sample=10, **options).records()}

    first = sampled(HUNDRED, "a")
    assert len(first) == 10
    assert sampled([HUNDRED[0], *reversed(HUNDRED[1:])], "b") == first == sampled(HUNDRED, "a")
    assert sampled(HUNDRED, "c", seed=1) != first


@pytest.mark.parametrize(
    ("options", "strata"),
    [
        ({"stratify_by": "writer_rating"}, {"1": 8, "9": 2}),
        ({"stratify_by": "writer_rating", "equal_strata": True}, {"1": 5, "9": 5}),
        ({"stratify_by": "site"}, {"a": 5, "b": 5}),
    ],
)
def test_a_stratified_sample(options, strata):
    study = load("\n".join(HUNDRED), sample=10, **options)
    by_site = options["stratify_by"] == "site"
    assert Counter(r["meta"]["site"] if by_site else str(r["writer_rating"]) for r in study.records()) == strata
    assert (study.summary.strata, study.summary.not_sampled) == (strata, 90)


def test_a_sample_by_a_column_that_is_not_there():
    with pytest.raises(InvalidInputError, match="Choose from 'writer_rating', 'site'"):
        load("\n".join(HUNDRED), sample=10, stratify_by="city")


@given(st.lists(st.sampled_from("aabbbbc"), min_size=1, max_size=40), st.integers(1, 50), st.booleans())
def test_a_sample_has_its_size_and_each_stratum_its_share(names, size, equal):
    strata = {str(number): name for number, name in enumerate(names)}
    taken = Counter(strata[name] for name in draw(strata, size, 0, equal=equal))
    size = min(size, len(names))
    assert taken.total() == size
    for name, count in Counter(names).items():
        if equal:
            assert taken[name] == count or taken[name] >= max(taken.values()) - 1
        else:
            assert abs(taken[name] - size * count / len(names)) < 1


def test_the_command_has_the_same_choices(tmp_path):
    (file := tmp_path / "messy.csv").write_text(MESSY.replace("text", "=words", 1))
    arguments = ["import_data", "study", file, "--column", "=words=text", "--faults", tmp_path / "faults.csv"]
    with pytest.raises(CommandError, match="--skip-faulty imports the other rows"):
        call_command(*arguments)
    listed = list(csv.DictReader((tmp_path / "faults.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["file"], row["place"]) for row in listed] == [(str(file), f"row {n}") for n in (4, 6, 8, 9)]
    output = io.StringIO()
    call_command(*arguments, "--skip-faulty", "--rename-annotator", "ann=Anne", stdout=output, stderr=io.StringIO())
    assert "Left out: 1 empty row, 1 duplicate row, 4 faulty rows." in output.getvalue()
    assert [reading["annotator"] for reading in Study("study").readings()] == ["Anne", "bob"]
    call_command("undo_import", "study", stdout=output)
    assert Study("study").records() == []
