"""The columns that a report needs, straight from the database. Call these inside `database.snapshot()`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import QuerySet

from analytics.measures.arrays import Floats
from analytics.reporting.choices import ASSISTED_CHOICES
from analytics.reporting.rating_data import Ratings, Writers
from annotation.models import Project, Reading, User

_ROWS_AT_ONCE = 20_000


def rated_readings(project: Project, assisted: str) -> QuerySet[Reading]:
    return project.readings.filter(counts=True, assisted__in=ASSISTED_CHOICES[assisted], rating__isnull=False)


def load_ratings(project: Project, assisted: str) -> Ratings:
    reviews = _numbers(project.reviews.order_by("id"), "id", "writer_rating", "writer_low", "writer_high")
    review_ids, user_ids, values = _numbers(rated_readings(project, assisted), "review", "annotator", "rating")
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


def _numbers(rows: QuerySet[Any], *columns: str) -> Floats:
    """An array for each column, with NaN for null."""
    parts = [np.array(batch, float) for batch in _batches(rows, *columns)]
    return np.concatenate([np.zeros((0, len(columns))), *parts]).T


def _batches(rows: QuerySet[Any], *columns: str) -> Iterator[list[Any]]:
    """Rows as the driver gives them. The ORM's converters would cost more than the query."""
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.values_list(*columns).query.sql_with_params())
        while batch := cursor.fetchmany(_ROWS_AT_ONCE):
            yield batch
