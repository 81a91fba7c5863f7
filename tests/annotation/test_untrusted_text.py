"""What people type or upload is never run: not by a browser, LaTeX, a spreadsheet or Python."""

import csv
import io
import pickle
import re

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import etree, html

from annotation.errors import ReaderlyError
from annotation.services import accounts, jobs, snapshots
from annotation.templatetags.display import markdown
from models_ml import packing
from tests.support.labelled import labelled_reviews
from tests.support.study import jsonl, load, zipped

EVIL = r"=<script>\input{x}"


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)>",
        "[a](JaVaScRiPt:alert(1)) [b](&#106;avascript:alert(1)) <javascript:alert(1)> [c](vbscript:x)",
        "[a](data:text/html,x)\n\n[b][r]\n\n[r]: javascript:alert(1)",
        '[a](/x "\\" onclick=\\"alert(1)") ![b](/tracker.png)',
        '```"><script>\nx\n```',
    ],
)
def test_guidelines_hold_nothing_that_runs_or_loads(text):
    page = html.fromstring(markdown(text))
    assert {element.tag for element in page.iter()} <= {"div", "p", "a", "pre", "code"}
    assert {name for element in page.iter() for name in element.attrib} <= {"href", "title", "class"}
    assert [link for link in page.xpath("//@href") if not link.startswith("/")] == []


def test_names_stay_text_on_the_models_pages_and_in_their_files(db, quick_training):
    reviews = labelled_reviews(20, readers=(EVIL, "b"))
    reviews[0]["readings"][0]["rating"] = 1
    lines = jsonl(*(review | {"text": f"{review['text']} <script>"} for review in reviews))
    study = load(lines.replace('"room"', '"=<script>room"'), "reviews.jsonl")
    for _ in range(2):
        jobs.run_queued(study.project)
    lead = study.lead()
    paths = ["", "versions/", "tables/ratings/", "tables/opinions/", "errors/", "disputed/"]
    pages = "".join(lead.get(f"models/{path}").text for path in paths) + lead.post("models/try/", text=EVIL).text
    assert ("<script>" in pages, "=&lt;script&gt;\\input" in pages) == (False, True)
    files = {path: lead.client.get(path).getvalue() for path in set(re.findall(r'href="([^"]*/files/[^"]*)"', pages))}
    of_kind = {kind: [file for path, file in files.items() if path.endswith(kind)] for kind in ("tex", "csv", "svg")}
    latex = b"".join(of_kind["tex"])
    assert (rb"\input" in latex, rb"\textbackslash{}input" in latex) == (False, True)
    cells = [cell for file in of_kind["csv"] for row in csv.reader(io.StringIO(file.decode())) for cell in row]
    assert (any(cell.startswith("=") for cell in cells), any(cell.startswith("'=") for cell in cells)) == (False, True)
    assert {len(etree.fromstring(chart).xpath("//*[local-name()='script']")) for chart in of_kind["svg"]} == {0}


def test_a_name_cannot_shape_a_header(study):
    name = 'a"; filename="b.exe/../c'
    snapshots.freeze(study.project, name)
    response = study.lead().get("export/", format="jsonl", snapshot=name)
    assert response["Content-Disposition"] == 'attachment; filename="study-a-filenamebexec.jsonl"'


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_nothing_is_unpickled(study, tmp_path):
    trap, admin = pickle.dumps(Trap(sprung := tmp_path / "sprung")), study.lead()
    accounts.set_admin(admin.user, True)
    for name, content in [("a.pkl", trap), ("a.json", trap), ("a.zip", zipped({"a.pkl": trap}))]:
        with pytest.raises(ReaderlyError):
            load(content, name)
        admin.client.post("/open-archive/", {"file": SimpleUploadedFile(name, content)})
        admin.post("models/settings/", language="en", file=SimpleUploadedFile(name, content))
    np.save(stored := io.BytesIO(), np.array([Trap(sprung)]))
    with pytest.raises(ValueError, match="allow_pickle"):
        packing._array_of(np.ndarray, stored.getvalue())
    assert not sprung.exists()
    pickle.loads(trap).close()
    assert sprung.exists()
