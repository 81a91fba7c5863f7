"""Readerly as `readerly serve` runs it, on whichever database the installation has."""

import csv
import io
import json
import time
from collections import Counter

from lxml import etree

from benchmarks.peers.client import CallError, Client
from benchmarks.peers.study import READERS, Stored, bare, stored_in
from benchmarks.peers.table import OURS
from benchmarks.peers.tool import PAGE_SIZE, Given, Tool
from tests.support.installation import Installation
from tests.support.tools import eventually

PROJECT = "study"
LEAD = "lead"
_API = f"/api/v1/projects/{PROJECT}/"
_FORMATS = {"json": "jsonl", "csv": "opinions-csv", "xml": "xml"}
_FOLLOW_UP_JOBS = "SELECT kind FROM annotation_job WHERE kind != 'train' AND state != 'failed'"
_QUIET_SECONDS = 2  # The scheduler takes a moment to notice what an import has left to do.
_PEOPLE = """
from annotation.services import accounts, projects
for name in {names!r}:
    user = accounts.get_or_create_user(name)
    accounts.set_role(projects.get_project({project!r}), user, "lead" if name == {lead!r} else "annotator")
    accounts.set_admin(user, name == {lead!r})
    print(accounts.create_token(user, "benchmark"))"""
_BROWSER_SESSION = """
from django.test import Client
from annotation.services import accounts
client = Client()
client.force_login(accounts.find_user({name!r}), "django.contrib.auth.backends.ModelBackend")
for cookie in client.cookies.values():
    print(cookie.key, cookie.value)"""


class Readerly(Tool):
    name = OURS
    first_page = "/sign-in/"
    annotation_page = f"/projects/{PROJECT}/annotate/"
    text_selector = "#text"
    submit_selector = "[data-action=submit]"
    export_formats = tuple(_FORMATS)
    agreement_note = "with intervals"

    def __init__(self, installation: Installation):
        super().__init__(installation.home, installation.environment)
        self.installation = installation

    def command(self):
        return [*self.installation.prefix, self.installation.program, "serve", "--port", str(self.port)]

    def load(self, study):
        file = self.folder / "study.jsonl"
        file.write_bytes(_lines(study.reviews))
        self.installation.run("import_data", PROJECT, file, "--readers", READERS)
        names = [LEAD, *study.people]
        tokens = self.installation.python(_PEOPLE.format(names=names, project=PROJECT, lead=LEAD)).split()
        for name, token in zip(names, tokens, strict=True):
            self.clients[name] = Client(self.port, {"Authorization": f"Token {token}"})
        self.lead = self.clients[LEAD]  # Also an admin.
        self.start()
        await_follow_up_jobs(self.installation)

    def add_reviews(self, reviews):
        self._import(_API, "spare.jsonl", _lines(reviews))
        await_follow_up_jobs(self.installation)

    def next_review(self, client):
        answer = client.post(_API + "next/")
        if answer.status != 200:
            raise CallError("No review was given")
        given = answer.json()
        return Given((given["key"], given["reading"]["version"]), given["text"])

    def save(self, client, given, reading):
        key, version = given.key
        client.put(f"{_API}reviews/{key}/reading/", reading | {"version": version, "state": "submitted"})

    def list_reviews(self, **filters):
        page = self.lead.get(_API + "reviews/", page_size=PAGE_SIZE, **filters).json()
        return [review["id"] for review in page["results"]]

    def search(self, word):
        return self.list_reviews(search=word)

    def export(self, file_format):
        return self.lead.get(_API + "export/", format=_FORMATS[file_format]).data

    def exported(self, file_format, export):
        if file_format == "json":
            return stored_in(map(json.loads, export.splitlines()))
        if file_format == "csv":
            rows = csv.DictReader(io.StringIO(export.decode("utf-8-sig")))
            opinions = Counter((row["id"], row["annotator"], int(row["rating"])) for row in rows)
            return [Stored(*reading, count) for reading, count in opinions.items()]
        return [
            Stored(review.get("id"), review.get("annotator"), int(review.get("rating")), _opinions_in(review))
            for review in etree.fromstring(export)
            if review.get("annotator")
        ]

    def rate(self, page, rating):
        page.keyboard.press(str(rating))
        page.click(self.submit_selector)  # The first submit only asks whether there really are no opinions.

    def browser_cookies(self, name):
        return dict(map(str.split, self.installation.python(_BROWSER_SESSION.format(name=name)).splitlines()))

    def new_project(self):
        slug = self.lead.post("/api/v1/projects/", {"name": "Imported"}).json()["slug"]
        await_follow_up_jobs(self.installation)
        return f"/api/v1/projects/{slug}/"

    def importable(self, reviews):
        file = io.StringIO()
        table = csv.DictWriter(file, list(bare(reviews[0])))
        table.writeheader()
        table.writerows(map(bare, reviews))
        return file.getvalue().encode()

    def import_reviews(self, project, content):
        self._import(project, "reviews.csv", content)

    def count_reviews(self, project):
        return self.lead.get(project + "reviews/", page_size=1).json()["count"]

    def agreement(self):
        return self.lead.get(_API + "agreement/ratings/").json()["alpha"]["ordinal"]["value"]

    def _import(self, project, file_name, content):
        upload = self.lead.submit(project + "imports/", {"files": (file_name, content)}).json()
        address = f"{project}imports/{upload['id']}/"
        eventually(lambda: not self.lead.get(address).json()["busy"], 600, pause=0.025)
        if (upload := self.lead.get(address).json())["state"] != "done":
            raise CallError(f"The import is {upload['state']}: {upload['error']}")


def await_follow_up_jobs(installation: Installation) -> None:
    """An import is followed by its search index and a report, which belong to no other row. Training goes on."""
    deadline, quiet_since = time.monotonic() + 3600, time.monotonic()
    while time.monotonic() - quiet_since < _QUIET_SECONDS:
        assert time.monotonic() < deadline, "The workers did not catch up"
        if installation.query(_FOLLOW_UP_JOBS):
            quiet_since = time.monotonic()
        time.sleep(0.2)


def _lines(reviews: list[dict]) -> bytes:
    return "".join(json.dumps(review) + "\n" for review in reviews).encode()


def _opinions_in(review) -> int:
    return len(review.findall(".//Opinion"))
