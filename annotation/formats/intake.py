"""Reads all the files of an import, and sorts their records by review."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from annotation.errors import BadFileError, InvalidInputError, quoted
from annotation.formats.choices import DEFAULT_ANNOTATOR, ReadOptions
from annotation.formats.columns import header_key
from annotation.formats.context import Context
from annotation.formats.entries import EMPTY, Entry, answers_of, join_parts, settle_text
from annotation.formats.findings import Findings
from annotation.formats.json_items import TOO_DEEP
from annotation.formats.label_mapping import LabelMapping
from annotation.formats.layout import FileLayout, Layout
from annotation.formats.limits import MAX_NESTING, MAX_REVIEW_CHARACTERS
from annotation.formats.overlap import Overlap
from annotation.formats.rating_scales import RatingScales
from annotation.formats.readers import READERS, SPAN_FORMATS, format_of
from annotation.formats.sources import Placed, Source
from annotation.formats.spool import Ledger, Spool
from annotation.formats.unpacking import owners, unpacked
from annotation.languages import clean_language
from annotation.names import name_key
from annotation.opinions import check_span
from annotation.records import MAX_ID_LENGTH, ReviewRecord

SAME_TEXT = "A review has the same text as an earlier one, and was kept as a review of its own"
PARTS_BETWEEN_REPORTS = 200
# These hold no readings, or name their annotators in any case.
_NEVER_NAMELESS = ("text", "lines", "paragraphs", "brat", "doccano")


def gather(sources: Iterable[Source], options: ReadOptions, findings: Findings) -> dict[str, Entry]:
    """The reviews by id, in the order of the files, all in memory."""
    with take_in(list(sources), options, findings, Layout()) as intake:
        entries = (join_parts(parts, settle_text(parts), findings) for parts in map(intake.parts, intake.ids()))
        return {entry.record.id: entry for entry in entries if entry}


@contextmanager
def take_in(
    sources: Sequence[Source],
    options: ReadOptions,
    findings: Findings,
    layout: Layout,
    polarities: Sequence[str] = (),
    report: Callable[[float], None] = lambda share: None,
) -> Iterator["Intake"]:
    """`layout` is filled in as far as the reading gets. `polarities` are the project's."""
    context = Context(options, findings, layout, LabelMapping(options, layout, polarities))
    with ExitStack() as scratch:
        with unpacked(sources, context) as found:
            files, formats = _with_formats(found, context)
            per_file = options.annotator_per_file
            context = replace(context, is_annotators=bool(per_file or options.annotator))
            if per_file is None and not options.annotator and sum(name not in _NEVER_NAMELESS for name in formats) > 1:
                overlap = _overlap(files, formats, options, report)
                per_file = overlap.readings_clash or overlap.writers_differ
                context = replace(context, is_annotators=overlap.writers_differ)
            intake = Intake(context, scratch)
            names = owners(files) if per_file else [options.annotator] * len(files)
            for number, part in _read(files, formats, names, context, report):
                with findings.at(part.place):
                    intake.add(number, part)
            if per_file and layout.annotators.keys() & set(names):
                findings.notice("Each file was taken as one annotator's, and gave that person's name")
        _refuse_idle_choices(options, layout)
        yield intake


