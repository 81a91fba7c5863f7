"""Times a backup and a restore with their peak memory, on SQLite and on PostgreSQL.

python -m benchmarks.backups [--reviews 1000 10000] [--annotators 3]
"""

import tempfile
from pathlib import Path

from benchmarks.corpus import write_study
from benchmarks.exports import time_and_memory
from benchmarks.timings import print_columns
from tests.support.installation import Installation, PostgreSQL


def measure(reviews: int, annotators: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as name, PostgreSQL() as server:
        folder = Path(name)
        original, backup = Installation(folder / "original"), folder / "backup.zip"
        original.run("import_data", "study", write_study(folder, reviews, annotators)[1])
        results = {"backup, SQLite": time_and_memory(original, "backup", backup)}
        results["restore, SQLite"] = time_and_memory(Installation(folder / "sqlite"), "restore", backup)
        moved = Installation(folder / "postgresql", DATABASE_URL=server.url)
        results["restore, PostgreSQL"] = time_and_memory(moved, "restore", backup)
        results["backup, PostgreSQL"] = time_and_memory(moved, "backup", backup)
        return results | {"Size of the file": f"{backup.stat().st_size / 2**20:.1f} MB"}


if __name__ == "__main__":
    print_columns(__doc__, measure, [1000, 10_000])
