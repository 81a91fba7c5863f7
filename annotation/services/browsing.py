"""The lead's view of reviews and the readings of them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec
from django.db.models import (
    Count,
    Exists,
    Expression,
    F,
    FilteredRelation,
    FloatField,
    OuterRef,
    Q,
    QuerySet,
    TextField,
)
from django.db.models.functions import Abs, Cast

from annotation import database
from annotation.models import Exposure, Gold, Project, Reading, Review, User
from annotation.models.imports import IsShown
from annotation.models.readings import FOR_THE_LEAD
from annotation.models.reviews import HAS_FREE_SLOT
from annotation.names import WRITER
from annotation.services import accounts, searching


@dataclass(frozen=True)
class ReviewFilter:
    search: str = ""
    # As on the dashboard: each of these has an unaided reading, or is the writer and gave a rating.
    raters: tuple[str, ...] = ()
    task: str = ""  # "rating" or "opinions": those raters did it.
    reader: str = ""  # Someone with a counting reading, assisted or not.
    status: str = ""
    meta: tuple[str, str] | None = None  # A key and its value.

    @property
    def people(self) -> tuple[str, ...]:
        """Those whose readings it asks about."""
        return (self.reader,) if self.reader else self.raters


def find_reviews(project: Project, chosen: ReviewFilter) -> QuerySet[Review]:
    """With exactly two raters, each review has their `first` and `second` rating, and the widest gap comes first."""
    reviews = project.reviews.order_by("id")
    if chosen.search:
        reviews = reviews.filter(searching.with_words_or_id(project, chosen.search))
    if chosen.status:
        reviews = reviews.filter(_status(project, chosen.status, chosen.task))
    if chosen.reader:
        reviews = _read_by(reviews, "by_reader", chosen.reader)
    if chosen.meta:
        key, value = (msgspec.json.encode(part).decode() for part in chosen.meta)
        forms = [f"{key}:{value}", f"{key}:{chosen.meta[1]},", f"{key}:{chosen.meta[1]}}}"]  # Text, or a bare number.
        reviews = reviews.alias(json=Cast("meta", TextField())).filter(
            Q(*[("json__contains", f) for f in forms], _connector=Q.OR)
        )
    ratings: list[Expression] = []
    for place, name in enumerate(chosen.raters):
        if name == WRITER:
            reviews = reviews.filter(writer_rating__isnull=False)
            ratings.append(F("writer_rating") * project.scale_high / F("writer_high"))
        else:
            did_task = {f"readings__{chosen.task}__isnull": False} if chosen.task else {}
            reviews = _read_by(reviews, f"by_{place}", name, readings__assisted=False, **did_task)
            ratings.append(Cast(f"by_{place}__rating", FloatField()))
    if len(ratings) == 2 and project.rates:
        reviews = reviews.annotate(first=ratings[0], second=ratings[1])
        reviews = reviews.order_by(Abs(F("first") - F("second")).desc(nulls_last=True), "id")
    return reviews


def _read_by(reviews: QuerySet[Review], alias: str, name: str, **conditions: bool) -> QuerySet[Review]:
    """Joined under this alias to the person's counting reading, of which a review has one at most."""
    person = accounts.find_user(name)
    theirs = Q(
        IsShown(F("readings__imported_by")), readings__annotator=person.id if person else 0, readings__counts=True
    )
    joined = reviews.alias(**{alias: FilteredRelation("readings", condition=theirs & Q(**conditions))})
    return joined.filter(**{f"{alias}__isnull": False})


def _status(project: Project, status: str, task: str) -> Q | Exists:
    counted = Reading.shown.filter(review=OuterRef("id"), counts=True)
    match status:
        case "unread":
            return ~Q(Exists(counted))
        case "shared":
            unaided = project.readings.filter(counts=True, assisted=False)
            unaided = unaided.filter(**{f"{task}__isnull": False}) if task else unaided
            return Q(id__in=unaided.values("review").annotate(n=Count("*")).filter(n__gt=1).values("review"))
        case "open":
            return HAS_FREE_SLOT
        case "skipped":
            return Q(id__in=project.readings.filter(FOR_THE_LEAD, state=Reading.State.SKIPPED).values("review"))
        case "outdated":
            return Exists(counted.filter(guidelines_version__lt=project.guidelines.latest().version))
        case _:
            return Q(id__in=Gold.objects.values("review"))


def count_readers(reviews: Iterable[Review]) -> Counter[int]:
    """By review id."""
    counting = Reading.shown.filter(review__in=[review.id for review in reviews], counts=True)
    return Counter(counting.values_list("review", flat=True))


def record_exposure(user: User, reviews: Iterable[Review]) -> None:
    """Call it whenever a page shows someone the ratings or readings of these reviews."""
    ids = list(reviews.values_list("id", flat=True)) if isinstance(reviews, QuerySet) else [r.id for r in reviews]
    for batch in database.batches(ids):
        if unseen := set(batch) - set(user.exposures.filter(review__in=batch).values_list("review", flat=True)):
            database.insert_missing(Exposure, ["user_id", "review_id"], [(user.id, pk) for pk in sorted(unseen)])
