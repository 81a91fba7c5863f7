from typing import Any

import msgspec
from django.db import models

_ESCAPE = "\uffff"  # A noncharacter, so it hardly ever needs escaping itself.


class ExactTextField(models.TextField):
    """Text that keeps its NULs, which PostgreSQL refuses, so that no offset moves."""

    def get_prep_value(self, value: Any) -> Any:
        return value and value.replace(_ESCAPE, _ESCAPE + "1").replace("\0", _ESCAPE + "0")

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        return value and value.replace(_ESCAPE + "0", "\0").replace(_ESCAPE + "1", _ESCAPE)


class DocumentField(models.Field):
    """JSON that is only read and written whole. Unlike jsonb it keeps key order and NULs, and it decodes faster."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_prep_value(self, value: Any) -> str | None:
        return None if value is None else msgspec.json.encode(value).decode()

    def from_db_value(self, value: str | None, *_: Any) -> Any:
        return None if value is None else msgspec.json.decode(value)
