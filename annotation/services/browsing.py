"""The lead's view of reviews and the readings of them."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Exists, F, FloatField, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Abs

from annotation.models import Exposure, Project, Reading, Review, User
from annotation.names import name_key
from annotation.records import WRITER


@dataclass(frozen=True)
class ReviewFilter:
    search: str = ""
    # Reviews that each of these raters rated or marked. The writer can be one.
    raters: tuple[str, ...] = ()
    status: str = ""


def find_reviews(project: Project, chosen: ReviewFilter) -> QuerySet[Review]:
    """With exactly two raters, each review has their `first` and `second` rating, and the widest gap comes first."""
    reviews = project.reviews.order_by("id")
    if chosen.search:
        reviews = reviews.filter(Q(text__icontains=chosen.search) | Q(external_id=chosen.search))
    counted = Reading.objects.filter(review=OuterRef("id"), counts=True)
    if chosen.status == "unread":
        reviews = reviews.filter(~Exists(counted))
    elif chosen.status == "shared":
        reviews = reviews.filter(Exists(counted.filter(assisted=False)[1:]))
    ratings: list[object] = []
    for name in chosen.raters:
        if name == WRITER:
            reviews = reviews.filter(writer_rating__isnull=False)
            ratings.append(F("writer_rating") * project.scale_high / F("writer_high"))
        else:
            own = project.readings.filter(counts=True, assisted=False, annotator__name_key=name_key(name))
            reviews = reviews.filter(id__in=own.values("review"))
            ratings.append(Subquery(own.filter(review=OuterRef("id")).values("rating"), output_field=FloatField()))
    if len(ratings) == 2 and project.rates:
        reviews = reviews.annotate(first=ratings[0], second=ratings[1])
        reviews = reviews.order_by(Abs(F("first") - F("second")).desc(nulls_last=True), "id")
    return reviews


def record_exposure(user: User, reviews: Iterable[Review]) -> None:
    """Call it whenever a page shows someone the ratings or readings of these reviews."""
    unseen = {review.id for review in reviews}
    unseen -= set(user.exposures.filter(review__in=unseen).values_list("review", flat=True))
    Exposure.objects.bulk_create([Exposure(user=user, review_id=pk) for pk in unseen], ignore_conflicts=True)
