"""Joins the records that are of the same review, and checks their answers against its text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any
from unicodedata import normalize

from msgspec.structs import replace

from annotation.errors import InvalidInputError, quoted
from annotation.formats.choices import DEFAULT_ANNOTATOR
from annotation.formats.findings import Findings
from annotation.formats.sources import Placed
from annotation.names import GOLD, clean_username, name_key
from annotation.opinions import place_opinions, renumber
from annotation.records import Answer, Opinion, ReadingRecord, ReviewRecord, Span
from annotation.sentences import split_sentences

EMPTY = "A review without text was skipped"
EMPTY_BUT_READ = "A review without text was skipped, with its reading"
LISTED_AGAIN = "What was listed again was imported once"
SAME_IN_TWO_FILES = (
    "The same reading in two files that name no annotator was imported once. "
    "If each file is one annotator's, say so (--annotator-per-file on the command line)"
)
_REMARK = re.compile(r"comment|remar|note|opmerking", re.IGNORECASE)

AnswerKey = tuple[str, str, int]  # The annotator's name key, the kind and the round.


@dataclass(slots=True)
class Entry:
    """One review, with the records from every row and file that mention it."""

    parts: list[Placed]
    record: ReviewRecord
    place: str
    # Each answer with its place in the files. Gold is under the key None.
    answers: dict[AnswerKey | None, tuple[str, Any]] = field(default_factory=dict)

    @classmethod
    def of(cls, joined: Placed) -> "Entry":
        """The inverse of `joined`."""
        place, record = joined
        entry = cls([joined], record, place, {_key(reading): (place, reading) for reading in record.readings or ()})
        if record.gold:
            entry.answers[None] = (place, record.gold)
        return entry

    def joined(self) -> Placed:
        """As one record, once it is complete."""
        self.record.readings = [answer for key, (_, answer) in self.answers.items() if key]
        gold = self.answers[None][1] if None in self.answers else None
        self.record.gold = gold and Answer(rating=gold.rating, opinions=gold.opinions)
        return Placed(self.place, self.record)


def answers_of(record: ReviewRecord) -> list[Answer]:
    return [*(record.readings or ()), *([record.gold] if record.gold else ())]


def settle_text(parts: list[Placed], stored_text: str = "") -> str:
    """The review's text, or "" if no row has one. The rows that only spell it otherwise are left without theirs.

    Spreadsheets and editors change line ends, padding and how accents are stored. That matters only to offsets.
    """
    records = [part.record for part in parts if part.record.text]
    texts = [record.text for record in sorted(records, key=_has_offsets, reverse=True)] if len(records) > 1 else []
    first = records[0].text if records else stored_text
    text = next((text for text in (stored_text, *texts) if text and _is_same_text(text, first)), first)
    for record in records:
        if record.text != text and not _has_offsets(record) and _is_same_text(record.text, text):
            record.text, record.sections = "", []
    return text


def join_parts(parts: list[Placed], text: str, findings: Findings) -> Entry | None:
    """None if there is no text, or no sound row."""
    place, first = next((part for part in parts if part.record.text == text), parts[0])
    entry = Entry([], replace(first, text=text), place)
    if not entry.record.text:
        for part in parts:
            findings.notice(EMPTY_BUT_READ if part.record.readings else EMPTY, part.place)
        return None
    where = f"at {place}" if first.text == text else "on another row, or in the project"
    for part in parts:
        with findings.at(part.place):
            _join_review(entry, part.record, where)
            if not answers_of(part.record) and any(_file_of(place) == _file_of(part.place) for place, _ in entry.parts):
                findings.notice(LISTED_AGAIN, part.place)
            entry.parts.append(part)
    return entry if entry.parts else None


def complete(entry: Entry, language: str, findings: Findings, stored_sentences: list[Span] | None = None) -> None:
    """Give the review its sentences and metadata, and check its answers against them."""
    record = entry.record
    sentences = stored_sentences or next((part.sentences for _, part in entry.parts if part.sentences), None)
    if sentences is None:
        answers = (answer for _, part in entry.parts for answer in answers_of(part))
        targets = (opinion.target for answer in answers for opinion in answer.opinions or () if opinion.target)
        sections = [section.span for section in record.sections]
        sentences = split_sentences(record.text, record.language or language, sections, whole=targets)
    for place, part in entry.parts:
        for answer in answers_of(part):
            with findings.at(place):
                _add_answer(entry, place, answer, part.sentences, sentences, findings)
    record.sentences = sentences
    if len(entry.parts) > 1:
        record.meta = _joined_meta(entry.parts, findings)


def join_answers(earlier: Answer, later: Answer, who: str) -> bool:
    """Add to `earlier` the task that only `later` did. True if there was one."""
    rating = later.rating if earlier.rating is None else earlier.rating
    opinions = _joined_opinions(earlier.opinions, later.opinions)
    for task, clashes in [("rating", later.rating not in (None, rating)), ("opinions", opinions is False)]:
        if clashes:
            advice = ". Say that each file is one annotator's, or import each by itself and name its annotator"
            cause = f"it differs from an earlier reading of this review by {quoted(who)}"
            raise InvalidInputError(cause + advice * (who == DEFAULT_ANNOTATOR), task)
    changed = (rating, opinions) != (earlier.rating, earlier.opinions)
    earlier.rating, earlier.opinions = rating, opinions
    return changed


def _joined_opinions(earlier: list[Opinion] | None, later: list[Opinion] | None) -> Any:
    """False if they clash. Opinions on sentences and on the whole review, as SemEval 2016 parts them, are two tasks."""
    if earlier is None or later is None:
        return later if earlier is None else earlier
    if Counter(earlier) == Counter(later):
        return earlier
    old, new = (
        [Counter(opinion for opinion in opinions if (opinion.sentence is None) == whole) for whole in (False, True)]
        for opinions in (earlier, later)
    )
    if not (old[1] or new[1]):
        return False
    if (not old[1] and not new[0]) or (not old[0] and not new[1] and old[1]):
        return earlier + later
    # One of the two files again.
    return earlier if (new[0] == old[0] and not new[1]) or (new[1] == old[1] and not new[0]) else False


def _has_offsets(record: ReviewRecord) -> bool:
    return bool(record.sentences) or any(answer.opinions for answer in answers_of(record))


def _is_same_text(first: str, second: str) -> bool:
    return first == second or normalize("NFC", first).split() == normalize("NFC", second).split()


def _key(reading: ReadingRecord) -> AnswerKey:
    return name_key(reading.annotator), reading.kind, reading.round


def _file_of(place: str) -> str:
    return place.rpartition(", ")[0] or place


def _join_review(entry: Entry, record: ReviewRecord, where: str) -> None:
    whole = entry.record
    if record.text and record.text != whole.text:
        raise InvalidInputError(f"the id {quoted(record.id)} has a different text {where}")
    if record.writer_rating is not None:
        if whole.writer_rating not in (None, record.writer_rating):
            raise InvalidInputError(f"the id {quoted(record.id)} has a different writer's rating at {entry.place}")
        whole.writer_rating = record.writer_rating
        whole.writer_scale = whole.writer_scale or record.writer_scale
    whole.language = whole.language or record.language
    whole.sections = whole.sections or record.sections


def _add_answer(
    entry: Entry, place: str, answer: Answer, given: list[Span] | None, sentences: list[Span], findings: Findings
) -> None:
    key, who = None, GOLD
    if isinstance(answer, ReadingRecord) and name_key(answer.annotator) != GOLD:
        who = answer.annotator = clean_username(answer.annotator, "annotator")
        key = _key(answer)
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
        earlier_place, earlier = entry.answers[key]
        if not join_answers(earlier, answer, who):
            if _file_of(earlier_place) == _file_of(place):
                findings.notice(LISTED_AGAIN, place)
            elif who == DEFAULT_ANNOTATOR:
                findings.notice(SAME_IN_TWO_FILES, place)
    else:
        entry.answers[key] = (place, answer)


def _joined_meta(parts: list[Placed], findings: Findings) -> dict[str, Any]:
    """A value that differs between a review's rows, like a time of rating, is kept for each annotator."""
    joined: dict[str, Any] = {}
    for key in dict.fromkeys(key for _, part in parts for key in part.meta):
        holders = [(place, part) for place, part in parts if key in part.meta]
        joined[key] = holders[0][1].meta[key]
        # Other values are often given on a review's first row only.
        is_ones_remark = len(holders) < len(parts) and holders[0][1].readings and _REMARK.match(key)
        if is_ones_remark or any(part.meta[key] != joined[key] for _, part in holders):
            joined[key] = {
                part.readings[0].annotator if part.readings else place: part.meta[key] for place, part in holders
            }
            findings.notice(
                f"{quoted(key)} differs between a review's rows, and each row's value was kept", holders[0][0]
            )
    return joined
