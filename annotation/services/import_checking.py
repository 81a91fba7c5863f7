"""Checks an import's reviews against each other and against the project, without changing anything."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from annotation.database import batches
from annotation.errors import InvalidInputError, quoted
from annotation.formats import sampling
from annotation.formats.entries import Entry, answers_of, complete, join_parts, settle_text
from annotation.formats.findings import Findings
from annotation.formats.intake import Intake
from annotation.formats.label_mapping import USUAL_POLARITIES
from annotation.formats.rating_scales import Range, check_readers_ratings, check_writers_rating
from annotation.formats.sources import Placed
from annotation.formats.spool import Spool
from annotation.formats.wording import target_text
from annotation.models import Project
from annotation.models.projects import default_polarities
from annotation.names import clean_name, name_key
from annotation.records import Answer, ReviewRecord
from annotation.services.codebook import Codebook
from annotation.services.import_options import Example, ImportOptions, ImportSummary
from annotation.services.import_storage import Additions, Stored, compare, find_stored

EXAMPLES = 5
EXAMPLE_CHARACTERS = 400
KEYS_LISTED = 200


class Addition(NamedTuple):
    joined: Placed
    is_new: bool  # Otherwise the project has the review already, and it gains something.


@dataclass
class Checked:
    """The reviews that add something, and what the project needs in order to hold them."""

    spool: Spool[Addition]
    count: int = 0
    rates: bool = False
    marks: bool = False
    # In the order of the files, without repeats.
    annotators: dict[str, str] = field(default_factory=dict)
    categories: dict[str, None] = field(default_factory=dict)
    polarities: dict[str, None] = field(default_factory=dict)


class Checker:
    def __init__(
        self,
        project: Project | None,
        intake: Intake,
        options: ImportOptions,
        summary: ImportSummary,
        findings: Findings,
    ) -> None:
        self.scale = options.scale or intake.scales.unstated_readers_scale(project.scale if project else None, findings)
        self._project, self._intake, self._options = project, intake, options
        self._summary, self._findings = summary, findings
        self._codebook = Codebook(project) if project else None
        self._categories = _Spelling(
            "category", list(project.categories.values_list("name", flat=True)) if project else []
        )
        self._polarities = _Spelling("polarity", project.polarities if project else default_polarities())
        if project and self._codebook:
            # A file from before a renaming, or from a tool with shorter names, means the project's own.
            former = (name for names in project.categories.values_list("former_names", flat=True) for name, _ in names)
            self._categories.also({name: self._codebook.current_name(name, None) or name for name in former})
            self._polarities.also(
                {short: name for short, name in USUAL_POLARITIES.items() if name in project.polarities}
            )

    def check(self, spool: Spool[Addition], report: Callable[[float], None]) -> Checked:
        """Faulty rows are left out, and listed in the findings."""
        ids, total, findings = self._intake.ids(), self._intake.reviews, self._findings
        if self._options.sample is not None:
            sample = self._sample(self._options.sample, report)
            ids, total, findings = iter(sample), len(sample), Findings()
        checked = Checked(spool)
        for entry, additions in self._entries(ids, total, findings, report):
            self._count(entry, additions, checked)
        return checked

    def _sample(self, size: int, report: Callable[[float], None]) -> list[str]:
        options, summary = self._options, self._summary
        if size < 1:
            raise InvalidInputError("A sample has at least one review.")
        strata = {}
        for entry, _ in self._entries(self._intake.ids(), self._intake.reviews, self._findings, report):
            strata[entry.record.id] = sampling.stratum_of(entry.record, options.stratify_by)
            self._note_keys(entry.record)
        if options.stratify_by and strata and not any(strata.values()):
            choices = ", ".join(map(quoted, [sampling.BY_RATING, *summary.meta_keys[:20]]))
            raise InvalidInputError(
                f"No review has {quoted(options.stratify_by)} to stratify by. Choose from {choices}."
            )
        chosen = sampling.draw(strata, size, options.seed, equal=options.equal_strata)
        summary.not_sampled = len(strata) - len(chosen)
        if options.stratify_by:
            summary.strata = dict(sorted(Counter(strata[name] for name in chosen).most_common(KEYS_LISTED)))
        if size > len(strata):
            self._findings.notice(f"The files have fewer than the {size:,} reviews asked for, so all were taken")
        return [review_id for review_id in strata if review_id in chosen]

    def _entries(
        self, ids: Iterator[str], total: int, findings: Findings, report: Callable[[float], None]
    ) -> Iterator[tuple[Entry, Additions]]:
        done = 0
        for batch in batches(ids):
            stored = find_stored(self._project, batch) if self._project else {}
            for review_id in batch:
                if sound := self._without_faulty_rows(review_id, stored.get(review_id), findings):
                    yield sound
            report((done := done + len(batch)) / total)

    def _without_faulty_rows(
        self, review_id: str, stored: Stored | None, findings: Findings
    ) -> tuple[Entry, Additions] | None:
        parts = self._intake.parts(review_id)
        text = settle_text(parts, stored.review.text if stored else "")
        faulty: set[str] = set()
        while parts:
            trial = Findings()
            result = self._entry(parts, text, stored, trial)
            if not trial.faults:
                findings.take_notices(trial)
                return result
            for place, cause in {fault.place: fault.cause for fault in reversed(trial.faults)}.items():
                findings.fault(place, cause)
                faulty.add(place)
            # The other rows keep the text, even if the row that gave it is faulty.
            parts = [part for part in self._intake.parts(review_id) if part.place not in faulty]
            settle_text(parts, text)
        return None

    def _entry(
        self, parts: list[Placed], text: str, stored: Stored | None, findings: Findings
    ) -> tuple[Entry, Additions] | None:
        for place, part in parts if text else ():
            with findings.at(place):
                self._check_part(part, stored)
        entry = None if findings.faults else join_parts(parts, text, findings)
        if entry is None:
            return None
        record, review = entry.record, stored.review if stored else None
        if review and review.text != record.text:
            findings.fault(entry.place, f"the project has the id {quoted(record.id)} with a different text")
            return None
        if self._project and self._options.language:
            record.language = record.language or self._summary.language
        complete(entry, self._summary.language, findings, review.sentences if review else None)
        return entry, compare(self._project, stored, entry, self._codebook, findings)

    def _check_part(self, part: ReviewRecord, stored: Stored | None) -> None:
        check_readers_ratings(part, self.scale)
        if part.writer_rating is not None:
            review = stored.review if stored and part.text in ("", stored.review.text) else None
            known = (review.writer_low or 0, review.writer_high) if review and review.writer_high else None
            part.writer_scale = part.writer_scale or self._options.writer_scale or known or self._writers_scale
            check_writers_rating(part.writer_rating, part.writer_scale)
        categories, polarities = self._categories, self._polarities
        for opinions in filter(None, (answer.opinions for answer in answers_of(part))):
            for index, opinion in enumerate(opinions):
                if opinion.category not in categories.exact or opinion.polarity not in polarities.exact:
                    category, polarity = categories.spell(opinion.category), polarities.spell(opinion.polarity)
                    opinions[index] = replace(opinion, category=category, polarity=polarity)

    @cached_property
    def _writers_scale(self) -> Range:
        """Settled only when a rating needs it, so that a file whose reviews are there already raises no doubt."""
        return self._intake.scales.unstated_writers_scale(self.scale, self._findings)

    def _count(self, entry: Entry, additions: Additions, checked: Checked) -> None:
        summary, record = self._summary, entry.record
        summary.reviews += additions.is_new
        summary.known_reviews += not additions.is_new
        summary.known_readings += additions.known_readings
        summary.amended += bool(additions.review_changes) + len(additions.joined)
        summary.opinions += sum(len(new.opinions or ()) - len(old.opinions or ()) for old, new in additions.joined)
        for key, answer in additions.answers.items():
            if key is None:
                summary.gold += 1
            else:
                summary.readings += 1
                summary.opinions += len(answer.opinions or ())
                checked.annotators.setdefault(key[0], answer.annotator)
        for _, answer in entry.answers.values():
            checked.rates |= answer.rating is not None
            checked.marks |= answer.opinions is not None
            for opinion in answer.opinions or ():
                if opinion.category:
                    checked.categories[opinion.category] = None
                if opinion.polarity:
                    checked.polarities[opinion.polarity] = None
        if record.writer_rating is not None and record.writer_scale:
            scale = "{:g}-{:g}".format(*record.writer_scale)
            if scale not in summary.writer_scales and len(summary.writer_scales) < KEYS_LISTED:
                summary.writer_scales.append(scale)
        self._note_keys(record)
        joined = entry.joined()
        if len(summary.examples) < EXAMPLES:
            summary.examples.append(_example(joined.record))
        if additions:
            checked.spool.add(Addition(joined, additions.is_new))
            checked.count += 1

    def _note_keys(self, record: ReviewRecord) -> None:
        keys = self._summary.meta_keys
        if len(keys) < KEYS_LISTED:
            keys += [key for key in record.meta if key not in keys]


class _Spelling:
    """Spells each category or polarity as the project does, or else as the files first do."""

    def __init__(self, field: str, known: Sequence[str]) -> None:
        self.exact: set[str | None] = {None, *known}
        self._field = field
        self._by_key = {name_key(name): name for name in known}

    def also(self, other_names: dict[str, str]) -> None:
        self._by_key = {name_key(other): name for other, name in other_names.items()} | self._by_key

    def spell(self, name: str | None) -> str | None:
        if name is None:
            return None
        key = name_key(name)
        if key not in self._by_key:
            self._by_key[key] = clean_name(name, self._field)
            self.exact.add(self._by_key[key])
        return self._by_key[key]


def _example(record: ReviewRecord) -> Example:
    def in_words(answer: Answer) -> str:
        opinions = [
            " ".join(filter(None, [target and f"“{target[:40]}”", opinion.category, opinion.polarity]))
            for opinion in (answer.opinions or ())[:3]
            for target in [target_text(record.text, opinion)]
        ]
        more = ["…"] if len(answer.opinions or ()) > 3 else []
        none = ["no opinions"] if answer.opinions == [] else []
        return "; ".join([*([] if answer.rating is None else [f"{answer.rating:g}"]), *opinions, *more, *none])

    readings = [f"{reading.annotator}: {in_words(reading) or reading.state}" for reading in record.readings or ()]
    rated = record.writer_rating is not None and record.writer_scale
    return Example(
        id=record.id,
        text=record.text[:EXAMPLE_CHARACTERS],
        writer_rating=f"{record.writer_rating:g}/{rated[1]:g}" if rated else "",
        readings=[*readings[:EXAMPLES], *([f"gold: {in_words(record.gold)}"] if record.gold else ())],
    )
