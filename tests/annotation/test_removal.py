"""Deleting a project, erasing a review and anonymising a person."""

import io
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from analytics import reports, storage
from annotation.archive.restoring import restore_archive
from annotation.errors import ConflictError
from annotation.models import AuditEntry, Job, Project, User
from annotation.services import accounts, categories, deletion, erasure, jobs, loading, projects, snapshots, uploads
from models_ml.services import versions
from tests.support.labelled import labelled_reviews
from tests.support.searching import places_holding
from tests.support.study import jsonl, load

NAME = "Quillon Vexley"
TEXT = "Zanzibarish zanzibarish plumbing, superb and lovely."


@pytest.fixture(autouse=True)
def own_folders(settings, tmp_path, quick_training):
    settings.HOME, settings.MEDIA_ROOT = tmp_path, tmp_path / "uploads"


def admin_of(study):
    admin = study.person("root", "lead")
    accounts.set_admin(admin.user, True)
    return admin


def upload(study, name, content, **options):
    file = SimpleUploadedFile(name, content.encode())
    uploads.queue_upload(study.project, study.lead().user, [file], {"skip_faulty": True}, **options)


@pytest.fixture
def worked(make_study):
    """A study that has left the name and the text wherever they can get."""
    reviews = labelled_reviews(20, readers=("b", "c", "d"))
    for review in reviews:
        review["readings"].append({"annotator": NAME, "rating": 11 - review["readings"][0]["rating"]})
    readings = [{"annotator": NAME, "rating": 1, "note": "Zanzibarish?"}, {"annotator": "b", "rating": 2}]
    marked = {"id": "wanted-gone", "text": TEXT, "writer_rating": 9, "meta": {"coder": NAME}, "readings": readings}
    study = make_study([marked | {"gold": {"rating": 2}}, *reviews], marks_opinions=False, readers_per_review=9)
    person = study.person(NAME)
    accounts.create_token(person.user, "script")
    ann = study.person("ann")
    given = next(one for one in iter(ann.next, None) if one["text"] == TEXT or not ann.put(one, state="skipped"))
    ann.submit(
        ann.submit(given, opinions=None, note=f"Ask {NAME.upper()}: zanzibarish?"), opinions=None, rating=3, note="Sure"
    )
    reading = study.project.readings.get(key=given["key"])
    study.lead().post("notes/", reading=reading.id, reply=f"{NAME} says zanzibarish is fine")
    projects.set_guidelines(study.project, f"Questions go to {NAME}.")
    study.change(description=f"Run by {NAME}")
    study.export("jsonl", labels=NAME)
    faulty = {"text": "Other.", "writer_rating": "Zanzibarish"}
    upload(study, "quillon_vexley.jsonl", jsonl(marked, faulty))
    upload(study, "later.csv", f'text,annotator,rating\n"{TEXT}",{NAME},4', preview=True)
    snapshots.freeze(study.project, "v1")
    for _ in range(2):
        jobs.run_queued(study.project)
    return study


def settle(study):
    for _ in range(3):
        jobs.run_queued(study.project)
    assert not Job.objects.exists()


