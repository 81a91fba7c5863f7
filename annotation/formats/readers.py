"""Chooses the reader for a file."""

from collections.abc import Callable
from pathlib import PurePath

from annotation.formats import jsonl, table_reader, xml_reader
from annotation.formats.findings import Findings
from annotation.formats.sources import ReadOptions, Records, Source

Reader = Callable[[Source, ReadOptions, Findings], Records]

READERS: dict[str, Reader] = {
    "csv": table_reader.read,
    "ratings-csv": table_reader.read,
    "opinions-csv": table_reader.read,
    "jsonl": jsonl.read,
    "xml": xml_reader.read,
    "semeval": xml_reader.read,
}
FORMAT_OF_EXTENSION = {
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xml": "xml",
}


def read_file(source: Source, options: ReadOptions, findings: Findings) -> Records:
    if not source.content.strip():
        raise source.fault("the file is empty")
    if source.content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise source.fault("this is a spreadsheet or a zip file. Save it as CSV, or unpack it, and import that")
    name = options.format or FORMAT_OF_EXTENSION.get(PurePath(source.name).suffix.lower())
    if name is None:
        raise source.fault(
            f"its name does not end in one of {', '.join(FORMAT_OF_EXTENSION)}. Rename it, or give its format"
        )
    return READERS[name](source, options, findings)
