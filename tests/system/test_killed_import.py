import sqlite3
import subprocess
from contextlib import closing

from tests.support.tools import eventually


def test_a_killed_import_shows_nothing_and_can_be_repeated(installation):
    one, many = installation.home / "one.csv", installation.home / "many.csv"
    one.write_text("text\nFirst.\n")
    many.write_text("text,annotator,rating\n" + "".join(f"Review {n}.,ann,{n % 10 + 1}\n" for n in range(15_000)))
    installation.run("import_data", "study", one)

    def exported():
        return installation.run("export_data", "study", "--format", "jsonl").stdout.count(b"\n")

    with closing(sqlite3.connect(installation.home / "data" / "readerly.sqlite3")) as database:

        def rows():
            return database.execute("SELECT COUNT(*) FROM annotation_review").fetchone()[0]

        command = [installation.program, "import_data", "study", many]
        with subprocess.Popen(command, env=installation.environment) as process:
            eventually(lambda: rows() > 1)
            process.kill()
        assert rows() < 15_001
        assert exported() == 1
        installation.run("import_data", "study", many)
        assert rows() == exported() == 15_001
