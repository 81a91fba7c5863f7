"""Chooses the reader for a file."""

from collections.abc import Callable

from annotation.formats import (
    brat_reader,
    delimited,
    doccano_reader,
    json_reader,
    label_studio_reader,
    table_reader,
    text_reader,
    xml_reader,
)
from annotation.formats.choices import ReadOptions
from annotation.formats.columns import count_known, header_key
from annotation.formats.context import Context
from annotation.formats.json_items import first_items
from annotation.formats.sources import Records, Source

READERS: dict[str, Callable[[Source, Context], Records]] = {
    **dict.fromkeys(["csv", "tsv", "ratings-csv", "opinions-csv"], table_reader.read_delimited),
    **dict.fromkeys(["xlsx", "ods"], table_reader.read_sheet),
    **dict.fromkeys(["jsonl", "json"], json_reader.read),
    **dict.fromkeys(["xml", "semeval"], xml_reader.read),
    "text": text_reader.read_whole,
    "lines": text_reader.read_lines,
    "paragraphs": text_reader.read_paragraphs,
    "label-studio": label_studio_reader.read,
    "doccano": doccano_reader.read,
    "brat": brat_reader.read,
}
# Their readers map the labels themselves, since a label decides whether a span is a target or a term.
SPAN_FORMATS = ("label-studio", "doccano", "brat")
FORMAT_OF_EXTENSION = {
    ".csv": "csv",
    ".tsv": "tsv",
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls"], "xlsx"),
    ".ods": "ods",
    ".json": "json",
    **dict.fromkeys([".jsonl", ".ndjson"], "jsonl"),
    ".xml": "xml",
    ".txt": "text",
    ".ann": "brat",
    ".zip": "zip",
}


def format_of(source: Source, options: ReadOptions, *, among_brat: bool) -> str:
    by_name = FORMAT_OF_EXTENSION.get(source.path.suffix.lower())
    if source.sheet is not None:
        return "ods" if by_name == "ods" else "xlsx"
    name = options.format or by_name
    if name in ("xlsx", "ods", "zip"):
        raise source.fault(f"it is not {name}, whatever its name says. If it is text, give its format")
    if name not in READERS:
        endings = ", ".join(FORMAT_OF_EXTENSION)
        raise source.fault(f"its name does not end in one of {endings}. Rename it, or give its format")
    if options.format:
        return options.format
    if name == "text":
        if source.annotations or among_brat:
            return "brat"
        return "csv" if _is_table(source, options) else text_reader.guess_format(source, options.encoding)
    if name in ("json", "jsonl"):
        items = first_items(source, options.encoding)
        if label_studio_reader.recognises(items):
            return "label-studio"
        if doccano_reader.recognises(items):
            return "doccano"
    return name


def _is_table(source: Source, options: ReadOptions) -> bool:
    dialect = delimited.find_dialect(source, options.encoding)
    known = count_known(dialect.header)
    if known >= 2 or (known and (dialect.fit[1] or header_key(dialect.header[0]) == "text")):
        return True
    # Read as lines, its other cells would end up in the text.
    return source.alone and delimited.each_line_is_a_row(
        filter(str.strip, map(str.strip, source.lines(options.encoding)))
    )
