"""The fields that a review had before it went into another tool, which carries them along."""

from annotation.formats.columns import find_columns
from annotation.formats.context import Context
from annotation.formats.json_items import Item, as_text
from annotation.formats.table_reader import review_of, show_columns
from annotation.formats.tables import Row
from annotation.records import ReviewRecord

# Sections would move the offsets, and the readings are the tool's own.
_ROLES = ("text", "id", "writer_rating", "writer_scale", "language")


class CarriedFields:
    def __init__(self, name: str, sample: list[Item], context: Context) -> None:
        self._findings = context.findings
        self._keys = keys = list(dict.fromkeys(key for fields in sample for key in fields)) or ["text"]
        rows = [self._row(name, fields) for fields in sample]
        self._columns = columns = find_columns(
            keys, [row.cells for row in rows], context.options.columns, is_annotators=False
        )
        others = [index for role, index in columns.roles.items() if role not in _ROLES]
        columns.meta |= {columns.names[index]: index for index in [*others, *columns.readers.values()]}
        columns.roles = {role: index for role, index in columns.roles.items() if role in _ROLES}
        columns.readers = {}
        columns.notices = [
            f"The field {keys[i]!r} was taken as {role}" for role, i in columns.roles.items() if keys[i] != role
        ]
        if "text" not in columns.roles:
            columns.problem = columns.problem or "no field is clearly the text. Say which it is"
        show_columns(columns, Row(name, keys), rows, context)

    def review(self, place: str, fields: Item) -> ReviewRecord:
        row = self._row(place, fields)
        cells = {role: row.cells[index] for role, index in self._columns.roles.items()}
        record = review_of(row, cells, self._columns, self._findings)
        record.meta |= {key: value for key, value in fields.items() if key not in self._keys and value is not None}
        return record

    def _row(self, place: str, fields: Item) -> Row:
        values = list(map(fields.get, self._keys))
        return Row(place, list(map(as_text, values)), values)
