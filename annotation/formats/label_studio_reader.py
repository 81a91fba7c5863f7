"""Reads Label Studio's JSON: tasks, each with its data and its annotations."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct, field

from annotation.errors import InvalidInputError, quoted
from annotation.formats.carried_fields import CarriedFields
from annotation.formats.context import Context
from annotation.formats.findings import Findings
from annotation.formats.json_items import Item, convert, first_items, read_items
from annotation.formats.sources import Placed, Records, Source
from annotation.formats.span_reading import Link, Region, names_category, names_polarity, opinions_of, verified
from annotation.names import name_key
from annotation.records import Answer, ReadingRecord, Seconds

_NUMBERED = re.compile(r"[0-9]{1,2}(?:\s*[-–:=(].*| stars?)?")  # As in "4" or "4 - good".
_ABOUT_THE_TASK = re.compile("confiden|certain|difficult", re.IGNORECASE)


class _Value(Struct):
    start: int | None = None
    end: int | None = None
    text: str | list[str] | None = None  # A region's words, or what was typed in a text area.
    labels: list[str] = field(default_factory=list)
    choices: list[str] = field(default_factory=list)
    taxonomy: list[list[str]] = field(default_factory=list)
    rating: float | None = None
    number: float | None = None


class _Result(Struct):
    type: str = ""
    id: str | int | None = None
    from_name: str = ""
    origin: str = ""
    value: _Value = field(default_factory=_Value)
    from_id: str | int = ""
    to_id: str | int = ""
    labels: list[str] | None = None


class _Annotation(Struct):
    result: list[_Result] | None = None
    completed_by: int | str | Item | None = None
    created_username: str | None = None
    was_cancelled: bool = False
    ground_truth: bool = False
    lead_time: Seconds | None = None
    parent_prediction: Any = None
    created_at: datetime | None = None


class _Task(Struct):
    data: Item
    id: int | str | None = None
    annotations: list[_Annotation] | None = None
    completions: list[_Annotation] | None = None  # Their name before version 1.
    drafts: list[Any] | None = None
    predictions: list[Any] | None = None

    @property
    def done(self) -> list[_Annotation]:
        return self.annotations or self.completions or []


def recognises(items: list[Item]) -> bool:
    return bool(items) and (
        _is_json_min(items[0]) or (isinstance(items[0].get("data"), dict) and "text" not in items[0])
    )


def read(source: Source, context: Context) -> Records:
    encoding, findings = context.options.encoding, context.findings
    sample = first_items(source, encoding)
    if sample and _is_json_min(sample[0]):
        raise source.fault(
            "this is Label Studio's JSON-MIN, which leaves out relations and regions. Export JSON instead"
        )
    carried = CarriedFields(
        source.name, [item["data"] for item in sample if isinstance(item.get("data"), dict)], context
    )
    people, marks = _survey(source, context)
    for place, task in _tasks(source, encoding, findings):
        with findings.at(place):
            record = carried.review(place, task.data)
            record.id = record.id or ("" if task.id is None else str(task.id))
            record.readings = []
            rounds: Counter[str] = Counter()
            for annotation in task.done:
                name = _name(annotation)
                # Each installation numbers its people from 1, so a number alone names nobody.
                if not name or (name.isdigit() and len(people) == 1 and context.options.annotator):
                    name = context.annotator
                reading = _reading(annotation, name, record.text, marks, context, place)
                rounds[name] += 1
                reading.round = rounds[name]
                if reading.round > 1:
                    findings.notice("A person's second annotation of a task became a later round, which counts", place)
                if annotation.ground_truth and not annotation.was_cancelled:
                    record.gold = Answer(rating=reading.rating, opinions=reading.opinions)
                record.readings.append(reading)
            for kind, left in (("Drafts", task.drafts), ("Predictions", task.predictions)):
                if left:
                    findings.notice(f"{kind} of a task were not imported", place)
            yield Placed(place, record)


def _is_json_min(item: Item) -> bool:
    return {"annotation_id", "annotator", "lead_time"} <= item.keys()


def _tasks(source: Source, encoding: str | None, findings: Findings) -> Iterator[tuple[str, _Task]]:
    for place, item in read_items(source, encoding, findings):
        with findings.at(place):
            yield place, convert(item, _Task)


def _survey(source: Source, context: Context) -> tuple[set[str], bool]:
    """Who annotated, and whether the study marked spans. Only then does an annotation without any say "none"."""
    people, marks, rates = set(), False, False
    for _, task in _tasks(source, context.options.encoding, Findings()):
        for annotation in task.done:
            people.add(_name(annotation))
            values = [result.value for result in annotation.result or ()]
            marks = marks or any(value.start is not None for value in values)
            rates = rates or any(map(_is_rating, values))
        if marks and len(people) > 1:
            break
    return people, marks or not rates


def _name(annotation: _Annotation) -> str:
    who = annotation.completed_by
    if isinstance(who, dict):
        full_name = " ".join(str(who[key]) for key in ("first_name", "last_name") if who.get(key))
        return str(who.get("email") or who.get("username") or full_name or who.get("id") or "")
    # "Ann Lee ann@example.org, 3"
    email = next((word for word in (annotation.created_username or "").replace(",", " ").split() if "@" in word), "")
    return email or ("" if who is None else str(who))


def _reading(annotation: _Annotation, name: str, text: str, marks: bool, context: Context, place: str) -> ReadingRecord:
    regions: dict[str, Region] = {}
    on_span: dict[tuple[int, int], tuple[str, str]] = {}
    same: dict[str, str] = {}
    links, notes = [], []
    ratings: dict[str, float] = {}
    for number, result in enumerate(annotation.result or ()):
        value = result.value
        choices = value.choices or ["/".join(path) for path in value.taxonomy]
        if result.type == "relation":
            links.append(Link((str(result.from_id), str(result.to_id)), next(iter(result.labels or ()), "")))
        elif value.start is not None and value.end is not None:
            words = value.text if isinstance(value.text, str) else None
            if words is not None and words not in text:
                words = words.replace("\\n", "\n")  # Label Studio writes a line break so.
            key = f"result {number}" if result.id is None else str(result.id)
            # Two sets of labels can each make a region of their own on the same words.
            first, control = on_span.setdefault((value.start, value.end), (key, result.from_name))
            if value.labels and key not in regions and control != result.from_name:
                same[key] = first
            key = same.get(key, key)
            if key not in regions:
                regions[key] = Region([verified(text, (value.start, value.end), words, context.findings, place)])
            regions[key].labels += value.labels
            _choose(regions[key], result.from_name, choices, context)
            if not (value.labels or choices or result.type == "labels"):
                context.findings.notice(f"A region's {result.type} {quoted(result.from_name)} was not kept", place)
        elif _is_rating(value) and _ABOUT_THE_TASK.search(result.from_name):
            context.findings.notice(
                f"The rating {quoted(result.from_name)} is not of the review, and was not kept", place
            )
        elif _is_rating(value):
            ratings[result.from_name] = _rating(value)
        elif choices:
            regions |= {f"choice {number}.{index}": Region([], [choice]) for index, choice in enumerate(choices)}
        elif isinstance(value.text, list):
            notes += value.text
        elif result.type not in ("rating", "number", "choices"):
            context.findings.notice(f"A result of the type {quoted(result.type)} was not kept", place)

    links = [Link((same.get(a, a), same.get(b, b)), label) for (a, b), label in links]
    opinions = opinions_of(text, regions, links, context, place)
    created = annotation.created_at
    return ReadingRecord(
        annotator=name,
        rating=_overall(ratings, context.findings, place),
        opinions=opinions if opinions or (marks and not annotation.was_cancelled) else None,
        state="skipped" if annotation.was_cancelled else "submitted",
        assisted=annotation.parent_prediction is not None
        or any(result.origin.startswith("prediction") for result in annotation.result or ()),
        seconds=annotation.lead_time,
        note="\n".join(notes),
        submitted_at=created if created and created.tzinfo else None,
    )


def _choose(region: Region, control: str, choices: list[str], context: Context) -> None:
    """A region's choice is its polarity, unless its control or its value shows it to be something else."""
    for choice in choices:
        is_polarity = names_polarity(control) or (not names_category(control) and context.labels.is_polarity(choice))
        if is_polarity and region.polarity not in (None, choice):
            raise InvalidInputError(f"a region has two polarities, {quoted(region.polarity)} and {quoted(choice)}")
        if is_polarity:
            region.polarity = choice
        elif names_category(control) or not region.labels:
            region.categories.append(choice)
        else:
            context.findings.notice(f"A region's choice {quoted(control)} is no polarity or category, and was not kept")


def _is_rating(value: _Value) -> bool:
    is_numbered_choice = len(value.choices) == 1 and _NUMBERED.fullmatch(value.choices[0])
    return value.rating is not None or value.number is not None or bool(is_numbered_choice)


def _rating(value: _Value) -> float:
    if value.rating is None and value.number is None:
        return int(re.split(r"\D", value.choices[0])[0])
    return value.rating or value.number or 0


def _overall(ratings: dict[str, float], findings: Findings, place: str) -> float | None:
    if len(ratings) <= 1:
        return next(iter(ratings.values()), None)
    name = next((name for name in ratings if name_key(name) in ("rating", "overall")), None)
    if name is None:
        raise InvalidInputError(f"it has the ratings {', '.join(map(quoted, ratings))}, and none is named rating")
    findings.notice(f"Of several ratings, only {quoted(name)} was kept", place)
    return ratings[name]
