"""Turns chosen records into one download: a file, or a zip with a file for each annotator and part."""

import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO

import msgspec

from annotation.formats import losses
from annotation.formats.contents import Contents
from annotation.formats.corpus import Corpus
from annotation.formats.file_names import FileNames
from annotation.formats.findings import Findings
from annotation.formats.selection import Split
from annotation.formats.spool import Spool
from annotation.formats.writers import ExportFormat, Folder
from annotation.names import GOLD, name_key
from annotation.records import ReadingRecord, ReviewRecord


@dataclass
class Package:
    format: ExportFormat
    corpus: Corpus
    is_gold: bool = False
    split: Split | None = None
    contents: Contents = field(default_factory=Contents)
    findings: Findings = field(default_factory=Findings)

    @property
    def is_zipped(self) -> bool:
        """Known once the records have been gone through."""
        has_several = self.format.one_reading_per_person and len(self.contents.annotators) > 1
        return bool(has_several or self.split or isinstance(self.format.write, Folder))

    def records(self) -> Iterator[ReviewRecord]:
        """What the format has room for. Going through them fills `contents`, so do it once."""
        lacks = [loss for loss in self.format.lacks if not (self.corpus.everything and loss is losses.NOTES)]
        # With no opinions at all, these formats take the texts alone, to be annotated elsewhere.
        is_bare = self.format.one_reading_per_person and not any(
            reading.opinions is not None for record in self._with_gold() for reading in record.readings or ()
        )
        if self.format.only_marked:
            lacks = [*([] if is_bare else [losses.UNMARKED_REVIEWS]), losses.UNMARKED_READINGS, *lacks]
        if self.split:
            self.contents.parts.update(dict.fromkeys(self.split.parts, 0))
        for record in self._with_gold():
            self.contents.add_losses(record, lacks)
            if losses.GOLD in lacks:
                record.gold = None
            if self.format.only_marked:
                record.readings = [reading for reading in record.readings or () if reading.opinions is not None]
                if not record.readings and not is_bare:
                    continue
            if losses.OPINIONS in lacks:
                for reading in record.readings or ():
                    reading.opinions = None
            self.contents.add(record)
            if self.split:
                self.contents.parts[self.split.part_of(record)] += 1
            yield record
        lost = self.contents.left_out
        if not self.contents.opinions:
            del lost[losses.UNDONE_TASKS.what]  # In a study of ratings alone, nobody takes them for more.
        self.contents.left_out = Counter({what: lost[what] for what, _ in lacks if lost[what]})  # Weightiest first.

    def write(self, records: Iterable[ReviewRecord], output: IO[bytes]) -> None:
        """`records` are those that `records()` gives."""
        write = self.format.write
        if not (self.split or self.format.one_reading_per_person or isinstance(write, Folder)):
            write(replace(self.corpus, records=lambda: records), output, self.findings)
            return
        with Spool(ReviewRecord) as spool:
            for record in records:
                self._sort(record, spool)
            files = self._files(spool)
            if not (self.is_zipped or isinstance(write, Folder)):
                write(next(files)[1], output, self.findings)
                return
            with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for path, corpus in files:
                    self._write_member(archive, path, corpus)

    def _with_gold(self) -> Iterator[ReviewRecord]:
        for record in self.corpus.records():
            if record.gold and self.is_gold and losses.GOLD in self.format.lacks:
                gold, record.gold = record.gold, None
                record.readings = [ReadingRecord(annotator=GOLD, rating=gold.rating, opinions=gold.opinions)]
            yield record

    def _sort(self, record: ReviewRecord, spool: Spool[ReviewRecord]) -> None:
        part = self.split.part_of(record) if self.split else None
        if self.format.one_reading_per_person and record.readings:
            self.contents.add_labels(record)
            for reading in record.readings:
                spool.add(msgspec.structs.replace(record, readings=[reading]), (part, reading.annotator))
        else:
            spool.add(record, (part, None))

    def _files(self, spool: Spool[ReviewRecord]) -> Iterator[tuple[str, Corpus]]:
        """Each with its path in a zip, less the ending."""
        contents, names = self.contents, FileNames()
        people = sorted(contents.annotators, key=name_key) if self.format.one_reading_per_person else []
        stems: dict[str | None, str] = {annotator: names.stem(annotator) for annotator in people}
        whole = replace(
            self.corpus,
            has_targets=contents.has_targets,
            categories=sorted(contents.categories),
            polarities=sorted(contents.polarities),
        )
        for part in self.split.parts if self.split else [None]:
            for annotator, stem in (stems or {None: "" if part else "reviews"}).items():
                records = partial(spool.items, (part, annotator))
                yield "/".join(filter(None, [part, stem])), replace(whole, records=records, annotator=annotator)

    def _write_member(self, archive: zipfile.ZipFile, path: str, corpus: Corpus) -> None:
        if isinstance(self.format.write, Folder):
            for name, content in self.format.write.files(corpus, self.findings):
                with archive.open(f"{path}/{name}", "w") as member:
                    member.write(content.encode())
        else:
            with archive.open(f"{path}.{self.format.extension}", "w", force_zip64=True) as member:
                self.format.write(corpus, member, self.findings)
