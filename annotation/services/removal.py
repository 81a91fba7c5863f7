"""What deleting a project, erasing a review and anonymising a person have in common."""

from collections.abc import Sequence

from django.db import connection, transaction
from django.utils.translation import gettext

from annotation.errors import InvalidInputError, quoted
from annotation.models import Gold, PastReading, Reading, Review
from annotation.names import name_key
from annotation.services import searching


def confirm(typed: str, wanted: str, field: str) -> None:
    if name_key(typed) != name_key(wanted):
        raise InvalidInputError(gettext("Type %(wanted)s to confirm.") % {"wanted": quoted(wanted, 255)}, field)


def delete_reviews(ids: Sequence[int]) -> None:
    """With their readings, history and gold. Call it with the project locked."""
    PastReading.objects.filter(reading__review__in=ids).delete()
    Gold.with_hidden.filter(review__in=ids).delete()
    Reading.objects.filter(review__in=ids).only("id").delete()
    Review.objects.filter(id__in=ids).only("id").delete()
    searching.clear_index()


def compact_afterwards() -> None:
    """SQLite keeps what was deleted in its free pages and its log, and the file may be copied to anyone."""

    def compact() -> None:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    if connection.vendor == "sqlite":
        transaction.on_commit(compact, robust=True)
