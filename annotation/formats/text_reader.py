"""Reads plain text: a review in each file, on each line, or in each paragraph."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import PurePosixPath

from annotation.formats.context import Context
from annotation.formats.sources import Placed, Records, Source
from annotation.records import ReviewRecord

# With more, a file among several is more likely a list of reviews than one review.
MOST_LINES_OF_A_REVIEW = 100
_CHOICE = "Give its format: lines (a review on each), paragraphs, or text (the file is one review)"


def guess_format(source: Source, encoding: str | None) -> str:
    heights = [len(lines) for _, lines in _paragraphs(source, encoding)]
    if not source.alone:
        if sum(heights) > MOST_LINES_OF_A_REVIEW:
            raise source.fault(f"it has {sum(heights):,} lines, so it may not be one review. {_CHOICE}")
        return "text"
    if len(heights) > 1 and max(heights) > 1:
        raise source.fault(f"it has both line breaks and empty lines, and either could part its reviews. {_CHOICE}")
    return "lines"


def read_whole(source: Source, context: Context) -> Records:
    context.findings.notice("Each text file was taken as one review")
    folder = str(PurePosixPath(source.short_name).parent)
    text = source.text(context.options.encoding).replace("\r\n", "\n").strip()
    yield Placed(
        source.name, ReviewRecord(id=source.short_name, text=text, meta={} if folder == "." else {"folder": folder})
    )


def read_lines(source: Source, context: Context) -> Records:
    context.findings.notice("Each line was taken as one review", source.name)
    for number, line in enumerate(source.lines(context.options.encoding), 1):
        if line.strip():
            yield _part(source, number, line.strip())


def read_paragraphs(source: Source, context: Context) -> Records:
    for number, lines in _paragraphs(source, context.options.encoding):
        yield _part(source, number, "\n".join(lines))


def _part(source: Source, line: int, text: str) -> Placed:
    meta = {} if source.alone else {"file": source.short_name}
    return Placed(f"{source.name}, line {line}", ReviewRecord(text=text, meta=meta))


def _paragraphs(source: Source, encoding: str | None) -> Iterator[tuple[int, list[str]]]:
    """Each with the number of its first line."""
    for filled, group in groupby(enumerate(map(str.strip, source.lines(encoding)), 1), lambda pair: bool(pair[1])):
        if filled:
            numbers, lines = zip(*group, strict=True)
            yield numbers[0], list(lines)
