"""A report's columns of numbers, straight from the database. Call these inside `database.snapshot()`."""

from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from analytics.measures.arrays import Floats, Ints
from analytics.reporting.choices import ASSISTED_CHOICES
from analytics.reporting.rating_data import Ratings, Writers
from annotation.models import Project, Reading, Review, User

_ROWS_AT_ONCE = 20_000


def used_readings(project: Project, assisted: str) -> QuerySet[Reading]:
    return project.readings.filter(counts=True, assisted__in=ASSISTED_CHOICES[assisted])


def rated_readings(project: Project, assisted: str) -> QuerySet[Reading]:
    return used_readings(project, assisted).filter(rating__isnull=False)


def load_ratings(project: Project, assisted: str) -> Ratings:
    reviews = _numbers(project.reviews.order_by("id"), "id", "writer_rating", "writer_low", "writer_high")
    rated = _numbers(rated_readings(project, assisted), "review", "annotator", "rating")
    # An import that is being undone hides its reviews, but not others' readings of them.
    review_ids, user_ids, values = rated[:, np.isin(rated[0].astype(int), reviews[0].astype(int))]
    users, raters = np.unique(user_ids.astype(int), return_inverse=True)
    names = {user.id: user.username for user in User.objects.only("username").in_bulk(users.tolist()).values()}
    return Ratings.of_columns(
        [names[user] for user in users.tolist()],
        np.searchsorted(reviews[0], review_ids),
        raters,
        values,
        Writers(*reviews[1:]),
        project.scale,
        project.cuts,
    )


def review_numbers(reviews: QuerySet[Review]) -> Ints:
    """In import order, as the records are."""
    numbers: Ints = _numbers(reviews.order_by("id"), "id")[0].astype(int)
    return numbers


def _numbers(rows: QuerySet[Any], *columns: str) -> Floats:
    """An array for each column, with NaN for null."""
    parts = [np.zeros((0, len(columns)))]
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.values_list(*columns).query.sql_with_params())
        while batch := cursor.fetchmany(_ROWS_AT_ONCE):
            parts.append(np.array(batch, float))
    return np.concatenate(parts).T
