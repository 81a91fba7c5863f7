"""All or nothing while people work, and undoing."""

import pytest

from annotation.errors import BadFileError, ConflictError
from annotation.formats.sources import Source
from annotation.models import Gold, Import, PastReading, Project, Reading, Review, User
from annotation.records import Answer
from annotation.services import gold, import_undo, jobs
from annotation.services.importing import ImportOptions, import_files
from tests.support.study import BED, BED_REVIEW, jsonl, load

pytestmark = pytest.mark.django_db
MANY = "id,text,annotator,rating\n" + "".join(f"n{n},Review {n}.,zed,7\n" for n in range(150))


def state_of(study):
    project = study.project
    return (
        study.records(everything=True),
        list(Review.objects.order_by("id").values_list("slots_taken", "slots_wanted")),
        list(project.categories.values_list("name", flat=True)),
        (project.polarities, project.readers_per_review),
        [model._base_manager.count() for model in (Reading, Gold, PastReading, User)],
    )


def undo(study, back=1):
    import_undo.undo(study.project.imports.filter(state="done").order_by("-id")[back - 1])
    jobs.run_queued(study.project)


def import_with_interlude(content, interlude, project="study"):
    """`interlude` runs once, after the first batch has been written."""
    waiting = [interlude]

    def report(share, step):
        if step == "Saving" and waiting:
            assert share < 1
            waiting.pop()()

    return import_files(project, [Source("many.csv", content.encode())], ImportOptions(), report=report)


def test_nothing_of_an_import_shows_until_all_of_it_does(study):
    before = study.records()

    def look():
        assert Review.objects.count() > 3
        assert study.records() == before
        assert "zed" not in study.lead().get("progress/").text
        assert len(study.person("ann").read_all()) == 3

    import_with_interlude(MANY, look)
    assert len(study.records()) == 153
    assert study.person("ann").next()["text"].startswith("Review")


def test_an_interruption_leaves_nothing(study):
    def interrupt():
        raise KeyboardInterrupt

    before = state_of(study)
    for slug in ("study", "new"):
        with pytest.raises(KeyboardInterrupt):
            import_with_interlude(MANY, interrupt, slug)
    assert state_of(study) == before
    assert Project.objects.count() == 1


def test_work_saved_during_an_import_stands_and_the_import_gives_way(make_study):
    study = make_study(["Fine."])
    ann = study.person("ann")
    with pytest.raises(BadFileError, match="differs from an earlier reading"):
        import_with_interlude(MANY + "r1,Fine.,ann,9\n", lambda: ann.submit(rating=2))
    assert [reading["rating"] for reading in study.readings()] == [2]
    assert Review.objects.count() == 1


def test_undoing_restores_everything(make_study):
    study = make_study([{"text": BED_REVIEW, "readings": [{"annotator": "ann", "rating": 4}]}, "Open."])
    gold.store_consensus(study.project, {Review.objects.earliest("id").id: (1, Answer(rating=4))})
    before = state_of(study)
    readings = [
        {"annotator": "ann", "opinions": [BED | {"category": "new", "polarity": "conflict"}]},
        {"annotator": "ann", "rating": 6, "round": 2},
        {"annotator": "zed", "rating": 5},
    ]
    known = {"id": "r1", "text": BED_REVIEW, "writer_rating": 7, "site": "x", "readings": readings}
    content = jsonl(known | {"gold": {"rating": 9}}, known | {"id": "r9", "gold": {"rating": 1}})
    load(content, "a.jsonl", readers=5)
    after = state_of(study)
    assert all(old != new for old, new in zip(before, after, strict=True))
    undo(study)
    assert state_of(study) == before
    assert [reading["rating"] for reading in study.readings()] == [4]
    assert Import.objects.latest("id").state == "undone"
    load(content, "a.jsonl", readers=5)
    assert state_of(study) == after


def test_an_undone_import_is_gone_at_once_even_for_someone_who_had_it_open(study):
    ann = study.person("ann")
    given = ann.next()
    import_undo.undo(study.project.imports.get())
    assert (study.records(), ann.next(), ann.put(given).status_code) == ([], None, 404)


@pytest.mark.parametrize("state", ["draft", "submitted", "skipped"])
def test_anything_saved_on_its_reviews_prevents_undoing(study, state):
    study.person("ann").submit(state=state, note="Why")
    with pytest.raises(ConflictError, match="would remove their work"):
        undo(study)


def test_imports_that_build_on_each_other_are_undone_last_first(study):
    load("id,annotator,rating\nr1,ann,5\n")
    load(jsonl({"id": "r1", "text": BED_REVIEW, "readings": [{"annotator": "ann", "opinions": []}]}), "a.jsonl")
    for back in (2, 3):
        with pytest.raises(ConflictError, match="Undo that one first"):
            undo(study, back)
    for _ in range(3):
        undo(study)
    assert not Review.objects.exists()


def test_a_category_that_came_with_an_import_stays_once_someone_has_used_it(study):
    opinions = [{"category": "used"}, {"category": "unused"}]
    load(jsonl({"id": "r1", "text": BED_REVIEW, "readings": [{"opinions": opinions}]}), "a.jsonl")
    study.person("ann").submit(opinions=[{"sentence": 0, "category": "used"}])
    undo(study)
    assert list(study.project.categories.values_list("name", flat=True)) == ["room", "service", "used"]
    assert [reading["annotator"] for reading in study.readings()] == ["ann"]


def test_a_draft_that_an_undone_import_brought_cannot_be_worked_on(study):
    load(jsonl({"id": "d", "text": "Drafted.", "readings": [{"annotator": "ann", "state": "draft"}]}), "a.jsonl")
    ann = study.person("ann")
    given = ann.next()
    import_undo.undo(study.project.imports.latest("id"))
    assert (given["text"], ann.put(given).status_code) == ("Drafted.", 404)
    assert ann.next()["text"] != "Drafted."
