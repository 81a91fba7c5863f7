"""Finding reviews by a piece of their text, whatever its case.

On SQLite a worker fills an index of trigrams, so that imports do not wait for it. Until it has, the texts are scanned.
"""

import re
import time
from collections.abc import Sequence
from itertools import takewhile

from django.db import connection, transaction
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from annotation import database
from annotation.models import Import, Job, Project, Review
from annotation.prepared import prepared
from annotation.services import jobs
from annotation.services.locks import lock_project

INDEXING_JOB = "index"
_SECONDS_AT_ONCE = 2  # Then imports and reports get the worker, and the scheduler asks for the rest.
_TRIGRAM = 3
_INDEX = "annotation_review_search"
# The index folds case, but has no rule for the Turkish İ and ı.
_FOLDED = "replace(replace({}, 'İ', 'i'), 'ı', 'i')"
_MATCHES = f"""
    SELECT rowid FROM {_INDEX} WHERE {_INDEX} MATCH {_FOLDED.format("%s")} AND rowid BETWEEN %s AND %s
    UNION ALL SELECT id FROM annotation_review WHERE project_id = %s AND external_id = %s
"""


def with_words_or_id(project: Project, words: str) -> Q:
    if connection.vendor == "sqlite" and len(words) >= _TRIGRAM:
        ends = [*_first_id(project), *_last_id(project)]
        if ends and ends[-1] <= _indexed_up_to():
            phrase = '"{}"'.format(Review._meta.get_field("text").get_prep_value(words).replace('"', '""'))
            return Q(id__in=RawSQL(_MATCHES, [phrase, ends[0], ends[-1], project.id, words]))
    # SQLite's LIKE takes É and é for different letters.
    in_text = Q(text__icontains=words) if words.isascii() else Q(text__iregex=re.escape(words))
    return in_text | Q(external_id=words)


def queue_indexing() -> None:
    """For the scheduler. A job that has failed waits for an admin."""
    if connection.vendor != "sqlite":
        return
    project_id = _unindexed().values_list("project", flat=True).first()
    is_importing = Import.objects.filter(state__in=Import.HIDDEN)
    if project_id and not is_importing.exists() and not Job.objects.filter(kind=INDEXING_JOB).exists():
        with transaction.atomic():
            jobs.request(lock_project(project_id), INDEXING_JOB)


def index_new_reviews(project: Project) -> None:
    """The job. One index serves all projects, and holds every review up to some id."""

    @transaction.atomic
    def add(turn: Sequence[int]) -> None:
        # From the last that the index has now, since it may have been cleared meanwhile.
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {_INDEX} (rowid, text) SELECT id, {_FOLDED.format('text')} FROM annotation_review "
                "WHERE id > %s ORDER BY id LIMIT %s",
                [_indexed_up_to(), len(turn)],
            )

    if connection.vendor == "sqlite":
        deadline = time.monotonic() + _SECONDS_AT_ONCE
        database.in_turns(takewhile(lambda _: time.monotonic() < deadline, range(_unindexed().count())), add)


def clear_index() -> None:
    """Call it when reviews are deleted. Their text could be pieced together from the index, even from its deletions."""
    if connection.vendor == "sqlite" and _indexed_up_to():
        with connection.cursor() as cursor:
            cursor.execute(f"INSERT INTO {_INDEX} ({_INDEX}) VALUES ('delete-all')")


def _indexed_up_to() -> int:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT rowid FROM {_INDEX} ORDER BY rowid DESC LIMIT 1")
        return int(row[0]) if (row := cursor.fetchone()) else 0


def _unindexed() -> QuerySet[Review]:
    return Review.objects.filter(id__gt=_indexed_up_to())


@prepared
def _first_id(project: Project) -> QuerySet[Review, int]:
    return Review.objects.filter(project=project).order_by("id").values_list("id", flat=True)[:1]


@prepared
def _last_id(project: Project) -> QuerySet[Review, int]:
    return Review.objects.filter(project=project).order_by("-id").values_list("id", flat=True)[:1]
