from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.models import Import
from annotation.services import jobs, uploads
from tests.support.tools import eventually


def test_a_change_updates_the_preview_and_typing_meanwhile_is_kept(study, sign_in):
    lead = study.lead()
    file = SimpleUploadedFile("a.csv", b"text,n\nFine.,4\n")
    upload = uploads.queue_upload(study.project, lead.user, [file], {}, preview=True)
    page = sign_in(lead)
    page.goto(study.url(f"import/{upload.id}/"))
    expect(page.get_by_role("progressbar")).to_be_visible()
    jobs.run_queued(study.project)

    page.get_by_label("Role of n").select_option("writer_rating")
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_label("Writers' scale").fill("1-5")
    eventually(lambda: Import.objects.get(id=upload.id).options["writer_scale"])
    jobs.run_queued(study.project)
    expect(page.get_by_text("Writer's rating 4/5")).to_be_visible()
    expect(page.get_by_label("Writers' scale")).to_be_focused()
