"""Label Studio as `label-studio start` runs it, on SQLite."""

import csv
import io
import json
import secrets

from benchmarks.peers.client import HOST, Client
from benchmarks.peers.study import READERS, SPAN_LABELS, TERM_LABEL, Stored, bare, linked_spans
from benchmarks.peers.tool import PAGE_SIZE, Given, Peer

_NO_OUTSIDE_CALLS = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_LABELS = "".join(f'<Label value="{label}"/>' for label in [*SPAN_LABELS, TERM_LABEL])
_INTERFACE = f"""<View>
  <Labels name="spans" toName="text">{_LABELS}</Labels>
  <Text name="text" value="$text"/>
  <Rating name="rating" toName="text" maxRating="10"/>
</View>"""
_DOMAIN = "@example.org"


class LabelStudio(Peer):
    name = "Label Studio"
    release = ("label-studio", "1.23.2")
    first_page = "/user/login/"
    annotation_page = "/projects/1/data?labeling=1"
    text_selector = ".lsf-htx-richtext"
    submit_selector = "button[name=submit]"
    blocked_in_browser = ("*heidi-tips*",)  # It makes the server call out.

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.environment |= _NO_OUTSIDE_CALLS | {"LABEL_STUDIO_BASE_DATA_DIR": str(self.folder / "data")}

    def command(self):
        options = ["--no-browser", "--internal-host", HOST, "--port", str(self.port)]
        return [self.programs / "label-studio", "start", *options]

    def load(self, study):
        self.start()
        self.lead = self._sign_up("lead")
        self.clients = {name: self._sign_up(name) for name in study.people}
        self.project = self.new_project()
        self.add_reviews(study.reviews)

    def add_reviews(self, reviews):
        self.lead.post(f"/api/projects/{self.project}/import", [_task(review) for review in reviews])

    def next_review(self, client):
        task = client.get(f"/api/projects/{self.project}/next/").json()
        return Given(task["id"], task["data"]["text"])

    def save(self, client, given, reading):
        client.post(f"/api/tasks/{given.key}/annotations/", {"result": _result(given.text, reading)})

    def list_reviews(self, **filters):
        columns = {} if self.plain_calls else {"include": "id,data,total_annotations"}  # As much as ours has.
        page = self.lead.get("/api/tasks/", project=self.project, page_size=PAGE_SIZE, **columns, **filters).json()
        return [task["data"]["review"] for task in page["tasks"]]

    def search(self, word):
        holds_word = {"filter": "filter:tasks:data.text", "operator": "contains", "type": "String", "value": word}
        return self.list_reviews(query=json.dumps({"filters": {"conjunction": "and", "items": [holds_word]}}))

    def export(self, file_format):
        return self.lead.get(f"/api/projects/{self.project}/export", exportType=file_format.upper()).data

    def exported(self, file_format, export):
        names = {user["id"]: user["email"].removesuffix(_DOMAIN) for user in self.lead.get("/api/users/").json()}
        if file_format == "csv":
            return [
                _from_row(row, names[int(row["annotator"])]) for row in csv.DictReader(io.StringIO(export.decode()))
            ]
        return [
            _from_result(task["data"]["review"], names[annotation["completed_by"]], annotation["result"])
            for task in json.loads(export)
            for annotation in task["annotations"]
        ]

    def rate(self, page, rating):
        page.locator(".ant-rate-star").nth(rating - 1).click()

    def new_project(self):
        settings = {
            "title": f"Study {secrets.token_hex(4)}",
            "label_config": _INTERFACE,
            "maximum_annotations": READERS,
        }
        return self.lead.post("/api/projects/", settings).json()["id"]

    def importable(self, reviews):
        return json.dumps([{"data": _data(review)} for review in reviews]).encode()

    def import_reviews(self, project, content):
        self.lead.post(f"/api/projects/{project}/import", content)

    def count_reviews(self, project):
        return self.lead.get("/api/tasks/", project=project, page_size=1).json()["total"]

    def _sign_up(self, name: str) -> Client:
        # On a connection that is used again, its server's answers wait 40 ms for a delayed TCP acknowledgement.
        client = Client(self.port, keep_alive=self.plain_calls)
        client.submit_django_form("/user/signup/", {"email": name + _DOMAIN, "password": secrets.token_hex()})
        return client


def _data(review: dict) -> dict:
    data = bare(review)
    data["review"] = data.pop("id")  # In its CSV, `id` is the task's.
    return data


def _task(review: dict) -> dict:
    annotations = [
        {"completed_by": {"email": reading["annotator"] + _DOMAIN}, "result": _result(review["text"], reading)}
        for reading in review["readings"]
    ]
    return {"data": _data(review), "annotations": annotations}


def _result(text: str, reading: dict) -> list[dict]:
    result = [_answer("rating", "rating", "rating", {"rating": reading["rating"]})]
    for target, term in linked_spans(reading):
        for key, label, start, end in (target, term):
            span = {"start": start, "end": end, "text": text[start:end], "labels": [label]}
            result.append(_answer(key, "spans", "labels", span))
        result.append({"type": "relation", "from_id": term[0], "to_id": target[0], "direction": "right"})
    return result


def _answer(key: str, control: str, kind: str, value: dict) -> dict:
    return {"id": key, "from_name": control, "to_name": "text", "type": kind, "value": value}


def _from_result(review: str, annotator: str, result: list[dict]) -> Stored:
    rating = next((part["value"]["rating"] for part in result if part["type"] == "rating"), 0)
    return Stored(review, annotator, rating, sum(part["type"] == "relation" for part in result))


def _from_row(row: dict, annotator: str) -> Stored:
    targets = sum(span["labels"] != [TERM_LABEL] for span in json.loads(row["spans"]))
    return Stored(row["review"], annotator, json.loads(row["rating"])[0]["rating"], targets)
