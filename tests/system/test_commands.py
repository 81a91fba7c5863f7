import json
import subprocess
import sys

import pytest

from tests.support.study import jsonl
from tests.support.tools import ROOT, SAMPLES

SAMPLE_STUDY = ROOT / "readerly" / "sample" / "hotels.jsonl"


def test_a_study_from_the_command_line(installation, tmp_path):
    run = installation.run
    assert b"Imported 60 reviews, 150 readings" in run("import_data", "Hotel study", SAMPLE_STUDY).stdout
    report = json.loads(run("agreement", "hotel-study", "--json").stdout)
    assert list(report["ratings"]["alpha"]["ordinal"]) == ["value", "low", "high", "n", "undefined"]
    assert f"{report['ratings']['alpha']['ordinal']['value']:.3f}" in run("agreement", "Hotel study").stdout.decode()
    assert json.loads(run("evaluate", "hotel-study", "--model", "nb", "--json").stdout)["headline"]["n"] == 54

    (tmp_path / "new.jsonl").write_text(
        jsonl({"text": "Lovely, comfortable, excellent."}, {"text": "Dirty, cold, slow."})
    )
    predictions = run("predict", "hotel-study", "new.jsonl").stdout.splitlines()
    assert [json.loads(line)["class"] for line in predictions] == ["positive", "negative"]

    digest = run("freeze", "hotel-study", "v1").stdout.strip()
    run("report", "hotel-study", "paper", "--snapshot", "v1")
    assert digest in (tmp_path / "paper/report.html").read_bytes()
    run("export_data", "hotel-study", "--format", "xml", "--output", "out.xml", "--snapshot", "v1")
    installation.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert run("export_data", "hotel-study", "--format", "xml").stdout == (tmp_path / "out.xml").read_bytes()
    assert run("add_member", "hotel-study", "ann", "--role", "lead").stdout.startswith(b"http://127.0.0.1:8000/link/")
    assert run("invite", "ANN").stdout.startswith(b"http://127.0.0.1:8000/link/")


def test_bad_input_is_a_message_and_not_a_traceback(installation, tmp_path):
    installation.run("import_data", "study", SAMPLES / "ratings.csv")
    (tmp_path / "bad.csv").write_text("text,rating\nFine.,7\nBad.,lots\n")
    (tmp_path / "kept.csv").write_text("earlier export")
    for arguments, message in [
        ("import_data new bad.csv", "bad.csv, row 3: writer_rating: 'lots'"),
        ("import_data new absent.csv", "absent.csv: cannot be opened"),
        ("import_data new bad.csv --scale 5-1", "is not a scale"),
        ("agreement new", "There is no project 'new'. Projects: study."),
        ("export_data study --format jsonl --labels nobody --output kept.csv", "'nobody' has no readings"),
        ("export_data study --format jsonl --output absent/out.jsonl", "No such file"),
        ("evaluate study --model nb", "Naive Bayes needs 5"),
        ("add_member study writer --role lead", "reserved"),
        ("serve --port 99999", "Cannot listen"),
    ]:
        result = installation.run(*arguments.split(), check=False)
        assert (result.returncode != 0, result.stdout) == (True, b"")
        assert message in result.stderr.decode()
        assert b"Traceback" not in result.stderr
    assert (tmp_path / "kept.csv").read_text() == "earlier export"


def test_a_home_that_cannot_be_made(installation, tmp_path):
    (tmp_path / "data").write_text("a file")
    assert b"Cannot use the data folder" in installation.run("agreement", "study", check=False).stderr


def test_commands_started_together_on_a_new_home(installation):
    commands = [[installation.program, "import_data", f"study{n}", SAMPLES / "ratings.csv"] for n in range(3)]
    processes = [
        subprocess.Popen(command, env=installation.environment, stdout=subprocess.DEVNULL) for command in commands
    ]
    assert [process.wait() for process in processes] == [0, 0, 0]


@pytest.mark.parametrize(
    ("module", "absent"),
    [
        ("readerly.wsgi", "sklearn scipy numpy celery"),
        ("readerly.wsgi, models_ml.services.predicting", "sklearn torch spacy"),
        ("analytics.reporting.whole, annotation.formats.readers", "django"),
    ],
)
def test_what_a_process_does_not_import(installation, module, absent):
    code = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], env=installation.environment, capture_output=True, check=True)
    assert set(loaded.stdout.decode().split()) & set(absent.split()) == set()
