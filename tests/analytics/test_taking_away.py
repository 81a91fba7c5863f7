import csv
import hashlib
import html
import io
import json
import re
import zipfile

import msgspec
import pytest
from lxml import etree

from analytics import reports
from analytics.display.pages import PAGES
from annotation.errors import InvalidInputError
from annotation.formats.writers import EXPORT_FORMATS
from annotation.models import Snapshot
from annotation.services import categories, jobs, snapshots
from readerly import demo
from tests.support.study import BED, BED_REVIEW, Study


@pytest.fixture
def sample(db):
    demo.prepare()
    return Study(demo.SLUG)


def test_every_row_cell_and_bar_opens_reviews(sample):
    lead = sample.lead()
    pages = [lead.get(f"agreement/{name}/" if name else "").text for name in PAGES]
    links = {
        html.unescape(link) for page in pages for link in re.findall(r'href="([^"]*/(?:figure|reviews)/\?[^"]+)"', page)
    }
    assert len(links) > 80
    assert [link for link in sorted(links) if not lead.client.get(link).context["page"]] == []


def test_the_files_hold_the_dashboards_figures(sample):
    archive = zipfile.ZipFile(io.BytesIO(sample.lead().get("report/report.zip").getvalue()))
    first = json.loads(archive.read("report.json"))["ratings"]["pairs"][0]
    kappa = first["two_class"]["kappa"]
    row = next(csv.DictReader(io.StringIO(archive.read("rating-pairs.csv").decode("utf-8-sig"))))
    assert (row["Raters"], float(row["Kappa, 2 classes"]), float(row["Kappa, 2 classes low"])) == (
        "writer – model-a",
        kappa["value"],
        kappa["low"],
    )
    assert (
        rf"{kappa['value']:.2f} {{\scriptsize [{kappa['low']:.2f}, {kappa['high']:.2f}]}}"
        in archive.read("rating-pairs.tex").decode()
    )
    assert "Found by both" in "".join(etree.fromstring(archive.read("opinion-funnel.svg")).itertext())
    page = archive.read("report.html").decode()
    assert "3 readers made 150 independent readings of a corpus of 60 reviews" in page
    assert ("The readings were imported." in page, "model-labelled" in page) == (True, True)
    assert re.findall(r"\b(?:src|href)=|url\(|<script", page) == []


def test_names_stay_text_in_latex_csv_and_svg(make_study):
    names = [r"\input{x}_&%", "=cmd", "[<b>"]
    readings = [{"annotator": name, "rating": 7, "opinions": [BED]} for name in names]
    study = make_study([{"text": BED_REVIEW, "readings": readings}])
    jobs.run_queued(study.project)
    lead = study.lead()
    latex, table, chart = (
        lead.get(f"report/{name}").getvalue() for name in ("annotators.tex", "annotators.csv", "opinions-heat-map.svg")
    )
    assert rb"\textbackslash{}input\{x\}\_\&\%" in latex
    assert rb"{[}\textless{}b" in latex
    assert b"\n'=cmd," in table
    assert set(names) <= set(etree.fromstring(chart).itertext())


def test_a_snapshot_gives_the_same_report_and_exports_later(sample):
    lead = sample.lead()
    sample.person("ann").submit(seconds=3)
    before = {name: sample.export(name, labels="model-a" if name == "semeval" else "all") for name in EXPORT_FORMATS}
    report = msgspec.json.encode(reports.compute(sample.project))
    assert "Computing" in lead.post("report/", name="For the paper").text
    sample.person("bob").read_all()
    categories.save_categories(sample.project, [{"id": sample.project.categories.first().id, "name": "renamed"}])
    sample.change(strong_negative_to=2)
    jobs.run_queued(sample.project)

    frozen = snapshots.find(sample.project, "For the paper")
    assert {
        name: sample.export(name, labels="model-a" if name == "semeval" else "all", frozen=frozen) for name in before
    } == before
    assert sample.export("jsonl") != before["jsonl"]
    assert hashlib.sha256(sample.export("jsonl", everything=True, frozen=frozen)).hexdigest() == frozen.digest
    assert frozen.report.body.items() >= json.loads(report).items()
    assert frozen.digest.encode() in lead.get(f"report/{frozen.id}/report.html").getvalue()
    assert "already a snapshot" in lead.post("report/", name="For the paper").text


def test_a_snapshot_that_does_not_match_its_hash_is_refused(study):
    snapshots.freeze(study.project, "v1")
    Snapshot.objects.update(digest="0" * 64)
    with pytest.raises(InvalidInputError, match="does not match its hash"):
        snapshots.find(study.project, "v1")


def test_the_methods_vouch_only_for_readings_made_here(make_study):
    study = make_study([{"text": "Fine.", "readings": [{"rating": 7, "submitted_at": "2027-01-01T10:00:00Z"}]}])
    study.person("ann").submit()
    jobs.run_queued(study.project)
    assert "Of the readings, 1 had been made without sight" in study.lead().get("report/").text
