"""The export formats."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO

from annotation.formats import (
    book_xml,
    brat_writer,
    conll,
    doccano_writer,
    jsonl,
    label_studio_writer,
    semeval,
    table_writer,
    xlsx_writer,
)
from annotation.formats import losses as no
from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings


@dataclass(frozen=True)
class Folder:
    """The writer of a format that is many small files. It gives each one's name and text."""

    files: Callable[[Corpus, Findings], Iterator[tuple[str, str]]]


@dataclass(frozen=True)
class ExportFormat:
    name: str
    label: str
    holds: str
    file_ending: str
    write: Callable[[Corpus, IO[bytes], Findings], None] | Folder
    lacks: Sequence[no.Loss] = ()
    has_meta_columns: bool = False
    has_states: bool = False  # So it can tell drafts, skips and earlier rounds from the readings that count.
    only_marked: bool = False  # It has no room for a reading without the opinion task.
    one_reading_per_person: bool = False

    @property
    def extension(self) -> str:
        return self.file_ending.rpartition(".")[2]


_TABLES_LACK = (no.GOLD, no.SECTIONS, no.SENTENCE_IDS, no.OUT_OF_SCOPE, no.NOTES, no.STAMPS)
_DETAILS = (no.GOLD, no.ASSISTED, no.SECTIONS, no.NOTES, no.STAMPS)
_MARKS_LACK = (no.RATINGS, no.WRITER_RATINGS, no.METADATA, *_DETAILS, no.SECONDS)
_SPANS_LACK = (no.UNPLACED_TERMS, no.SENTENCE_IDS, no.OUT_OF_SCOPE)

EXPORT_FORMATS = {
    export_format.name: export_format
    for export_format in [
        ExportFormat(
            "jsonl",
            "JSON Lines",
            "Everything, a review on each line. Imports back unchanged.",
            ".jsonl",
            jsonl.write,
            has_states=True,
        ),
        ExportFormat(
            "xml",
            "Book-review XML",
            "Ratings and opinions, a <review> for each reading.",
            ".xml",
            book_xml.write,
            (no.GOLD, no.CONTROLS),
            has_states=True,
        ),
        ExportFormat(
            "ratings-csv",
            "Ratings CSV",
            "A row for each reading, with the writer's rating and metadata.",
            "-ratings.csv",
            table_writer.write_ratings,
            (no.OPINIONS, no.SENTENCES, *_TABLES_LACK, no.NULS, no.LONG_TEXTS),
            has_meta_columns=True,
            has_states=True,
        ),
        ExportFormat(
            "opinions-csv",
            "Opinions CSV",
            "A row for each opinion, with its sentence, terms and offsets.",
            "-opinions.csv",
            table_writer.write_opinions,
            (*_TABLES_LACK, no.NULS, no.LONG_TEXTS),
            has_meta_columns=True,
            has_states=True,
            only_marked=True,
        ),
        ExportFormat(
            "xlsx",
            "Excel workbook",
            "The ratings and the opinions, each on a sheet.",
            ".xlsx",
            xlsx_writer.write,
            (*_TABLES_LACK, no.LONG_TEXTS),
            has_meta_columns=True,
            has_states=True,
        ),
        ExportFormat(
            "semeval",
            "SemEval XML",
            "Targets, categories and polarities, as in SemEval 2016.",
            "-semeval.xml",
            semeval.write,
            (no.TERMS, *_MARKS_LACK, no.CONTROLS),
            only_marked=True,
            one_reading_per_person=True,
        ),
        ExportFormat(
            "conll",
            "CoNLL",
            "A token on each line with BIO tags, for training a tagger.",
            ".conll",
            conll.write,
            (no.OVERLAPPING, no.UNTARGETED, *_SPANS_LACK, no.TERM_LINKS, *_MARKS_LACK),
            only_marked=True,
            one_reading_per_person=True,
        ),
        ExportFormat(
            "brat",
            "brat",
            "A text file and an annotation file for each review.",
            "-brat.zip",
            Folder(brat_writer.files),
            (no.UNTARGETED, *_SPANS_LACK, no.SENTENCES, *_MARKS_LACK),
            only_marked=True,
            one_reading_per_person=True,
        ),
        ExportFormat(
            "doccano",
            "doccano",
            "Targets and terms as entities, joined by relations.",
            "-doccano.jsonl",
            doccano_writer.write,
            (no.RATINGS, no.UNTARGETED_PLACES, *_SPANS_LACK, no.SENTENCES, *_DETAILS, no.SECONDS),
            only_marked=True,
            one_reading_per_person=True,
        ),
        ExportFormat(
            "label-studio",
            "Label Studio",
            "A task for each review, with every annotator's rating and spans.",
            "-label-studio.json",
            label_studio_writer.write,
            (no.UNDONE_TASKS, no.UNTARGETED_PLACES, *_SPANS_LACK, no.SENTENCES, *_DETAILS),
        ),
    ]
}
