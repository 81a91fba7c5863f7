"""Checks the records that readers give, and joins those that are of the same review."""

import hashlib
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from annotation.errors import InvalidInputError, quoted
from annotation.formats.findings import Findings
from annotation.formats.readers import read_file
from annotation.formats.sources import DEFAULT_ANNOTATOR, Placed, ReadOptions, Source
from annotation.languages import clean_language
from annotation.names import GOLD, clean_username, name_key
from annotation.opinions import check_span, place_opinions, renumber
from annotation.records import MAX_ID_LENGTH, Answer, Opinion, ReadingRecord, ReviewRecord, Span
from annotation.sentences import split_sentences

MAX_REVIEW_CHARACTERS = 500_000


@dataclass(slots=True)
class Entry:
    """One review, with the records from every row and file that mention it."""

    parts: list[Placed]
    record: ReviewRecord
    place: str
    # Each answer with its place in the files. Gold is under the key None.
    answers: dict[tuple[str, str, int] | None, tuple[str, Any]] = field(default_factory=dict)


def gather(sources: Iterable[Source], options: ReadOptions, findings: Findings) -> dict[str, Entry]:
    """The reviews by id, in the order of the files."""
    entries: dict[str, Entry] = {}
    for source in sources:
        repeats: Counter[tuple[str, ...]] = Counter()
        for part in read_file(source, options, findings):
            with findings.at(part.place):
                _add(entries, part, repeats, findings)
    return entries


def complete(entry: Entry, language: str, findings: Findings, stored_sentences: list[Span] | None = None) -> None:
    """Give the review its sentences and metadata, and check its answers against them."""
    record = entry.record
    sentences = stored_sentences or next((part.sentences for _, part in entry.parts if part.sentences), None)
    if sentences is None:
        targets = (opinion.target for _, part in entry.parts for opinion in _opinions_of(part) if opinion.target)
        sections = [section.span for section in record.sections]
        sentences = split_sentences(record.text, record.language or language, sections, whole=targets)
    for place, part in entry.parts:
        for answer in filter(None, [*(part.readings or ()), part.gold]):
            with findings.at(place):
                _add_answer(entry, place, answer, part.sentences, sentences, findings)
    record.sentences = sentences
    if len(entry.parts) > 1:
        record.meta = _joined_meta(entry.parts, findings)


def join_answers(earlier: Answer, later: Answer, who: str) -> bool:
    """Add to `earlier` the task that only `later` did. True if there was one."""
    changed = False
    for task in ("rating", "opinions"):
        old, new = getattr(earlier, task), getattr(later, task)
        if old is None and new is not None:
            setattr(earlier, task, new)
            changed = True
        elif new is not None and new != old and (task == "rating" or Counter(new) != Counter(old)):
            advice = ". Import each person's file by itself, naming its annotator" if who == DEFAULT_ANNOTATOR else ""
            raise InvalidInputError(f"it differs from an earlier reading of this review by {quoted(who)}{advice}", task)
    return changed


def _add(entries: dict[str, Entry], part: Placed, repeats: Counter[tuple[str, ...]], findings: Findings) -> None:
    place, record = part
    record.id = record.id.strip()
    if not record.text.strip():
        if record.readings and not record.id:
            raise InvalidInputError("it has a reading, but neither a text nor an id. Fill merged cells down")
        if record.id not in entries or not record.readings:
            findings.notice(
                "A review without text was skipped" + (", with its reading" if record.readings else ""), place
            )
            return
        record.text = entries[record.id].record.text  # Written once, above its readings.
    _check_review(record)
    if not record.id:
        record.id = _id_from_text(record, entries, repeats)
    entry = entries.get(record.id)
    if entry is None:
        entries[record.id] = Entry([part], replace(record), place)
        return
    if record.text != entry.record.text:
        raise InvalidInputError(f"the id {quoted(record.id)} has a different text at {entry.place}")
    if record.writer_rating is not None:
        if entry.record.writer_rating not in (None, record.writer_rating):
            raise InvalidInputError(f"the id {quoted(record.id)} has a different writer's rating at {entry.place}")
        entry.record.writer_rating = record.writer_rating
        entry.record.writer_scale = entry.record.writer_scale or record.writer_scale
    if not record.readings and not record.gold:
        findings.notice("A review that was listed again was imported once", place)
    entry.parts.append(part)


def _id_from_text(record: ReviewRecord, entries: dict[str, Entry], repeats: Counter[tuple[str, ...]]) -> str:
    """The same file gives the same ids. Two writers of "Great hotel" stay two reviews."""
    digest = hashlib.sha256(record.text.encode()).hexdigest()[:12]
    same = (digest, *(name_key(reading.annotator) for reading in record.readings or ()))
    while True:
        repeats[same] += 1
        review_id = digest if repeats[same] == 1 else f"{digest}-{repeats[same]}"
        known = entries[review_id].record.writer_rating if review_id in entries else None
        if known is None or record.writer_rating in (None, known):
            return review_id


def _check_review(record: ReviewRecord) -> None:
    length = len(record.text)
    if length > MAX_REVIEW_CHARACTERS:
        raise InvalidInputError(f"it has {length:,} characters, and the limit is {MAX_REVIEW_CHARACTERS:,}", "text")
    if len(record.id) > MAX_ID_LENGTH or "\0" in record.id:
        raise InvalidInputError(f"{quoted(record.id)} is over {MAX_ID_LENGTH} characters or holds a NUL", "id")
    if record.language:
        record.language = clean_language(record.language)
    if record.writer_rating is not None and not all(
        map(math.isfinite, [record.writer_rating, *(record.writer_scale or ())])
    ):
        raise InvalidInputError("it is not a number", "writer_rating")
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


def _opinions_of(record: ReviewRecord) -> Iterable[Opinion]:
    return (
        opinion for answer in [*(record.readings or ()), record.gold] if answer for opinion in answer.opinions or ()
    )


def _add_answer(
    entry: Entry, place: str, answer: Answer, given: list[Span] | None, sentences: list[Span], findings: Findings
) -> None:
    key, who = None, GOLD
    if isinstance(answer, ReadingRecord) and name_key(answer.annotator) != GOLD:
        who = answer.annotator = clean_username(answer.annotator, "annotator")
        key = (name_key(who), answer.kind, answer.round)
    if answer.rating is None and answer.opinions is None and getattr(answer, "state", "submitted") == "submitted":
        findings.notice("A reading with neither a rating nor opinions was skipped", place)
        return
    if answer.opinions:
        opinions = answer.opinions
        if given != sentences:
            opinions = place_opinions(opinions, entry.record.text, given) if given else opinions
            opinions = renumber(opinions, given, sentences)
        answer.opinions = place_opinions(opinions, entry.record.text, sentences)
    if key in entry.answers:
        join_answers(entry.answers[key][1], answer, who)
    else:
        entry.answers[key] = (place, answer)


def _joined_meta(parts: list[Placed], findings: Findings) -> dict[str, Any]:
    """A value that differs between a review's rows, like a time of rating, is kept for each annotator."""
    joined: dict[str, Any] = {}
    for key in dict.fromkeys(key for _, part in parts for key in part.meta):
        holders = [(place, part) for place, part in parts if key in part.meta]
        joined[key] = holders[0][1].meta[key]
        if any(part.meta[key] != joined[key] for _, part in holders):
            joined[key] = {
                part.readings[0].annotator if part.readings else place: part.meta[key] for place, part in holders
            }
            findings.notice(
                f"{quoted(key)} differs between a review's rows, and each row's value was kept", holders[0][0]
            )
    return joined
