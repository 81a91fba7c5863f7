"""Looks for words in everything that an installation stores."""

import zlib
from contextlib import suppress

from django.conf import settings
from django.db import connection


def _plain(value):
    if not isinstance(value, bytes | memoryview):
        return str(value)
    with suppress(zlib.error):
        value = zlib.decompress(value, 47)  # As gzip or as zlib.
    return bytes(value).decode(errors="replace")


def places_holding(*words):
    """Each `table.column`, and "uploads" for a stored file, that holds any of them in any case."""
    stored = [("uploads", file.read_bytes()) for file in settings.MEDIA_ROOT.glob("*")]
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            columns = [f"{table}.{column[0]}" for column in cursor.description]
            stored += [cell for row in cursor.fetchall() for cell in zip(columns, row, strict=True)]
    return {place for place, value in stored if any(word.lower() in _plain(value).lower() for word in words)}
