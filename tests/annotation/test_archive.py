"""A project, written as an archive and opened again."""

import base64
import gzip
import io
import json
import zipfile

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile

from annotation.archive import reading, tables
from annotation.archive.restoring import restore_archive
from annotation.archive.writing import write_archive
from annotation.errors import BadFileError, ConflictError
from annotation.formats.sources import Source
from annotation.models import ApiToken, Gold, Offer, Project, Reading, User
from annotation.services import accounts, categories, gold, jobs, projects, snapshots
from models_ml.services import settings as training
from tests.support.study import BED, BED_REVIEW, Study, unzipped

DERIVED = "Job Suggestion StoredReport ReportRow Selection SnapshotReport Version TrainingState Errand"
OF_THE_INSTALLATION = "User Link ApiToken Import Amendment AuditEntry"


@pytest.fixture
def study(make_study):
    """With something in every table."""
    make_study(["So that no id is the same in the copy."], slug="other")
    unplaced = {"category": "service", "unplaced_target": "staff", "unplaced_terms": ["rude"]}
    imported = {"annotator": "bob", "rating": 2, "opinions": [BED, unplaced], "note": "Odd\0"}
    first = {
        "text": BED_REVIEW + " \0🚀\uffff",
        "writer_rating": 7,
        "meta": {"z": 1, "a": [None]},
        "readings": [imported],
    }
    study = make_study([first, BED_REVIEW + " Two.", BED_REVIEW + " Three."], quota=50, repeat_percent=1)
    ann, lead = study.person("ann"), study.lead()
    given = ann.read_all(opinions=[BED], seconds=3)
    for own in Reading.objects.filter(annotator=ann.user).exclude(review__external_id="r3"):
        lead.get(f"reviews/{own.review_id}/")
        lead.post(f"reviews/{own.review_id}/gold/", reading=own.id)
    ann.submit(next(one for one in given if "Two" in one["text"]), rating=9)
    snapshots.freeze(study.project, "v1")
    projects.set_guidelines(study.project, "Be fair.")
    categories.merge(study.project, *study.project.categories.values_list("id", flat=True))
    cy = study.person("cy")
    Offer.objects.create(reading=Reading.objects.latest("id"), rating=3, opinions=[], split=0, shown=True)
    training.change_settings(study.project, None, recipe="published")
    training.upload_lexicon(study.project, "en", Source("own.csv", b"good,1\nbad,-1"))
    cy.put(cy.next(), state="draft", rating=1)
    return study


def archived(study):
    write_archive(study.project, output := io.BytesIO())
    return output.getvalue()


def restore(content, name="copy"):
    return Study(restore_archive("a.zip", io.BytesIO(content), name=name).project.slug)


def rename_everyone():
    for user in User.objects.all():
        user.username += " there"
        user.save()


def edited(content, file_name, change):
    files = unzipped(content)
    rows = [json.loads(line) for line in files[file_name].splitlines()]
    rows[0] = change(rows[0]) if callable(change) else rows[0] | change
    files[file_name] = "".join(json.dumps(row) + "\n" for row in rows if row)
    with zipfile.ZipFile(output := io.BytesIO(), "w") as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return output.getvalue()


def test_every_table_travels_or_is_known_to_stay():
    ours = {
        m.__name__ for app in ("annotation", "analytics", "models_ml") for m in apps.get_app_config(app).get_models()
    }
    travelling = {table.model.__name__ for table in tables.TABLES}
    assert ours - travelling - {*DERIVED.split(), *OF_THE_INSTALLATION.split()} == set()


def test_every_column_of_every_row_arrives(study):
    def comparable(content):
        """Without what must differ: ids, and what is made of them."""
        differing = {"id", "slug", "key", "opinions", "revision", "edition"}
        return {
            name: [
                {k: v for k, v in json.loads(line).items() if k not in differing and (v is None or k[-3:] != "_id")}
                for line in lines.splitlines()
            ]
            for name, lines in unzipped(content).items()
        }

    content, before = archived(study), study.export("jsonl", everything=True)
    assert all(comparable(content).values())
    rename_everyone()
    Project.objects.filter(slug="study").update(slug="old")
    copy = restore(content, name="")
    assert comparable(archived(copy)) == comparable(content)
    assert copy.export("jsonl", everything=True) == before


def test_the_study_goes_on(study):
    content = archived(study)
    rename_everyone()
    copy = restore(content)
    assert [row.review.external_id for row in gold.flagged(copy.project)] == ["r2"]
    assert Gold.objects.filter(review__project=copy.project).count() == 2
    assert copy.person("cy").next()["reading"]["rating"] == 1
    lead = copy.lead()
    assert len(lead.read_all()) >= 2
    assert {row["review_id"] for row in lead.rows("readings/", assisted="true")} <= {"r1", "r2"}
    assert lead.rows("readings/", assisted="true")

    [revised] = lead.rows("readings/", annotator="ann", review_id="r2")
    categories.merge(copy.project, copy.project.categories.get(name="room").id, None)
    assert lead.call("POST", f"readings/{revised['number']}/restore/", {"version": 1}).json()["opinions"] == [BED]
    jobs.run_queued(copy.project)
    assert lead.call("GET", "agreement/").json()["stale"] is False
    assert snapshots.find(copy.project, "v1").report.body