def test_an_erased_review_is_nowhere_and_the_rest_is_whole(worked, settings, django_capture_on_commit_callbacks):
    words, admin, review = ("zanzibarish", "wanted-gone"), admin_of(worked), worked.project.reviews.earliest("id")
    assert places_holding(*words) >= {
        *("annotation_review.text", "annotation_reading.reply", "annotation_pastreading.note", "uploads"),
        *("annotation_import.summary", "annotation_snapshot.gzipped_jsonl"),
        "models_ml_version.errors",
    }
    (vector := settings.HOME / "vectors" / "a.npy").parent.mkdir()
    vector.touch()
    others, old_digest = worked.records(everything=True)[1:], snapshots.find(worked.project, "v1").digest
    assert "to confirm" in admin.post(f"reviews/{review.id}/erase/", id="r2").text
    with django_capture_on_commit_callbacks(execute=True):
        assert "is erased" in admin.post(f"reviews/{review.id}/erase/", id="wanted-gone").text
    assert places_holding(*words) == set()
    assert not worked.project.model_versions.exclude(parameters=None).exists()
    settle(worked)
    assert (places_holding(*words), vector.exists()) == (set(), False)
    frozen = snapshots.find(worked.project, "v1")
    assert worked.records(everything=True) == worked.records(everything=True, frozen=frozen) == others
    assert frozen.report.body["ratings"]["alpha"] == storage.whole_report(worked.project)["ratings"]["alpha"]
    assert snapshots.facts(frozen).made_blind == loading.study_facts(worked.project).made_blind
    assert versions.in_use(worked.project)["nb"].data["reviews"] == 20
    assert admin.rows("audit/", action="snapshot-redacted")[0]["details"]["sha256"]["from"] == old_digest
    pages = [
        "",
        "models/",
        "models/versions/",
        "import/",
        *(f"import/{log.id}/" for log in worked.project.imports.all()),
    ]
    assert {admin.get(page).status_code for page in pages} == {200}


def test_erasing_an_unread_review_keeps_the_models(worked):
    load(jsonl({"id": "unread", "text": "Nobody read this."}), "more.jsonl")
    used, review = versions.in_use(worked.project), worked.project.reviews.latest("id")
    assert admin_of(worked).call("POST", f"reviews/{review.id}/erase/", {"id": "unread"}).status_code == 204
    assert versions.in_use(worked.project) == used != {}


def test_an_anonymised_person_is_named_nowhere_and_no_figure_moves(worked, django_capture_on_commit_callbacks):
    assert places_holding("vexley") >= {
        *("annotation_user.username", "annotation_guidelines.text", "annotation_auditentry.details", "uploads"),
        *("annotation_import.file_names", "annotation_snapshot.gzipped_jsonl", "analytics_snapshotreport.body"),
        *("analytics_reportrow.cells", "models_ml_version.disputes", "models_ml_trainingstate.tables"),
    }
    admin, person = admin_of(worked), worked.person(NAME)
    before, path = reports.compute(worked.project)["ratings"]["alpha"], f"/accounts/{person.user.id}/anonymise/"
    assert "Guidelines" in {mention["place"] for mention in admin.call("GET", path).json()["mentions"]}
    assert admin.call("POST", path, {"username": "ann", "replace_mentions": True}).json()["field"] == "username"
    assert admin.call("POST", path, {"username": NAME}).json()["field"] == "replace_mentions"
    with django_capture_on_commit_callbacks(execute=True):
        new_name = admin.call("POST", path, {"username": NAME, "replace_mentions": True}).json()["username"]
    assert places_holding("quillon", "vexley") == set()
    settle(worked)
    assert places_holding("quillon", "vexley") == set()
    assert reports.compute(worked.project)["ratings"]["alpha"] == before
    assert len(worked.readings(labels=new_name, frozen=snapshots.find(worked.project, "v1"))) == 21
    assert (person.ask().status_code, person.user.tokens.count(), person.user.memberships.count()) == (401, 0, 0)


def test_a_name_that_is_also_a_word_can_stay_in_the_guidelines(study, make_study):
    other = make_study(["Elsewhere."], slug="other")
    upload(other, "mark.csv", "text\nIt hit the mark.", preview=True)
    upload(other, "theirs.csv", "text,annotator,rating\nFine.,Mark,3", preview=True)
    jobs.run_queued(other.project, ["default"])
    projects.set_guidelines(study.project, "Mark each target.")
    admin, mark = admin_of(study), study.person("mark")
    mark.submit()
    path = f"/accounts/{mark.user.id}/anonymise/"
    assert "Say whether" in admin.client.post(path, {"username": "mark"}).text
    admin.client.post(path, {"username": "mark", "replace_mentions": "no"})
    assert study.readings()[0]["annotator"].startswith("anonymous-")
    assert study.project.guidelines.latest().text == "Mark each target."
    assert [str(log) for log in other.project.imports.filter(state="ready")] == ["mark.csv"]
    assert admin.call("POST", f"/accounts/{admin.user.id}/anonymise/", {"username": "root"}).status_code == 409


