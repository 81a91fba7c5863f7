import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from annotation.models import Reading
from annotation.services import accounts, categories, jobs, uploads
from readerly import demo
from tests.support.pages import Desk
from tests.support.study import Study
from tests.support.tools import DOCUMENTED_SAMPLES

PROJECT_PAGES = (
    " progress/ reviews/ reviews/?rater=model-a&rater=writer notes/ people/ import/ export/ my-readings/ settings/ "
    "settings/assignment/ settings/categories/ settings/guidelines/ agreement/ratings/ agreement/writer/ "
    "agreement/opinions/ agreement/annotators/ agreement/slices/ figure/?figure=funnel|found report/ gold/ gold/next/ "
    "settings/audit/ settings/delete/"
)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_serious_finding_on_any_page(sign_in, new_page, live_server, scheme):
    demo.prepare()
    study = Study(demo.SLUG)
    lead = study.lead()
    accounts.set_admin(lead.user, True)
    lead.submit(lead.submit(note="Unsure"), rating=7, note="Unsure")
    reading = Reading.objects.get(annotator=lead.user)
    lead.post(f"reviews/{reading.review_id}/gold/", reading=reading.id)
    study.change(practice_reviews=1)
    study.person("bob").submit()
    files = [SimpleUploadedFile("a.json", (DOCUMENTED_SAMPLES / "label-studio.json").read_bytes())]
    files.append(SimpleUploadedFile("b.csv", b"text,stars\nFine.,x"))
    uploads.queue_upload(study.project, lead.user, files, {}, preview=True)
    jobs.run_queued(study.project)
    findings = []

    def check(page):
        violations = Axe().run(page).response["violations"]
        serious = [violation for violation in violations if violation["impact"] in ("serious", "critical")]
        findings.extend((page.url, violation["id"], violation["nodes"][0]["html"]) for violation in serious)

    page = sign_in(lead, color_scheme=scheme)
    own = [f"reviews/{reading.review_id}/", f"reviews/{reading.review_id}/sentences/", f"readings/{reading.id}/"]
    own += [f"import/{log.id}/" for log in study.project.imports.all()]
    for path in [
        "/",
        "/accounts/",
        "/audit/",
        f"/accounts/{accounts.find_user('model-a').id}/anonymise/",
        study.url(f"reviews/{reading.review_id}/erase/"),
        "/status/",
        "/new-project/",
        "/password/",
        "/tokens/",
        "/api/",
        "/open-archive/",
        *map(study.url, PROJECT_PAGES.split(" ") + own),
    ]:
        assert (
            page.goto(
                path, wait_until="networkidle" if path in (study.url(), study.url("export/"), "/api/") else "load"
            ).status
            == 200
        )
        check(page)

    page = new_page(base_url=live_server.url, color_scheme=scheme)
    for path in ("/sign-in/", accounts.first_admin_link(), "/link/dead/"):
        page.goto(path)
        check(page)

    page = sign_in(study.person("ann"), color_scheme=scheme)
    page.goto(study.url("annotate/"))
    desk = Desk(page)
    desk.press("ArrowRight", "r", "p", "ArrowRight", "Space", "ArrowRight", "s", "n", "7")
    check(page)
    for keys in (["g"], ["?"], [">"], ["Shift+Digit8"], ["Enter", "Enter"]):
        desk.press(*keys)
        expect(page.get_by_role("dialog")).to_be_visible()
        check(page)
        desk.press("Escape")
    categories.add_categories(study.project, {f"more {n}": "" for n in range(20)})
    page.reload()
    Desk(page).press("x")
    expect(page.get_by_role("listbox")).to_be_visible()
    check(page)
    assert findings == []
