"""Settles which scale the imported ratings are on. It asks where a guess could be wrong."""

from collections import Counter
from dataclasses import dataclass, field

from annotation.errors import BadFileError, Fault, InvalidInputError
from annotation.formats.findings import Findings
from annotation.formats.sources import Placed
from annotation.records import ReviewRecord
from annotation.scales import DEFAULT_SCALE, Scale, readers_scale

ENOUGH_TO_DOUBT = 20

Range = tuple[float, float]


@dataclass
class SeenRatings:
    """The readers' ratings in the files, or the writers'."""

    whose: str
    option: str
    stated: dict[Range, str] = field(default_factory=dict)  # Each scale that the files state, and where first.
    bare: Counter[float] = field(default_factory=Counter)  # The ratings that state none.
    first_bare: str = ""

    def add(self, place: str, rating: float | None, scale: Range | None) -> None:
        if scale:
            self.stated.setdefault(scale, place)
        elif rating is not None:
            self.bare[rating] += 1
            self.first_bare = self.first_bare or place

    def refuse_if_doubtful(self, scale: Scale) -> None:
        # Ratings over the scale are faults of their own rows, and a few slips must not settle the doubt.
        fitting = Counter({rating: count for rating, count in self.bare.items() if rating <= scale.high})
        if fitting.total() >= ENOUGH_TO_DOUBT and max(fitting) <= scale.high / 2:
            doubt = f"none of the {fitting.total():,} {self.whose} ratings from here on is above {max(fitting):g}"
        elif self.bare.total() >= ENOUGH_TO_DOUBT and fitting.total() < 0.9 * self.bare.total():
            doubt = f"many of the {self.whose} ratings from here on are above {scale.high}, up to {max(self.bare):g}"
        else:
            return
        cause = (
            f"{doubt}, so they may not be out of {scale.high}. "
            f"Give the {self.whose} scale, such as 1-5 or {scale} ({self.option} on the command line)"
        )
        raise BadFileError(Fault(self.first_bare, cause))


class RatingScales:
    def __init__(self) -> None:
        self.readers = SeenRatings("readers'", "--scale")
        self.writers = SeenRatings("writers'", "--writer-scale")

    def add(self, part: Placed, *, is_new: bool) -> None:
        place, record = part
        if record.writer_rating is not None and (is_new or record.writer_scale):
            self.writers.add(place, record.writer_rating, record.writer_scale)
        self.readers.add(place, None, record.scale)
        for answer in filter(None, [*(record.readings or ()), record.gold]):
            self.readers.add(place, answer.rating, record.scale)

    def unstated_readers_scale(self, project_scale: Scale | None, findings: Findings) -> Scale:
        """The scale to read on when the person gave none: the project's, or for a new project the files' own."""
        scale = project_scale or DEFAULT_SCALE
        if project_scale is None and self.readers.stated:
            stated, place = next(iter(self.readers.stated.items()))
            try:
                scale = readers_scale(*stated)
            except InvalidInputError as error:
                raise BadFileError(Fault(place, str(error))) from None
        if not self.readers.stated or any(high != scale.high for _, high in self.readers.stated):
            self.readers.refuse_if_doubtful(scale)
            if self.readers.bare and (highest := max(self.readers.bare)) <= scale.high / 2:
                findings.notice(
                    f"Readers' ratings were read as out of {scale.high}, though none is above {highest:g}. "
                    "If their scale is another, undo the import and give it (--scale on the command line)"
                )
        return scale

    def unstated_writers_scale(self, project_scale: Scale, findings: Findings) -> Range:
        """For writers' ratings that state no scale, when the person gave none either."""
        # A few bare numbers among many like 4/5 are on that same scale.
        scale, *others = self.writers.stated or [None]
        if scale is None or others or max(self.writers.bare, default=0) > scale[1]:
            self.writers.refuse_if_doubtful(project_scale)
            scale = project_scale
        findings.notice(f"Writers' ratings that state no scale were read as out of {scale[1]:g}")
        return scale


def check_readers_ratings(record: ReviewRecord, scale: Scale) -> None:
    for answer in filter(None, [*(record.readings or ()), record.gold]):
        if answer.rating is not None:
            if record.scale and record.scale[1] != scale.high:
                cause = f"its ratings are out of {record.scale[1]}, but the project's scale is {scale}"
                raise InvalidInputError(f"{cause}. Give the readers' scale (--scale on the command line)")
            answer.rating = scale.whole_rating(answer.rating)


def check_writers_rating(rating: float, scale: Range) -> None:
    low, high = scale
    if not 0 <= low < high:
        raise InvalidInputError(f"{low:g} to {high:g} is not a scale", "writer_scale")
    if not 0 <= rating <= high:
        cause = f"{rating:g} is not from 0 to {high:g}. Is the writers' scale another one?"
        raise InvalidInputError(cause, "writer_rating")
