"""ORM queries that are turned into SQL once. On an annotator's calls, building a query costs ten times running it."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from typing import Any, TypeVar, TypeVarTuple, cast

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.sql import UpdateQuery

Row = TypeVar("Row")
Arguments = TypeVarTuple("Arguments")


def prepared(build: "Callable[[*Arguments], models.QuerySet[Any, Row]]") -> Callable[[*Arguments], list[Row]]:
    """Makes a function that returns a queryset give its rows.

    The function is given stand-ins for its arguments, so it can only pass them on to the ORM. An argument is a
    saved row, a number, a flag, a time, text for a plain CharField, or a list of those for the `In` lookup.
    """
    return cast("Callable[[*Arguments], list[Row]]", _compiled_once(build, _Select))


def prepared_update(
    build: Callable[[*Arguments], tuple[models.QuerySet, dict[str, Any]]],
) -> Callable[[*Arguments], int]:
    """Like `prepared`, for a function that returns rows and their new values. It gives how many were changed."""
    return cast("Callable[[*Arguments], int]", _compiled_once(build, _Update))


def insert(row: models.Model, *, unless_present: bool = False) -> None:
    """Like `save` for a new row. With `unless_present`, one that would break a unique constraint is dropped."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields = [field for field in row._meta.concrete_fields if not field.primary_key]
    columns, marks = ", ".join(f'"{field.column}"' for field in fields), ", ".join(["%s"] * len(fields))
    conflict = "ON CONFLICT DO NOTHING" if unless_present else ""
    returning = "RETURNING id" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(
            f'INSERT INTO "{row._meta.db_table}" ({columns}) VALUES ({marks}) {conflict} {returning}',
            [field.get_db_prep_save(field.pre_save(row, True), connection) for field in fields],
        )
        if cursor.rowcount:
            row.pk = cursor.fetchone()[0] if returning else cursor.lastrowid
            row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(row: models.Model, names: Sequence[str]) -> None:
    """Like `save(update_fields=names)`."""
    connection = connections[DEFAULT_DB_ALIAS]
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    with connection.cursor() as cursor:
        cursor.execute(
            f'UPDATE "{row._meta.db_table}" SET {changes} WHERE "{row._meta.pk.column}" = %s',
            [*(field.get_db_prep_save(field.pre_save(row, False), connection) for field in fields), row.pk],
        )


class _StandIn(models.Expression):
    def __init__(self, position: int, item: int | None = None) -> None:
        super().__init__(output_field=models.Field())
        self.position, self.item = position, item

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def value(self, arguments: Sequence[Any], connection: Any) -> Any:
        value = arguments[self.position] if self.item is None else arguments[self.position][self.item]
        if isinstance(value, datetime):
            return connection.ops.adapt_datetimefield_value(value)
        return value.pk if isinstance(value, models.Model) else value


class _Statement:
    def __init__(self, compiler: Any) -> None:
        self._compiler = compiler
        sql, parameters = compiler.as_sql()
        # SQLite plans a query anew at each run if a partial index's condition meets a bound value.
        quote = compiler.connection.schema_editor().quote_value
        inlined = ("%s" if isinstance(one, _StandIn) else quote(one).replace("%", "%%") for one in parameters)
        self.sql = sql.replace("%%", "%%%%") % tuple(inlined)
        self._stand_ins = [parameter for parameter in parameters if isinstance(parameter, _StandIn)]

    def _bind(self, arguments: Sequence[Any]) -> tuple[str, list[Any]]:
        return self.sql, [stand_in.value(arguments, self._compiler.connection) for stand_in in self._stand_ins]


class _Select(_Statement):
    """Django still makes the rows, with a compiler that has its answers ready."""

    def __init__(self, rows: Any) -> None:
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        super().__init__(compiler)
        converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda columns: converters
        rows.query.get_compiler = lambda using: compiler
        self._rows = rows._iterable_class(rows)

    def __call__(self, arguments: Sequence[Any]) -> list[Any]:
        self._compiler.as_sql = lambda: self._bind(arguments)
        return list(self._rows)


class _Update(_Statement):
    def __init__(self, change: tuple[models.QuerySet, dict[str, Any]]) -> None:
        query: Any = change[0].query.chain(UpdateQuery)
        query.add_update_values(change[1])
        super().__init__(query.get_compiler(DEFAULT_DB_ALIAS))

    def __call__(self, arguments: Sequence[Any]) -> int:
        with self._compiler.connection.cursor() as cursor:
            cursor.execute(*self._bind(arguments))
            return int(cursor.rowcount)


def _compiled_once(build: Callable[..., Any], compile_: Callable[[Any], Any]) -> Any:
    @wraps(build)
    def run(*arguments: Any) -> Any:
        # A compiler belongs to its connection, and so to one thread.
        statements = vars(connections[DEFAULT_DB_ALIAS]).setdefault("prepared_statements", {})
        lengths = tuple(len(argument) if isinstance(argument, list) else None for argument in arguments)
        if (build, lengths) not in statements:
            stand_ins = [
                _StandIn(position) if length is None else [_StandIn(position, item) for item in range(length)]
                for position, length in enumerate(lengths)
            ]
            statement, again = (compile_(build(*stand_ins)) for _ in range(2))
            if statement.sql != again.sql:
                raise TypeError("A value that changes, such as the time, must be passed as an argument.")
            statements[build, lengths] = statement
        return statements[build, lengths](arguments)

    return run
