"""Makes this release's database, which every later release must open whole: python -m tests.releases.make

The reviews are the demo's invented ones, and every reading is model-labelled. A released folder is never made again.
"""

import json
import lzma
import shutil
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.support.installation import Installation

FOLDER = Path(__file__).parent
# Nothing secret: the accounts in these databases guard invented data.
SECRET_KEY = "the key of the databases that tests open"
PASSWORD = "a long way to the sea"

FILL = f"""
import shutil
from pathlib import Path
from django.core.files.base import ContentFile
from annotation.models import Project
from annotation.services import accounts, jobs, queue, readings, snapshots, uploads
from annotation.services.answers import Change
from readerly import demo

demo.SAMPLE_FILE = Path(shutil.copy(demo.SAMPLE_FILE, "hotels.jsonl"))  # The import records its path.
demo.prepare()
demo.revoke_links()
project = Project.objects.get()
admin, reader = accounts.find_user("demo-admin"), accounts.find_user("demo-annotator")
admin.set_password({PASSWORD!r})
admin.save()
for changes in ([("submitted", 4), ("submitted", 6)], [("skipped", None)], [("draft", 3)]):
    key = queue.next_readings(project, reader)[0].key
    for number, (state, rating) in enumerate(changes):
        readings.save_reading(project, reader, key, Change(version=number, state=state, rating=rating, opinions=[]))
jobs.request(project, "consensus")
jobs.run_queued(project, ["default"])
snapshots.freeze(project, "v1")
uploads.queue_upload(project, admin, [ContentFile(b"text\\nStill waiting.\\n", "waiting.csv")], {{}}, preview=True)
jobs.run_queued(project, ["default"])
"""


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def exports(installation):
    return {
        "export": records(installation.export("sample")),
        "pseudonymous": records(installation.export("sample", "--pseudonyms")),
        "snapshot": records(installation.run("export_data", "sample", "--format", "jsonl", "--snapshot", "v1").stdout),
    }


def predictions(installation):
    (installation.home / "new.txt").write_text("A lovely, quiet room.\nThe staff were rude and slow.\n")
    return records(installation.run("predict", "sample", "new.txt").stdout)


def row_counts(installation):
    tables = installation.query("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    return {name: installation.query(f"SELECT COUNT(*) FROM {name}")[0][0] for (name,) in tables}


def main():
    target = FOLDER / version("readerly")
    if target.exists():
        sys.exit(f"{target} exists.")
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder), READERLY_SECRET_KEY=SECRET_KEY)
        installation.run("migrate")
        installation.python(FILL)
        target.mkdir()
        installation.run("backup", target.absolute() / "backup.zip")  # Before the models, which would double the size.
        installation.run("train", "sample")
        expected = exports(installation) | {"predictions": predictions(installation), "rows": row_counts(installation)}
        installation.query("DELETE FROM readerly_backup")  # It names this machine.
        installation.query("VACUUM")
        data = installation.home / "data"
        (target / "readerly.sqlite3.xz").write_bytes(lzma.compress((data / "readerly.sqlite3").read_bytes()))
        (target / "expected.json.xz").write_bytes(lzma.compress(json.dumps(expected).encode()))
        shutil.copytree(data / "uploads", target / "uploads")


if __name__ == "__main__":
    main()
