"""The upload page and its preview, with the worker's part done in between."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from lxml import html

from annotation.models import Import, Review
from annotation.services import import_storage, importing, jobs, uploads
from tests.support.study import BED, BED_REVIEW, jsonl

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def stored_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return lambda: list(tmp_path.iterdir())


class Preview:
    def __init__(self, study, content, name="a.csv"):
        self.study, self.lead = study, study.lead()
        self.lead.post(
            "import/", uploads=SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
        )
        self.path = f"import/{Import.objects.latest('id').id}/"
        self.work()

    def work(self):
        jobs.run_queued(self.study.project)
        self.page = html.fromstring(self.lead.get(self.path).text)
        self.text = " ".join(self.page.text_content().split())

    def send(self, action, changes=None):
        """`changes` are by the fields' labels, or else their names."""
        form = self.page.get_element_by_id("import")
        names = {field.get("aria-label"): field.name for field in form.inputs}
        values = dict(form.form_values()) | {names.get(key, key): value for key, value in (changes or {}).items()}
        return self.lead.post(self.path, **values, action=action)

    def choose(self, changes=None, action="update"):
        self.send(action, changes)
        self.work()

    @property
    def can_start(self):
        return self.page.get_element_by_id("start").get("disabled") is None

    def new_records(self):
        return self.study.records()[3:]


def test_nothing_is_imported_before_the_person_says_so(study, stored_files):
    preview = Preview(study, "text,rating\n<script>x</script>,4\n", "<b>{{ x }}.csv")
    assert "<b>{{ x }}.csv" in preview.text and "<script>x</script>" in preview.text
    assert "New reviews1" in preview.text
    assert preview.new_records() == []
    preview.choose({"writer_scale": "1-5", "language": "FR"}, "import")
    assert [(r["writer_scale"], r["language"]) for r in preview.new_records()] == [([1, 5], "fr")]
    assert stored_files() == []
    preview.choose(action="undo")
    assert (preview.new_records(), "All that it added was removed" in preview.text) == ([], True)


def test_columns_are_corrected_and_a_role_moves_to_the_last_one_chosen(study):
    preview = Preview(study, "a,b,n\nSome words here,Other words there,7\n")
    assert "no column is clearly the review's text" in preview.text and "--column" not in preview.text
    assert not preview.can_start
    preview.choose({"Role of a": "text", "Role of n": "reader"})
    preview.choose({"Role of b": "text"})
    preview.choose({"Name for n": "Nia"}, "import")
    [record] = preview.new_records()
    assert (record["text"], record["meta"]) == ("Other words there", {"a": "Some words here"})
    assert [(reading["annotator"], reading["rating"]) for reading in record["readings"]] == [("Nia", 7)]


def test_an_encoding_is_confirmed(study):
    preview = Preview(study, "text\nХороший отель".encode("cp1251"))
    assert "looks more like cp1251" in preview.text and not preview.can_start
    preview.choose({"encoding": "cp1251"})
    assert "Хороший отель" in preview.text and preview.can_start


def test_labels_are_mapped(study):
    preview = Preview(study, jsonl({"text": BED_REVIEW, "label": [[17, 20, "B"], [0, 6, "X"]]}), "ann.jsonl")
    preview.choose({"Category of B": "room", "Polarity of B": "negative"})
    preview.choose({"Use of X": "ignore"}, "import")
    assert preview.new_records()[0]["readings"][0]["opinions"] == [BED | {"terms": []}]


def test_faulty_rows_are_listed_beside_a_question_and_skipped_by_choice(study):
    preview = Preview(study, "text,stars\nBad.,=x\n" + "".join(f"Review {n}.,3\n" for n in range(20)))
    assert "may not be out of 10" in preview.text and "'=x' cannot be read" in preview.text
    preview.choose({"writer_scale": "1-5"})
    assert not preview.can_start
    listed = preview.lead.get(preview.path + "faulty-rows.csv").getvalue().decode("utf-8-sig")
    assert listed.splitlines()[1] == "a.csv,row 2,writer_rating: '=x' cannot be read as a rating"
    preview.choose(action="import")
    assert "Nothing was imported" in preview.text
    preview.choose({"skip_faulty": "on", "sample": 5}, "import")
    assert len(preview.new_records()) == 5


def test_a_bad_choice_is_shown_at_its_field(study):
    preview = Preview(study, "text\nNew.\n")
    assert "is not a scale" in preview.send("import", {"writer_scale": "five"}).text
    assert Import.objects.latest("id").state == "ready"


def test_an_import_is_stopped_while_it_writes_and_started_again(study, monkeypatch):
    preview = Preview(study, "text\n" + "".join(f"Review {n}.\n" for n in range(150)))

    def store_then_stop(project, log, *rest):
        import_storage.store(project, log, *rest)
        preview.lead.post(preview.path, action="stop")

    with monkeypatch.context() as patch:
        patch.setattr(importing, "store", store_then_stop)
        preview.choose(action="import")
    assert (Review.objects.count(), Import.objects.latest("id").state) == (3, "ready")
    preview.choose(action="import")
    assert len(preview.new_records()) == 150


def test_files_are_deleted_when_discarded_or_after_a_week(study, stored_files):
    forgotten = Preview(study, "text\nOld.\n")
    Import.objects.update(created_at=timezone.now() - uploads.KEPT_FOR - timedelta(hours=1))
    preview = Preview(study, "text\nNew.\n")
    assert len(stored_files()) == 1
    preview.send("discard")
    assert stored_files() == []
    forgotten.work()
    assert "the files are not kept" in forgotten.text


def test_an_import_of_another_project_is_not_found(study, make_study):
    other = make_study(["Elsewhere."], slug="other").project.imports.get()
    assert study.lead().post(f"import/{other.id}/", action="undo").status_code == 404


def test_a_sheet_of_typed_opinions_survives_a_correction(study):
    preview = Preview(study, b"id,text,annotator,target,category,polarity\nn1,A hard bed,ann,bed,room,negative\n")
    preview.choose({"language": "en"})
    assert "“bed” room negative" in preview.text