def test_nothing_is_removed_while_an_import_could_bring_it_back(study):
    upload(study, "more.csv", "text\nRude staff.")
    review = study.project.reviews.first()
    assert admin_of(study).call("POST", f"reviews/{review.id}/erase/", {"id": review.external_id}).status_code == 409
    assert study.project.reviews.count() == 3


def test_a_snapshot_begun_before_an_erasure_is_not_stored(study, monkeypatch):
    review, write = study.project.reviews.first(), snapshots.jsonl.write

    def write_then_erase(*arguments):
        write(*arguments)
        erasure.erase(study.project, review.id, review.external_id)

    monkeypatch.setattr(snapshots.jsonl, "write", write_then_erase)
    with pytest.raises(ConflictError, match="on request"):
        snapshots.freeze(study.project, "v1")


@pytest.mark.django_db(transaction=True)
def test_sqlites_files_keep_no_trace(study):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's files are its own to clean.")
    load(jsonl({"id": "x", "text": TEXT * 200}), "more.jsonl")
    files = [connection.settings_dict["NAME"] + ending for ending in ("", "-wal")]
    assert any(b"anzibarish" in Path(file).read_bytes() for file in files)
    erasure.erase(study.project, study.project.reviews.latest("id").id, "x")
    assert not any(b"anzibarish" in Path(file).read_bytes() for file in files)


def test_a_deleted_project_is_hidden_and_comes_back_whole(study):
    admin, ann = admin_of(study), study.person("ann")
    ann.submit()
    given, before, archive = ann.next(), study.export("jsonl"), admin.get("export/archive/").getvalue()
    assert "to confirm" in admin.post("settings/delete/", name="other").text
    assert "Deleted projects" in admin.post("settings/delete/", name="study").text
    assert (ann.put(given).status_code, admin.get().status_code, admin.rows("/projects/")) == (404, 404, [])
    for use in (
        lambda: projects.get_project("study"),
        lambda: load("text\nNew."),
        lambda: restore_archive("a.zip", io.BytesIO(archive)),
    ):
        with pytest.raises(ConflictError, match="is deleted"):
            use()
    Project.objects.update(deleted_at=timezone.now() - timedelta(days=29, hours=23))
    deletion.queue_purges()
    jobs.run_queued(study.project)
    assert [row["slug"] for row in admin.rows("/deleted-projects/")] == ["study"]
    assert admin.call("POST", "/deleted-projects/study/restore/").status_code == 204
    assert study.export("jsonl") == before
    assert ann.put(given).status_code == 200


def test_after_30_days_it_is_purged_and_no_other_project_is_touched(worked, make_study):
    other = make_study([{"text": "Kept.", "readings": [{"annotator": "b", "rating": 2}]}], slug="other")
    admin, kept, project = admin_of(worked), other.export("jsonl"), worked.project
    categories.merge(project, *project.categories.values_list("id", flat=True)[:2])
    assert admin.call("POST", "delete/", {"name": "study"}).status_code == 204
    Project.objects.filter(id=project.id).update(deleted_at=timezone.now() - timedelta(days=30))
    assert admin.call("POST", "/deleted-projects/study/restore/").status_code == 409
    deletion.queue_purges()
    jobs.run_queued(project)
    assert places_holding("zanzibarish", "wanted-gone", "Run by", "Questions go to") == set()
    assert AuditEntry.objects.values_list("action", "project_slug").latest("id") == ("project-purged", "study")
    assert (Project.objects.get().slug, other.export("jsonl")) == ("other", kept)
    assert User.objects.filter(username="ann").exists()