def test_no_secret_leaves_and_no_account_is_opened(study):
    ann = accounts.find_user("ann")
    ann.set_password("a long passphrase")
    ann.is_admin = True
    ann.save()
    accounts.create_token(ann, "script")
    content = archived(study)
    everything = b"".join(unzipped(content).values()).decode()
    assert ann.password not in everything and ApiToken.objects.get().digest not in everything

    User.objects.filter(id=ann.id).update(username="gone", name_key="gone")
    restored = restore_archive("a.zip", io.BytesIO(content), name="copy")
    [member] = [membership.user for membership in restored.project.memberships.all()]
    assert (member.username, member.is_admin, member.has_usable_password()) == ("ann", False, False)
    assert [notice.partition(": ")[2] for notice in restored.summary.notices[1:]] == ["bob, lea, cy.", "lea, cy."]


def test_opening_it_twice_doubles_nothing(study):
    with pytest.raises(ConflictError, match="here already"):
        restore(archived(study), name="")


def test_an_archive_from_before_a_column_existed_opens(study):
    older = edited(archived(study), "project.jsonl", lambda row: {k: v for k, v in row.items() if k != "lease_minutes"})
    assert restore(older).project.lease_minutes == 30


def test_a_faulty_archive_is_refused_whole(study, monkeypatch):
    content = archived(study)
    elsewhere = Project.objects.get(slug="other")
    other_snapshot = base64.b64encode(gzip.compress(b'{"text": "Forged."}\n')).decode()
    faults = [
        ("readerly.json", {"archive": 2}, "newer Readerly"),
        ("project.jsonl", {"colour": "red"}, "project.jsonl, line 1: .*colour.*newer Readerly"),
        ("project.jsonl", {"polarities": []}, "from 1 to 12 polarities"),
        ("project.jsonl", {"description": "\0"}, "description"),
        ("project.jsonl", {"quota": 2**40}, "quota"),
        ("project.jsonl", {"created_at": "0001-01-01T00:00:00+09:00"}, "a.zip"),
        ("people.jsonl", {"is_admin": True}, "is_admin"),
        ("people.jsonl", {"username": "writer"}, "reserved"),
        ("categories.jsonl", lambda row: row | {"merged_into_id": row["id"]}, "circle"),
        ("reviews.jsonl", {"project_id": elsewhere.id}, "its project is not in the archive"),
        ("reviews.jsonl", {"sentences": [[0, 999]]}, "reviews.jsonl, line 1: sentences"),
        ("reviews.jsonl", {"external_id": "r2"}, "breaks a rule"),
        ("readings.jsonl", {"review_id": elsewhere.reviews.get().id}, "its review is not in the archive"),
        ("readings.jsonl", {"rating": 11}, "rating"),
        ("readings.jsonl", {"opinions": [[0, [0, 999], None, None, []]]}, "outside the text"),
        ("readings.jsonl", lambda row: None, "rows, not the"),
        ("gold.jsonl", {"opinions": [[0, None, elsewhere.categories.first().id, None, []]]}, "category is not in"),
        ("snapshots.jsonl", {"gzipped_jsonl": other_snapshot}, "does not match its hash"),
        ("snapshots.jsonl", {"gzipped_jsonl": "AAAA"}, "damaged"),
    ]
    files = [(edited(content, name, change), message) for name, change, message in faults]
    files += [(content[:-200], "damaged"), (b"text", "damaged"), (study.export("brat"), "no project archive")]
    files += [(content[:-3] + b"\x7f" + content[-2:], "damaged")]
    counts = Project.objects.count(), User.objects.count()
    for file, message in files:
        with pytest.raises(BadFileError, match=message):
            restore(file)
    monkeypatch.setattr(reading, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(BadFileError, match="over the limit"):
        restore(content)
    assert (Project.objects.count(), User.objects.count()) == counts


@pytest.mark.parametrize(
    ("out", "back", "status"),
    [
        ("/projects/study/export/archive/", "/open-archive/", 302),
        ("/api/v1/projects/study/archive/", "/api/v1/archives/", 201),
    ],
)
def test_through_the_page_and_the_api(study, out, back, status):
    admin = study.person("root", "lead")
    accounts.set_admin(admin.user, True)
    file = SimpleUploadedFile("study.zip", admin.client.get(out).getvalue())
    assert admin.user.exposures.count() == 3
    assert admin.client.post(back, {"file": file, "name": "Copy"}).status_code == status
    assert Study("copy").records() == study.records()
    assert "study.zip" in admin.client.get("/projects/copy/import/").text
    assert "damaged" in admin.client.post(back, {"file": SimpleUploadedFile("a.zip", b"text")}).text
