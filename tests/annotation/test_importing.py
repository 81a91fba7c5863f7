import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.errors import BadFileError, InvalidInputError
from annotation.formats.sources import Source
from annotation.models import Project
from annotation.presets import BLANK
from annotation.scales import Scale
from annotation.services import jobs, projects, uploads
from annotation.services.importing import ImportOptions, import_files
from tests.support.study import BED, BED_REVIEW, Study, jsonl, load

pytestmark = pytest.mark.django_db
RATED = f"id,text,annotator,rating\nr1,{BED_REVIEW},ann,4\n"
MARKED = jsonl({"id": "r1", "text": BED_REVIEW, "readings": [{"annotator": "ann", "opinions": [BED]}]})


def test_the_same_file_twice_doubles_nothing():
    before = load(RATED).records()
    again = load(RATED)
    assert again.records() == before
    assert (again.summary.reviews, again.summary.readings, again.summary.known_readings) == (0, 0, 1)


def test_ratings_and_opinions_from_two_files_make_one_reading():
    load(RATED)
    study = load(MARKED, "a.jsonl")
    [reading] = study.readings()
    assert (study.summary.readings, study.summary.amended, study.summary.opinions) == (0, 1, 1)
    assert (reading["rating"], reading["opinions"]) == (4, [BED])


@pytest.mark.parametrize(
    ("row", "message"),
    [("r1,Other text.,bob,4", "a different text"), (f"r1,{BED_REVIEW},ann,5", "differs from an earlier reading")],
)
def test_a_clash_with_the_project_undoes_the_whole_import(row, message):
    study = load(RATED)
    before = study.records()
    with pytest.raises(BadFileError, match=f"row 3: .*{message}"):
        load(f"id,text,annotator,rating\nr2,New.,bob,7\n{row}\n")
    assert study.records() == before


def test_one_bad_file_among_several_imports_nothing():
    with pytest.raises(BadFileError, match=r"b\.csv, row 2"):
        import_files("study", [Source("a.csv", RATED.encode()), Source("b.csv", b"text,rating\nA.,x")], ImportOptions())
    assert not Project.objects.exists()


def test_a_dry_run_counts_and_changes_nothing():
    assert load(RATED, dry_run=True).summary.readings == 1
    assert not Project.objects.exists()


def test_a_scale_cannot_change_under_ratings():
    load(RATED)
    with pytest.raises(InvalidInputError, match="cannot change under existing ratings"):
        load(RATED, scale=Scale(1, 5))


def test_an_export_carries_its_scale():
    study = load(RATED, scale=Scale(1, 5))
    for name in ("jsonl", "xml", "ratings-csv"):
        assert load(study.export(name), project=name, format=name).project.scale == (1, 5)


def test_imported_readings_are_all_kept_and_fill_the_cap(make_study):
    readings = [{"annotator": name, "rating": 5} for name in "abcd"]
    study = make_study([{"text": "Full.", "readings": readings}, "Open."])
    assert len(study.readings()) == 4
    assert [given["text"] for given in study.person("ann").read_all()] == ["Open."]


def test_an_import_takes_the_place_of_an_unused_lease(make_study):
    study = make_study([BED_REVIEW], readers_per_review=2)
    study.person("ann").next()
    load(RATED)
    assert study.person("ann").next() is None
    assert [len(study.person(name).read_all()) for name in ("bob", "cy")] == [1, 0]


def test_a_files_own_polarities_replace_the_usual_ones():
    content = jsonl(
        {"text": "Fine.", "readings": [{"opinions": [{"polarity": "pos"}, {"polarity": "NEG"}, {"polarity": "Pos"}]}]}
    )
    assert load(content, "a.jsonl").project.polarities == ["pos", "NEG"]


def test_gold_is_kept_apart_from_the_annotators(make_study):
    study = make_study(
        [{"text": "Fine.", "readings": [{"annotator": "ann", "rating": 4}], "gold": {"rating": 9}}, "Bare."]
    )
    assert study.records()[0]["gold"]["rating"] == 9
    assert b",gold," not in study.export("ratings-csv")
    assert "Gold readings" in str(study.exported.contents.left_out)
    again = load(study.export("ratings-csv", labels="gold"), project="again")
    assert [(record["gold"]["rating"], record["readings"]) for record in again.records()] == [(9, [])]


@pytest.mark.parametrize("length", [66, 67, 68, 69, 70, 90])
def test_an_upload_goes_to_its_own_project_however_long_the_name(length):
    name = "x" * length + " reviews"
    for _ in range(2):
        project = projects.create_project(slug=projects.free_slug(name), name=name, preset=BLANK)
        uploads.queue_upload(project, Study(project.slug).lead().user, [SimpleUploadedFile("a.csv", b"text\nNew.")], {})
        jobs.run_queued(project)
        assert project.reviews.count() == 1
        assert projects.get_project(project.slug) == project
    assert Project.objects.count() == 2
