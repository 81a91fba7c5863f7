"""A study from an empty home to its export, in the browser, against `readerly serve`."""

from lxml import etree
from playwright.sync_api import expect

from tests.support.pages import Desk

# The text, and Ann's and Bob's ratings. They agree on the class of 3 in 4, and chance would give 1 in 2,
# so kappa is (0.75 - 0.5) / (1 - 0.5) = 0.5.
REVIEWS = {
    "Top 🚀 pool, and the bed was soft.": (9, 8),
    "The bed was fine.": (7, 4),
    "The bed was hard.": (3, 2),
    "The bed was wet.": (1, 2),
}


def choose_password(page):
    page.get_by_label("Password", exact=True).fill("quiet-harbour-42")
    page.get_by_label("Repeat the password").fill("quiet-harbour-42")
    page.get_by_role("button", name="Save and sign in").click()


def invite(page, new_page, name, role):
    page.get_by_role("link", name="People", exact=True).click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Role").select_option(role)
    page.get_by_role("button", name="Add person").click()
    invited = new_page()
    invited.goto(page.get_by_label("Invitation link").input_value())
    choose_password(invited)
    return invited


def test_a_whole_study(installation, new_page, tmp_path):
    with installation.serving() as server:
        admin = new_page()
        admin.goto(server.links["Create the first admin"])
        admin.get_by_label("Username").fill("admin")
        choose_password(admin)
        admin.get_by_role("link", name="New project").click()
        admin.get_by_label("Name").fill("Hotels")
        admin.get_by_label("Readers per review").fill("2")
        admin.get_by_role("button", name="Create project").click()

        lead = invite(admin, new_page, "lea", "lead")
        lead.get_by_role("link", name="Dashboard").click()
        lead.get_by_role("link", name="Name the categories").click()
        lead.get_by_label("Name").first.fill("room")
        lead.get_by_role("button", name="Save").click()
        lead.get_by_role("link", name="Import").click()
        (tmp_path / "hotels.csv").write_text("text,rating\n" + "".join(f'"{text}",8\n' for text in REVIEWS), "utf-8")
        lead.get_by_label("Files").set_input_files(tmp_path / "hotels.csv")
        lead.get_by_role("button", name="Upload").click()
        lead.get_by_role("button", name="Import").click()
        expect(lead.get_by_role("status")).to_have_text("Imported")
        annotators = [invite(lead, new_page, name, "annotator") for name in ("ann", "bob")]
        lead.get_by_role("link", name="Dashboard").click()

        for number, page in enumerate(annotators):
            page.get_by_role("link", name="Annotate").click()
            desk = Desk(page)
            for _ in REVIEWS:
                text = desk.review.inner_text().strip()
                rating = REVIEWS[text][number]
                desk.opinion("bed", "r", "p" if rating > 5 else "n", text.split()[-1].rstrip("."))
                desk.press(str(rating), "Enter")
                expect(page.get_by_role("article").filter(has_text=text)).to_be_hidden()
            expect(page.get_by_text("Nothing is left")).to_be_visible()

        # The lead has not loaded the page again: a worker computes, and htmx brings it in.
        ratings, opinions = (lead.get_by_role("row").filter(has_text=name).first for name in ("ann – bob", "ann + bob"))
        expect(ratings.get_by_role("cell").nth(0)).to_have_text("4", timeout=60_000)
        expect(ratings.get_by_role("cell").nth(2)).to_have_text("0.50")
        expect(ratings.get_by_role("cell").nth(3)).to_have_text("75%")
        expect(opinions.get_by_role("cell")).to_have_text(["4", "4", "4", "3"])
        expect(lead.get_by_text("There are 2 and 1.")).to_be_visible(timeout=60_000)

        admin.get_by_role("link", name="Export").click()
        admin.get_by_role("radio", name="Book-review XML").check()
        expect(admin.get_by_role("region", name="This download")).to_contain_text(".xml")
        with admin.expect_download() as download:
            admin.get_by_role("button", name="Download").click()
        exported = {
            (review.findtext(".//text"), review.get("annotator")): (review.get("rating"), *review.iter("Opinion"))
            for review in etree.parse(download.value.path()).iter("review")
        }
        assert len(exported) == 8
        rating, opinion = exported["Top 🚀 pool, and the bed was soft.", "bob"]
        assert (rating, dict(opinion.attrib)) == (
            "8",
            {"target": "bed", "category": "room", "polarity": "positive", "polarityterms": "soft", "occurrence": "1"}
            | {"from": "20", "to": "23", "termoffsets": "28,32"},
        )