class Intake:
    """Memory holds nothing for each review. `scratch` closes the temporary files that do."""

    def __init__(self, context: Context, scratch: ExitStack) -> None:
        self.scales = RatingScales()
        self.reviews = 0
        self._context = context
        self._parts = scratch.enter_context(Spool(Placed))
        self._first_with_text = scratch.enter_context(Ledger[str]())
        self._merged_into = scratch.enter_context(Ledger[str]())
        self._repeats = scratch.enter_context(Ledger[int]())
        self._renamed = {name_key(old): new for old, new in context.options.annotators.items() if new.strip()}

    def ids(self) -> Iterator[str]:
        return self._parts.piles()

    def parts(self, review_id: str) -> list[Placed]:
        """The records of every row and file that mention the review. Each call gives new copies."""
        return list(self._parts.items(review_id))

    def texts_without_language(self) -> list[str]:
        """Of about 60 reviews, from all through the files."""
        records = map(self._first_record, islice(self.ids(), 0, None, max(self.reviews // 60, 1)))
        return [record.text for record in records if not record.language]

    def add(self, file: int, part: Placed) -> None:
        place, record = part
        record.id = record.id.strip()
        if not record.text.strip():
            if record.readings and not record.id:
                raise InvalidInputError("it has a reading, but neither a text nor an id. Fill merged cells down")
            if not record.id:
                self._context.findings.notice(EMPTY, place)
                return
            # Its text may be on another row, in another file or in the project.
            record.text, record.sentences, record.sentence_ids, record.out_of_scope = "", None, None, []
        check_review(record)
        counts = self._context.layout.annotators
        for reading in record.readings or ():
            counts[reading.annotator] = counts.get(reading.annotator, 0) + 1
            if self._renamed:
                reading.annotator = self._renamed.get(name_key(reading.annotator), reading.annotator)
        record.id = record.id or self._id_from_text(record, file)
        if self._context.options.merge_duplicates:
            record.id = self._merged_into.get(record.id, record.id)
        is_new = record.id not in self._parts
        if record.text and is_new and (twin := self._twin_to_join(part)):
            record.id, is_new = twin, False
        self.reviews += is_new
        self.scales.add(part, is_new=is_new)
        self._parts.add(part, record.id)

    def _first_record(self, review_id: str) -> ReviewRecord:
        return next(self._parts.items(review_id)).record

    def _id_from_text(self, record: ReviewRecord, file: int) -> str:
        """The same file gives the same ids. Two writers of "Great hotel" stay two reviews."""
        digest = hashlib.sha256(record.text.encode()).hexdigest()[:12]
        same = hash((file, digest, *(name_key(reading.annotator) for reading in record.readings or ())))
        while True:
            self._repeats[same] = repeat = self._repeats.get(same, 0) + 1
            review_id = digest if repeat == 1 else f"{digest}-{repeat}"
            if record.writer_rating is None or review_id not in self._parts:
                return review_id
            if self._first_record(review_id).writer_rating in (None, record.writer_rating):
                return review_id

    def _twin_to_join(self, part: Placed) -> str | None:
        place, record = part
        first = self._first_with_text.setdefault(hash((record.text, record.writer_rating)), record.id)
        if first != record.id and self._context.options.merge_duplicates:
            self._merged_into[record.id] = first
            return first
        if first != record.id:
            self._context.findings.notice(SAME_TEXT, place)
        return None


def _with_formats(files: list[Source], context: Context) -> tuple[list[Source], list[str]]:
    among_brat = any(source.annotations for source in files)
    formats = [format_of(source, context.options, among_brat=among_brat) for source in files]
    has_data_files = set(formats) != {"text"}
    kept = []
    for source, format_name in zip(files, formats, strict=True):
        if format_name == "text" and source.packed and has_data_files:
            context.findings.notice("A text file beside files of other kinds was passed over", source.name)
        else:
            kept.append((source, format_name))
    return [source for source, _ in kept], [format_name for _, format_name in kept]


def _read(
    files: list[Source],
    formats: list[str],
    names: Sequence[str | None],
    context: Context,
    report: Callable[[float], None],
) -> Iterator[tuple[int, Placed]]:
    """Each record with the number of its file. `names` are the annotators for readings that name none."""
    total, done, parts = sum(source.size for source in files) or 1, 0, 0
    for number, (source, format_name, name) in enumerate(zip(files, formats, names, strict=True)):
        if not source.size and source.alone:
            raise source.fault("the file is empty")
        context.layout.add_file(shown := FileLayout(source.title, format_name))
        own = (
            context
            if name == context.options.annotator
            else replace(context, options=replace(context.options, annotator=name))
        )
        try:
            for part in READERS[format_name](source, own):
                for answer in answers_of(part.record) if format_name not in SPAN_FORMATS else ():
                    answer.opinions = answer.opinions and context.labels.relabel(answer.opinions)
                yield number, part
                if (parts := parts + 1) % PARTS_BETWEEN_REPORTS == 0:
                    report((done + source.bytes_read) / total)
        finally:
            shown.encoding = source.encoding
        if source.encoding == "cp1252" and not context.options.encoding:
            context.findings.notice("The file is not UTF-8, and was read as Windows-1252", source.name)
        done += source.size


def _overlap(files: list[Source], formats: list[str], options: ReadOptions, report: Callable[[float], None]) -> Overlap:
    """Found by a trial reading, which leaves no trace. Any fault in it comes up again in the real one."""
    layout = Layout()
    trial = Context(options, Findings(), layout, LabelMapping(options, layout))
    overlap = Overlap()
    with suppress(BadFileError):
        for number, (source, format_name) in enumerate(zip(files, formats, strict=True)):
            for _, (_, record) in _read([source], [format_name], [None], trial, lambda share: report(0)):
                names = [reading.annotator for reading in record.readings or ()]
                if any(name != DEFAULT_ANNOTATOR and not name.isdigit() for name in names):
                    break  # The file says whose its readings are.
                overlap.add(number, record)
    return overlap


def _refuse_idle_choices(options: ReadOptions, layout: Layout) -> None:
    """A mistyped name must not leave the file read in the usual way."""
    for name in options.columns:
        if header_key(name) not in map(header_key, layout.columns):
            known = ", ".join(quoted(column, 30) for column in list(layout.columns)[:20]) or "none"
            raise InvalidInputError(f"No file has a column named {quoted(name)}. Columns: {known}.")
    names: list[tuple[str, Iterable[str], Iterable[str]]] = [
        ("label", options.labels, layout.labels),
        ("polarity", options.polarities, layout.polarities),
        ("annotator", options.annotators, layout.annotators),
    ]
    for noun, chosen, found in names:
        keys = set(map(name_key, found))
        for name in chosen:
            if name_key(name) not in keys:
                raise InvalidInputError(f"No file has the {noun} {quoted(name)}.")


def check_review(record: ReviewRecord) -> None:
    length = len(record.text)
    if length > MAX_REVIEW_CHARACTERS:
        raise InvalidInputError(f"it has {length:,} characters, and the limit is {MAX_REVIEW_CHARACTERS:,}", "text")
    if len(record.id) > MAX_ID_LENGTH or "\0" in record.id:
        raise InvalidInputError(f"{quoted(record.id)} is over {MAX_ID_LENGTH} characters or holds a NUL", "id")
    if record.language:
        record.language = clean_language(record.language)
    if not all(map(_is_number, [record.writer_rating, *(record.writer_scale or ())])):
        raise InvalidInputError("it is not a number", "writer_rating")
    if _is_too_deep(record.meta.values(), MAX_NESTING):
        raise InvalidInputError(TOO_DEEP, "meta")
    if not all(_is_number(answer.rating) for answer in answers_of(record)):
        raise InvalidInputError("it is not a number", "rating")
    for section in record.sections:
        check_span(section.span, length, "sections")
    previous_end = 0
    for start, end in record.sentences or ():
        if not previous_end <= start <= end <= length:
            cause = f"{[start, end]} is out of order, or outside the text's {length} characters"
            raise InvalidInputError(cause, "sentences")
        previous_end = end
    count = len(record.sentences or ())
    if record.sentence_ids is not None and len(record.sentence_ids) != count:
        raise InvalidInputError("there must be one for each of the sentences", "sentence_ids")
    if not all(0 <= index < count for index in record.out_of_scope):
        raise InvalidInputError("each must be the index of one of the sentences", "out_of_scope")


def _is_number(rating: float | None) -> bool:
    return rating is None or abs(rating) < 1e100  # NaN is not, and nor is an integer too long for a float.


def _is_too_deep(values: Iterable[Any], levels_left: int) -> bool:
    return any(
        levels_left <= 1 or _is_too_deep(value.values() if isinstance(value, dict) else value, levels_left - 1)
        for value in values
        if isinstance(value, dict | list)
    )
