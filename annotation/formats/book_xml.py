"""Writes the book-review paper's XML, with a <review> for each reading."""

from typing import IO

import msgspec

from annotation.formats.corpus import Corpus
from annotation.formats.findings import Findings
from annotation.formats.wording import TERM_SEPARATOR, target_text, term_texts
from annotation.formats.xml_markup import DECLARATION, attributes, by_sentence, escape, opinions_element, write_review
from annotation.formats.xml_opinions import NULL
from annotation.formats.xml_reader import READING_ATTRIBUTES, REVIEW_ATTRIBUTES
from annotation.occurrences import occurrence
from annotation.records import Opinion, ReadingRecord, ReviewRecord, Span

_UNREAD = ReadingRecord(annotator="")


def write(corpus: Corpus, output: IO[bytes], findings: Findings) -> None:
    output.write(f"{DECLARATION}<reviews>\n".encode())
    for record in corpus.records():
        review_attributes = _review_attributes(record)
        openings = _sentence_openings(record)
        for reading in record.readings or [_UNREAD]:
            start = f'  <review id="{escape(record.id)}"{_reading_attributes(reading)}{review_attributes}>\n'
            write_review(output, f"{start}{_body(record, openings, reading)}  </review>\n", record.id, findings)
    output.write(b"</reviews>\n")


def _review_attributes(record: ReviewRecord) -> str:
    values: dict[str, object] = {}
    for name, is_json in REVIEW_ATTRIBUTES.items():
        value = getattr(record, name)
        if value or value == 0:
            values[name] = msgspec.json.encode(value).decode() if is_json else value
    last_end = record.sentences[-1][1] if record.sentences else 0
    return attributes(values | {"after": record.text[last_end:] or None})


def _reading_attributes(reading: ReadingRecord) -> str:
    changed = {
        name: value for name in READING_ATTRIBUTES if (value := getattr(reading, name)) != getattr(_UNREAD, name)
    }
    return attributes(
        {
            "annotator": reading.annotator or None,
            **changed,
            "assisted": "true" if reading.assisted else None,
            "submitted_at": reading.submitted_at and reading.submitted_at.isoformat(),
        }
    )


def _sentence_openings(record: ReviewRecord) -> list[str]:
    openings = []
    previous_end = 0
    for index, (start, end) in enumerate(record.sentences or ()):
        words, gap = record.text[start:end], record.text[previous_end:start]
        values = {
            "id": record.sentence_ids[index] if record.sentence_ids else index + 1,
            "OutOfScope": "TRUE" if index in record.out_of_scope else None,
            "before": None if gap == (" " if index else "") else gap,
        }
        padded = ' xml:space="preserve"' if words != words.strip() else ""
        openings.append(f"      <sentence{attributes(values)}>\n        <text{padded}>{escape(words)}</text>\n")
        previous_end = end
    return openings


def _body(record: ReviewRecord, openings: list[str], reading: ReadingRecord) -> str:
    groups = by_sentence(reading.opinions)
    parts = ["    <sentences>\n"]
    for index, (opening, sentence) in enumerate(zip(openings, record.sentences or (), strict=True)):
        parts.append(opening)
        if reading.opinions is not None:
            lines = [_opinion(record.text, sentence, opinion) for opinion in groups.get(index, ())]
            parts.append(opinions_element(lines, " " * 8))
        parts.append("      </sentence>\n")
    parts.append("    </sentences>\n")
    if None in groups:
        whole = (0, len(record.text))
        parts.append(opinions_element([_opinion(record.text, whole, opinion) for opinion in groups[None]], " " * 4))
    return "".join(parts)


def _opinion(text: str, sentence: Span, opinion: Opinion) -> str:
    origin, target = sentence[0], opinion.target
    markup = (
        f' target="{escape(target_text(text, opinion) or NULL)}"'
        f' category="{escape(opinion.category or NULL)}"'
        f' polarity="{escape(opinion.polarity or NULL)}"'
        f' polarityterms="{escape(TERM_SEPARATOR.join(term_texts(text, opinion)) or NULL)}"'
        f' occurrence="{occurrence(text, sentence, target) if target else 0}"'
    )
    if target:
        markup += f' from="{target[0] - origin}" to="{target[1] - origin}"'
    if opinion.terms:
        offsets = ";".join([f"{start - origin},{end - origin}" for start, end in opinion.terms])
        markup += f' termoffsets="{offsets}"'
    return markup
