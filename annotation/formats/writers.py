"""The export formats."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from annotation.formats import book_xml, jsonl, semeval, table_writer
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings


@dataclass(frozen=True)
class ExportFormat:
    name: str
    label: str
    holds: str
    file_ending: str
    write: Callable[[Corpus, IO[bytes], Findings], None]
    is_zipped: Callable[[Corpus], bool] = lambda corpus: False
    has_meta_columns: bool = False
    has_gold_beside_readings: bool = False
    one_reading_per_person: bool = False


EXPORT_FORMATS = {
    export_format.name: export_format
    for export_format in [
        ExportFormat(
            "xml",
            "Book-review XML",
            "Ratings and opinions with their terms and occurrence, a <review> for each reading.",
            ".xml",
            book_xml.write,
        ),
        ExportFormat(
            "ratings-csv",
            "Ratings CSV",
            "A row for each reading, with the writer's rating and metadata. No opinions.",
            "-ratings.csv",
            table_writer.write_ratings,
            has_meta_columns=True,
        ),
        ExportFormat(
            "opinions-csv",
            "Opinions CSV",
            "A row for each opinion, with its sentence, terms, occurrence and offsets.",
            "-opinions.csv",
            table_writer.write_opinions,
            has_meta_columns=True,
        ),
        ExportFormat(
            "semeval",
            "SemEval XML",
            "Targets, categories and polarities. No ratings or terms. A zip with a file for each annotator.",
            "-semeval.xml",
            semeval.write,
            is_zipped=semeval.is_zipped,
            one_reading_per_person=True,
        ),
        ExportFormat(
            "jsonl",
            "JSON Lines",
            "Everything, a review on each line. Imports back unchanged.",
            ".jsonl",
            jsonl.write,
            has_gold_beside_readings=True,
        ),
    ]
}
