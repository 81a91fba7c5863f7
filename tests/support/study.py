"""A project to test on, made and used through the same services and API as a real one."""

import io
import json
import zipfile

from django.test import Client

from annotation.formats.sources import Source
from annotation.formats.unpacking import sources_at
from annotation.models import Project
from annotation.presets import BLANK
from annotation.services import accounts, categories, projects
from annotation.services.exporting import ExportOptions, export_project
from annotation.services.importing import ImportOptions, import_files
from tests.support.tools import DOCUMENTED_SAMPLES

BED = {"sentence": 1, "target": [17, 20], "category": "room", "polarity": "negative", "terms": [[25, 29]]}
BED_REVIEW = "Lovely view. The bed was hard."


def jsonl(*reviews):
    return "".join(json.dumps(review) + "\n" for review in reviews)


def unzipped(content):
    """A zip's files by name. Any other file is under the name ""."""
    if not content.startswith(b"PK\3\4"):
        return {"": content}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def load(content, name="reviews.csv", project="study", **options):
    return load_files({name: content}, project, **options)


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return output.getvalue()


def load_files(files, project="study", **options):
    sources = [Source(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()]
    summary = import_files(project, sources, ImportOptions(**options))
    return Study(summary.project, summary)


def load_samples(*names, project="study", **options):
    summary = import_files(project, sources_at(DOCUMENTED_SAMPLES / name for name in names), ImportOptions(**options))
    return Study(summary.project, summary)


class Study:
    def __init__(self, slug, summary=None):
        self.slug = slug
        self.summary = summary
        self.notices = "\n".join(summary.notices) if summary else ""

    @classmethod
    def create(cls, reviews, slug="study", category_names=("room", "service"), **settings):
        project = projects.create_project(slug=slug, name=slug, preset=BLANK, **settings)
        categories.add_categories(project, dict.fromkeys(category_names, ""))
        records = [{"id": f"r{n}"} | ({"text": r} if isinstance(r, str) else r) for n, r in enumerate(reviews, 1)]
        return load(jsonl(*records), "reviews.jsonl", slug)

    @property
    def project(self):
        return Project.objects.get(slug=self.slug)

    def url(self, path=""):
        return f"/projects/{self.slug}/{path}"

    def change(self, **settings):
        projects.update_project(self.project, **settings)

    def person(self, name, role="annotator"):
        user = accounts.get_or_create_user(name)
        accounts.set_role(self.project, user, role)
        return Person(self, user)

    def lead(self):
        return self.person("lea", "lead")

    def export(self, format_name, **options):
        output = io.BytesIO()
        self.exported = export_project(self.project, output, ExportOptions(format_name, **options))
        return output.getvalue()

    def records(self, **options):
        return [json.loads(line) for line in self.export("jsonl", **options).split(b"\n") if line]

    def readings(self, **options):
        return [reading for record in self.records(**options) for reading in record["readings"]]


class Person:
    def __init__(self, study, user):
        self.study = study
        self.user = user
        self.client = Client()
        self.client.force_login(user)
        self.api = f"/api/v1/projects/{study.slug}/"

    def get(self, path="", **query):
        return self.client.get(self.study.url(path), query)

    def post(self, path, **data):
        return self.client.post(self.study.url(path), data, follow=True)

    def call(self, method, path, body=None, **query):
        """`path` is under the project's address in the API, or with a leading slash under the API's."""
        url = f"/api/v1{path}" if path.startswith("/") else self.api + path
        content = "" if body is None else json.dumps(body)
        return self.client.generic(method, url, content, "application/json", query_params=query)

    def rows(self, path, **query):
        response = self.call("GET", path, **query)
        assert response.status_code == 200, response.content
        return response.json()["results"]

    def ask(self, **body):
        return self.client.post(f"{self.api}next/", body, content_type="application/json")

    def next(self, **body):
        response = self.ask(**body)
        assert response.status_code in (200, 204), response.content
        return response.json() if response.status_code == 200 else None

    def put(self, given, **changes):
        body = {"version": given["reading"]["version"], "state": "submitted", "rating": 5, "opinions": []} | changes
        return self.client.put(f"{self.api}reviews/{given['key']}/reading/", body, content_type="application/json")

    def submit(self, given=None, **changes):
        given = given or self.next()
        response = self.put(given, **changes)
        assert response.status_code == 200, response.content
        return given | {"reading": response.json()}

    def read_all(self, **changes):
        return [self.submit(given, **changes) for given in iter(self.next, None)]
