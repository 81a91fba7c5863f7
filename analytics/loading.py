"""What a report needs, straight from the database. Call these inside `database.snapshot()`."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import msgspec
import numpy as np
from django.db import connection
from django.db.models import QuerySet

from analytics.measures.arrays import Floats, Ints
from analytics.reporting.choices import ASSISTED_CHOICES
from analytics.reporting.rating_data import Ratings, Writers
from annotation.models import Gold, Project, Reading, Review, User
from annotation.models.fields import ExactTextField
from annotation.records import Answer, ReadingRecord, ReviewRecord
from annotation.services.codebook import Codebook

_ROWS_AT_ONCE = 20_000
_REVIEWS_AT_ONCE = 1000
_REVIEW_COLUMNS = ("id", "external_id", "text", "language", "writer_rating", "writer_low", "writer_high", "meta")
_READING_COLUMNS = (
    *("review", "annotator__username", "rating", "opinions", "assisted", "seconds"),
    *("state", "kind", "round", "guidelines_version", "submitted_at"),
)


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


def study_records(
    project: Project, reviews: QuerySet[Review], readings: QuerySet[Reading], golds: QuerySet[Gold]
) -> Iterator[ReviewRecord]:
    """These reviews, readings and golds. What no report reads, such as sentences, is left out."""
    codebook, decode, text_of = Codebook(project), msgspec.json.Decoder().decode, ExactTextField().from_db_value
    numbers = review_numbers(reviews)
    for start in range(0, len(numbers), _REVIEWS_AT_ONCE):
        # Both ends are given, so that no plan sorts all the later reviews for each batch.
        ends = numbers[start : start + _REVIEWS_AT_ONCE][[0, -1]].tolist()
        rows = _rows(reviews.filter(id__range=ends).order_by("id"), *_REVIEW_COLUMNS)
        records = {
            number: ReviewRecord(
                id=review_id,
                text=text_of(text) or "",
                language=language or project.language,
                writer_rating=rating,
                writer_scale=None if rating is None else (low, high),
                meta=decode(meta),
            )
            for number, review_id, text, language, rating, low, high, meta in rows
        }
        batch = {"review__gte": ends[0], "review__lte": ends[1]}
        found = _rows(readings.filter(**batch).order_by("review", "id"), *_READING_COLUMNS)
        for number, own in groupby((row for row in found if row[0] in records), itemgetter(0)):
            records[number].readings = [
                ReadingRecord(
                    annotator=name,
                    rating=rating,
                    opinions=codebook.unpack(opinions and decode(opinions)),
                    assisted=assisted,
                    seconds=seconds,
                    state=state,
                    kind=kind,
                    round=round_number,
                    guidelines=guidelines,
                    submitted_at=at,
                )
                for _, name, rating, opinions, assisted, seconds, state, kind, round_number, guidelines, at in own
            ]
        for number, rating, opinions in golds.filter(**batch).values_list("review", "rating", "opinions"):
            if number in records:  # Another project's reviews can be numbered between this one's.
                records[number].gold = Answer(rating=rating, opinions=codebook.unpack(opinions))
        yield from records.values()


def _numbers(rows: QuerySet[Any], *columns: str) -> Floats:
    """An array for each column, with NaN for null."""
    parts = [np.zeros((0, len(columns)))]
    with connection.chunked_cursor() as cursor:
        cursor.execute(*rows.values_list(*columns).query.sql_with_params())
        while batch := cursor.fetchmany(_ROWS_AT_ONCE):
            parts.append(np.array(batch, float))
    return np.concatenate(parts).T


def _rows(rows: QuerySet[Any], *columns: str) -> list[Any]:
    """As the driver gives them. The ORM's converters would cost more than the query."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*columns).query.sql_with_params())
        return list(cursor.fetchall())
