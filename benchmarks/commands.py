"""Times each command and file format, with Python's start, and takes its peak memory."""

from functools import partial

from annotation.formats.writers import EXPORT_FORMATS
from benchmarks.grid import Shape, print_grid, time_and_memory

# Each is exported from the study, and imported into a new project.
IMPORTED_AGAIN = {"ratings-csv": "csv", "xlsx": "xlsx", "xml": "xml", "label-studio": "json"}
IMPORTED_AGAIN |= dict.fromkeys(["semeval", "doccano", "brat"], "zip")


def measure(shape: Shape):
    with shape.installation() as installation:
        bare, whole = shape.write_study(installation.home)
        timed = partial(time_and_memory, installation)
        export = ["export_data", "study", "--format"]
        yield "Import reviews, CSV", timed("import_data", "bare", bare)
        yield "Import readings, jsonl", timed("import_data", "study", whole)
        yield "The same again", timed("import_data", "study", whole)
        yield "agreement", timed("agreement", "study", "--json")
        yield "agreement --only ratings", timed("agreement", "study", "--json", "--only", "ratings")
        yield "report", timed("report", "study", "report")
        yield "freeze", timed("freeze", "study", "timed")
        yield "export_archive", timed("export_archive", "study", "--output", "archive.zip")
        yield "backup", timed("backup", backup := installation.home / "backup.zip")
        with shape.installation() as other:
            yield "restore", time_and_memory(other, "restore", backup)
        yield "import_archive", timed("import_archive", "archive.zip", "--name", "copy")
        yield "undo_import", timed("undo_import", "bare")
        for name in EXPORT_FORMATS:
            file = installation.home / f"{name}.{IMPORTED_AGAIN.get(name, 'out')}"
            yield f"Export {name}", timed(*export, name, "--output", file)
            if name in IMPORTED_AGAIN:
                yield f"Import {name}", timed("import_data", name, file)
            file.unlink()


if __name__ == "__main__":
    print_grid(__doc__, measure, ["100", "10000", "10000,postgresql"])
