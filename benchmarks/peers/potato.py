"""Potato as `potato start` runs it, with a JSON file for each annotator."""

import csv
import json
import re
import secrets
from contextlib import contextmanager
from pathlib import Path

from benchmarks.peers.client import HOST, CallError, Client
from benchmarks.peers.study import READERS, SPAN_LABELS, TERM_LABEL, Stored, bare, linked_spans
from benchmarks.peers.tool import PAGE_SIZE, Given, Peer, UnsupportedError

_RATING = {"annotation_type": "likert", "name": "rating", "size": 10, "min_label": "Bad", "max_label": "Good"}
_SPANS = {"annotation_type": "span", "name": "spans", "labels": [*SPAN_LABELS, TERM_LABEL]}
_LINKS = {
    "annotation_type": "span_link",
    "name": "links",
    "span_schema": "spans",
    "link_types": [{"name": "about", "directed": True}],
}
_SETTINGS = {
    "annotation_task_name": "Study",
    "task_dir": ".",
    "output_annotation_dir": "annotations",
    "data_files": ["reviews.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True},
    "num_annotators_per_item": READERS,
    # Otherwise the first people to sign in are handed every open review at once.
    "max_annotations_per_user": -1,
    "annotation_telemetry": {"enabled": False},
}


class Potato(Peer):
    name = "Potato"
    release = ("potato-annotation", "2.12.1")
    first_page = "/"
    annotation_page = "/annotate"
    text_selector = "#text-content"
    submit_selector = "#next-btn"
    agreement_note = "no intervals"

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.password, self.admin_key = secrets.token_hex(), secrets.token_hex()
        self.lead = Client(self.port, {"X-API-Key": self.admin_key})

    def command(self):
        return [self.programs / "potato", "start", "config.yaml", "--host", HOST, "--port", str(self.port)]

    def load(self, study):
        self._configure(_RATING, _SPANS, _LINKS)
        self._append_reviews(study.reviews)
        self.start()
        self.clients = {name: Client(self.port) for name in study.people}
        for name, client in self.clients.items():
            client.submit("/register", {"email": name, "pass": self.password})
        self.stop()
        for name in study.annotators:
            self._write_state(name, study.reviews)
        self.start()

    def add_reviews(self, reviews):
        self._append_reviews(reviews)
        self.start()
        for name, client in self.clients.items():
            client.cookies.clear()
            client.submit("/auth", {"email": name, "pass": self.password})

    def next_review(self, client):
        # With this header, which its own page sends, it answers in JSON instead of drawing the whole page.
        headers = {} if self.plain_calls else {"X-Potato-Navigation": "1"}
        moved = client.post("/annotate", {"action": "next_instance"}, headers)
        if moved.status != 200:
            raise CallError("No review was given")
        if self.plain_calls:
            return _on_page(moved.data.decode())
        review = client.get("/api/current_instance").json()
        return Given(review["instance_id"], review["data"]["text"])

    def save(self, client, given, reading):
        body = {
            "instance_id": given.key,
            "annotations": {f"rating:{reading['rating']}": str(reading["rating"])},
            "span_annotations": [span | {"value": words} for span, words in _spans(given.text, reading)],
            "link_annotations": _links(reading),
        }
        if (answer := client.post("/updateinstance", body).json())["status"] != "success":
            raise CallError(str(answer))

    def list_reviews(self):
        page = self.lead.get("/admin/api/instances", page_size=PAGE_SIZE).json()
        return [review["id"] for review in page["instances"]]

    def search(self, word):
        return [hit["id"] for hit in self.lead.get("/admin/api/search", q=word, limit=PAGE_SIZE).json()["results"]]

    def export(self, file_format):
        """Potato leaves the file on the server, so no download is timed."""
        answer = self.lead.post("/admin/api/export", {"format": "jsonl" if file_format == "json" else "csv"}).json()
        return Path(answer["files_written"][0])

    def exported(self, file_format, export):
        with export.open(newline="") as file:
            rows = map(_from_row, csv.DictReader(file)) if file_format == "csv" else map(_from_line, file)
            readings = list(rows)
        export.unlink()  # So that the next export cannot pass on this one's file.
        return readings

    def rate(self, page, rating):
        page.click(f"#rating_{rating}_radio")

    def new_project(self):
        raise UnsupportedError("only at start")

    @contextmanager
    def ratings_only(self):
        """Its report covers every scheme that is configured."""
        self._configure(_RATING)
        self.start()
        yield
        self._configure(_RATING, _SPANS, _LINKS)
        self.start()

    def agreement(self):
        return self.lead.get("/admin/iaa").json()["schemas"]["rating"]["metrics"]["alpha_ordinal"]

    def _configure(self, *schemes: dict) -> None:
        described = [scheme | {"description": scheme["name"].capitalize()} for scheme in schemes]
        settings = _SETTINGS | {"admin_api_key": self.admin_key, "annotation_schemes": described}
        (self.folder / "config.yaml").write_text(json.dumps(settings))  # JSON is YAML.

    def _append_reviews(self, reviews: list[dict]) -> None:
        with (self.folder / "reviews.jsonl").open("a") as file:
            file.writelines(json.dumps(bare(review)) + "\n" for review in reviews)

    def _write_state(self, name: str, reviews: list[dict]) -> None:
        """The file that `save` would have led to, without rewriting it for each reading."""
        ratings, spans, links = {}, {}, {}
        for review in reviews:
            for reading in review["readings"]:
                if reading["annotator"] == name:
                    rating = str(reading["rating"])
                    ratings[review["id"]] = [[{"schema": "rating", "name": rating}, rating]]
                    spans[review["id"]] = _spans(review["text"], reading)
                    links[review["id"]] = {link["id"]: link for link in _links(reading)}
        state = {
            "user_id": name,
            "instance_id_ordering": list(ratings),
            "current_instance_index": len(ratings) - 1,
            "current_phase_and_page": ["annotation", None],
            "completed_phase_and_pages": [],
            "max_assignments": -1,
            "instance_id_to_label_to_value": ratings,
            "instance_id_to_span_to_value": spans,
            "instance_id_to_link_to_value": links,
            "instance_id_to_behavioral_data": {},
            "phase_to_page_to_label_to_value": {},
            "phase_to_page_to_span_to_value": {},
        }
        folder = self.folder / "annotations" / name
        folder.mkdir(exist_ok=True)
        (folder / "user_state.json").write_text(json.dumps(state))


def _on_page(page: str) -> Given:
    key = re.search(r'<input[^>]* id="instance_id"[^>]* value="([^"]*)"', page)
    text = re.search(r'data-original-text="([^"]+)"', page)
    if not (key and text):
        raise CallError("The page has no review")
    return Given(key[1], text[1])


def _spans(text: str, reading: dict) -> list[tuple[dict, str]]:
    return [
        ({"schema": "spans", "name": label, "title": label, "start": start, "end": end, "id": key}, text[start:end])
        for opinion in linked_spans(reading)
        for key, label, start, end in opinion
    ]


def _links(reading: dict) -> list[dict]:
    link = {"schema": "links", "link_type": "about", "direction": "directed", "properties": {}}
    return [
        link | {"id": f"link{number}", "span_ids": [term[0], target[0]]}
        for number, (target, term) in enumerate(linked_spans(reading))
    ]


def _from_line(line: str) -> Stored:
    record = json.loads(line)
    return _stored(record, list(record["labels"].get("rating", ())), record["spans"].get("spans", []))


def _from_row(row: dict) -> Stored:
    ratings = [value for column, value in row.items() if column.startswith("rating.") and value]
    return _stored(row, ratings, json.loads(row["spans._spans"]))


def _stored(record: dict, ratings: list[str], spans: list[dict]) -> Stored:
    targets = sum(span["name"] != TERM_LABEL for span in spans)
    return Stored(record["instance_id"], record["user_id"], int(ratings[0]) if ratings else 0, targets)
