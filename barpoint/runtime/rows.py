"""The three statements of every action at a table, with their SQL written once.

For a row as wide as a match, the ORM spends several times longer writing SQL than the database spends
running it. These send no signals, and suit only models with plain fields.
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Any, TypeVar

import psycopg
from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.backends.utils import CursorWrapper

ROWS_A_STATEMENT = 100
"""SQLite may take no more than 999 values."""

Row = TypeVar("Row", bound=models.Model)
Converters = dict[int, tuple[list[Callable[..., Any]], Any]]


def prepared_cursor() -> CursorWrapper:
    """PostgreSQL plans once what is often run on it. Django's own cursor sends each statement as new text."""
    database = connections[DEFAULT_DB_ALIAS]
    wrapper = database.cursor()
    if database.vendor == "postgresql":
        wrapper.cursor = psycopg.Cursor(database.connection)
    return wrapper


@cache
def _select(model: type[models.Model], lock: bool) -> tuple[str, Converters]:
    rows = model._base_manager.select_for_update() if lock else model._base_manager.all()
    compiler = rows.filter(pk=1).query.get_compiler(DEFAULT_DB_ALIAS)
    sql = compiler.as_sql()[0]
    return sql, compiler.get_converters([column for column, *_ in compiler.select])


def fetch(model: type[Row], pk: int, *, lock: bool = False) -> Row | None:
    if not 0 <= pk < 2**63:
        return None
    database = connections[DEFAULT_DB_ALIAS]
    sql, converters = _select(model, lock)
    with prepared_cursor() as cursor:
        cursor.execute(sql, [pk])
        found = cursor.fetchone()
    if found is None:
        return None
    values = list(found)
    for index, (functions, column) in converters.items():
        for convert in functions:
            values[index] = convert(values[index], column, database)
    return model.from_db(DEFAULT_DB_ALIAS, (), values)


def update(row: models.Model, attnames: Collection[str]) -> None:
    fields = [field for field in row._meta.concrete_fields if field.attname in attnames]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    _execute(f'UPDATE "{row._meta.db_table}" SET {changes} WHERE "id" = %s', [row], [*fields, row._meta.pk])


def insert(rows: Sequence[models.Model]) -> None:
    """The rows are not given their ids."""
    for start in range(0, len(rows), ROWS_A_STATEMENT):
        some, options = rows[start : start + ROWS_A_STATEMENT], rows[0]._meta
        fields = [field for field in options.concrete_fields if not field.primary_key]
        columns = ", ".join(f'"{field.column}"' for field in fields)
        blanks = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(some))
        _execute(f'INSERT INTO "{options.db_table}" ({columns}) VALUES {blanks}', some, fields)


def _execute(sql: str, rows: Sequence[models.Model], fields: Sequence["models.Field[Any, Any]"]) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    values = [
        field.get_db_prep_save(getattr(row, field.attname), database) for row in rows for field in fields
    ]
    with prepared_cursor() as cursor:
        cursor.execute(sql, values)
