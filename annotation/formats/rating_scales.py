"""Settles which scale the imported ratings are on. It asks where a guess could be wrong."""

from collections.abc import Collection

from annotation.errors import BadFileError, Fault, InvalidInputError
from annotation.formats.findings import Findings
from annotation.formats.intake import Entry
from annotation.scales import DEFAULT_SCALE, Scale, readers_scale

ENOUGH_TO_DOUBT = 20


def unstated_readers_scale(entries: Collection[Entry], project_scale: Scale | None, findings: Findings) -> Scale:
    """The scale to read on when the person gave none: the project's, or for a new project the files' own."""
    scale = project_scale or _scale_in_files(entries, findings) or DEFAULT_SCALE
    unstated = [entry for entry in entries if not any(part.scale for _, part in entry.parts)]
    rated = [(place, answer.rating) for entry in unstated for place, answer in entry.answers.values()]
    _refuse_if_doubtful(rated, scale, "readers'", "--scale")
    return scale


def check_readers_ratings(entries: Collection[Entry], scale: Scale, findings: Findings) -> None:
    for entry in entries:
        for place, part in entry.parts:
            if part.scale and part.scale[1] != scale.high and any(a.rating is not None for a in part.readings or ()):
                findings.fault(place, f"its ratings are out of {part.scale[1]}, but the project's scale is {scale}")
        for place, answer in entry.answers.values():
            if answer.rating is not None:
                with findings.at(place):
                    answer.rating = scale.whole_rating(answer.rating)


def settle_writers_scale(
    entries: Collection[Entry], stated: tuple[float, float] | None, project_scale: Scale, findings: Findings
) -> None:
    rated = [entry for entry in entries if entry.record.writer_rating is not None]
    unstated = [entry for entry in rated if entry.record.writer_scale is None]
    if unstated and stated is None:
        highest = max(entry.record.writer_rating or 0 for entry in unstated)
        in_file = {entry.record.writer_scale for entry in rated} - {None}
        # A few bare numbers among many like 4/5 are on that same scale.
        stated = next((scale for scale in in_file if len(in_file) == 1 and scale and highest <= scale[1]), None)
        if stated is None:
            ratings = [(entry.place, entry.record.writer_rating) for entry in unstated]
            _refuse_if_doubtful(ratings, project_scale, "writers'", "--writer-scale")
            stated = project_scale
        findings.notice(f"Writers' ratings that state no scale were read as out of {stated[1]:g}")
    for entry in rated:
        record = entry.record
        low, high = record.writer_scale = record.writer_scale or stated or project_scale
        with findings.at(entry.place):
            if not 0 <= low < high:
                raise InvalidInputError(f"{low:g} to {high:g} is not a scale", "writer_scale")
            if not 0 <= (record.writer_rating or 0) <= high:
                cause = f"{record.writer_rating:g} is not from 0 to {high:g}. Is the writers' scale another one?"
                raise InvalidInputError(cause, "writer_rating")


def _scale_in_files(entries: Collection[Entry], findings: Findings) -> Scale | None:
    for place, part in (placed for entry in entries for placed in entry.parts):
        if part.scale:
            with findings.at(place):
                return readers_scale(*part.scale)
            findings.stop_if_faulty()
    return None


def _refuse_if_doubtful(rated: list[tuple[str, float | None]], scale: Scale, whose: str, option: str) -> None:
    ratings = [rating for _, rating in rated if rating is not None]
    if len(ratings) >= ENOUGH_TO_DOUBT and max(ratings) <= scale.high / 2:
        cause = (
            f"none of the {len(ratings):,} {whose} ratings from here on is above {max(ratings):g}, so they may not be "
            f"out of {scale.high}. Give the {whose} scale, such as 1-5 or {scale} ({option} on the command line)"
        )
        raise BadFileError(Fault(rated[0][0], cause))
