"""The rules that an answer meets when it comes from a page or the API, as a reading or as gold."""

from typing import Annotated

from django.utils.translation import gettext
from msgspec import Meta, Struct
from msgspec.structs import replace

from annotation.errors import InvalidInputError, quoted
from annotation.models import Project, Review
from annotation.opinions import place_opinions, renumber
from annotation.records import Counter, Opinion, Seconds, State
from annotation.services.codebook import Codebook


class Change(Struct, kw_only=True):
    """What an annotator sends."""

    version: int
    state: State
    rating: int | None = None
    opinions: list[Opinion] | None = None
    seconds: Seconds | None = None
    note: Annotated[str, Meta(max_length=2000)] = ""
    # The settings, guidelines and split into sentences that the annotator had. By default, the latest.
    edition: int | None = None
    guidelines: Counter | None = None
    split: Annotated[int, Meta(ge=0)] | None = None


def placed_opinions(
    project: Project, review: Review, change: Change, stored: list[Opinion] | None, codebook: Codebook
) -> list[Opinion] | None:
    if not project.marks_opinions:
        # What is stored came from an import, or from before the task was switched off.
        if change.opinions and change.opinions != stored:
            raise InvalidInputError(gettext("this project does not mark opinions"), "opinions")
        return stored
    if change.opinions is None:
        if change.state == "submitted":
            raise InvalidInputError(
                gettext("a submitted reading needs its opinions, or [] if there are none"), "opinions"
            )
        return None
    opinions = [
        replace(opinion, category=codebook.current_name(opinion.category, change.edition))
        for opinion in change.opinions
    ]
    if change.split is not None and change.split < len(review.earlier_splits):
        seen = review.earlier_splits[change.split]
        opinions = renumber(place_opinions(opinions, review.text, seen), seen, review.sentences)
    return place_opinions(opinions, review.text, review.sentences)


def check_rating(project: Project, change: Change, stored: int | None) -> None:
    if change.rating is None:
        if project.rates and change.state == "submitted":
            raise InvalidInputError(gettext("a submitted reading needs a rating"), "rating")
    elif project.rates:
        project.scale.whole_rating(change.rating)
    elif change.rating != stored:
        raise InvalidInputError(gettext("this project does not rate reviews"), "rating")


def check_labels(
    project: Project, opinions: list[Opinion], stored: list[Opinion], codebook: Codebook, *, final: bool
) -> None:
    # A label that was retired after this reading used it stays allowed here.
    allowed = {
        "category": {None, *codebook.in_use, *(opinion.category for opinion in stored)},
        "polarity": {None, *project.polarities, *(opinion.polarity for opinion in stored)},
    }
    required = [part for part in ("target", "category", "polarity") if final and getattr(project, f"requires_{part}")]
    for index, opinion in enumerate(opinions):
        for part, names in allowed.items():
            if (name := getattr(opinion, part)) not in names:
                raise InvalidInputError(
                    gettext("%(name)s is not a %(part)s of this project") % {"name": quoted(name), "part": part},
                    f"opinions[{index}].{part}",
                )
        for part in required:
            if getattr(opinion, part) is None:
                raise InvalidInputError(
                    gettext("this project requires a %(part)s") % {"part": part}, f"opinions[{index}].{part}"
                )
        if (opinion.unplaced_target or opinion.unplaced_terms) and opinion not in stored:
            raise InvalidInputError(gettext("targets and terms must be given as offsets"), f"opinions[{index}]")
