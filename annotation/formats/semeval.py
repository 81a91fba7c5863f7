"""Writes the XML of SemEval 2015 and 2016, which has room for one reading of a review."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import IO

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.wording import target_text
from annotation.formats.xml_markup import DECLARATION, attributes, by_sentence, escape, opinions_element, write_review
from annotation.formats.xml_opinions import NULL
from annotation.records import Opinion, ReviewRecord

FILES_OPEN_AT_ONCE = 100


def is_zipped(corpus: Corpus) -> bool:
    return len(corpus.opinion_annotators) > 1


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    # A study without any target, like SemEval's laptops, has no target attributes either.
    with_targets = any(
        opinion.target or opinion.unplaced_target
        for record in corpus.records()
        for reading in record.readings or ()
        for opinion in reading.opinions or ()
    )
    if not is_zipped(corpus):
        _write_files(corpus, {next(iter(corpus.opinion_annotators), None): output}, with_targets, findings)
        return
    named = zip(corpus.opinion_annotators, _file_names(corpus), strict=True)
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        while batch := dict(islice(named, FILES_OPEN_AT_ONCE)):
            files: dict[str | None, IO[bytes]] = {annotator: tempfile.TemporaryFile() for annotator in batch}  # noqa: SIM115
            _write_files(corpus, files, with_targets, findings)
            for annotator, file_name in batch.items():
                with files[annotator] as file, archive.open(file_name, "w", force_zip64=True) as member:
                    file.seek(0)
                    shutil.copyfileobj(file, member)


def _file_names(corpus: Corpus) -> Iterator[str]:
    used = set()
    for annotator in corpus.opinion_annotators:
        stem = re.sub(r"[^\w@-]+", "_", annotator)[:60]
        while stem.casefold() in used:
            stem += "_"
        used.add(stem.casefold())
        yield f"{stem}.xml"


def _write_files(corpus: Corpus, files: dict[str | None, IO[bytes]], with_targets: bool, findings: Findings) -> None:
    """Write each annotator's readings to their file. The file under None gets the reviews alone."""
    for annotator, file in files.items():
        file.write(f"{DECLARATION}<Reviews{attributes({'annotator': annotator})}>\n".encode())
    for record in corpus.records():
        if None in files:
            write_review(files[None], _review(record, [], with_targets), record.id, findings)
        for reading in record.readings or ():
            if reading.opinions is not None and reading.annotator in files:
                markup = _review(record, reading.opinions, with_targets)
                write_review(files[reading.annotator], markup, record.id, findings)
    for file in files.values():
        file.write(b"</Reviews>\n")


def _review(record: ReviewRecord, opinions: list[Opinion], with_targets: bool) -> str:
    groups = by_sentence(opinions)

    def element(index: int | None, origin: int, indent: int) -> str:
        lines = [_opinion(record.text, origin, opinion, with_targets) for opinion in groups.get(index, ())]
        return opinions_element(lines, " " * indent) if lines else ""

    parts = [f'  <Review rid="{escape(record.id)}">\n    <sentences>\n']
    for index, (start, end) in enumerate(record.sentences or ()):
        values = {
            "id": record.sentence_ids[index] if record.sentence_ids else f"{record.id}:{index}",
            "OutOfScope": "TRUE" if index in record.out_of_scope else None,
        }
        parts.append(f"      <sentence{attributes(values)}>\n        <text>{escape(record.text[start:end])}</text>\n")
        parts.append(f"{element(index, start, 8)}      </sentence>\n")
    return f"{''.join(parts)}    </sentences>\n{element(None, 0, 4)}  </Review>\n"


def _opinion(text: str, origin: int, opinion: Opinion, with_targets: bool) -> str:
    labels = {"category": opinion.category, "polarity": opinion.polarity}
    if not with_targets:
        return attributes(labels)
    start, end = (offset - origin for offset in opinion.target) if opinion.target else (0, 0)
    return attributes({"target": target_text(text, opinion) or NULL, **labels, "from": start, "to": end})
