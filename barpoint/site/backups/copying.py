"""Moving rows between the site's database, whichever it is, and an SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

STAGING = "staging"
BATCH = 2000


def reading(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def copy_file(source: Path, target: Path) -> None:
    """Consistent while a server writes. Unlike a copy of the pages, it holds nothing that was deleted."""
    with reading(source) as database:
        database.execute("VACUUM INTO ?", [str(target)])


def copy_site(target: Path) -> None:
    """With the schema that the site has now, which before an upgrade is not that of today's models."""
    if connection.vendor == "sqlite":
        copy_file(Path(connection.settings_dict["NAME"]), target)
        return
    with transaction.atomic(), _opened(target, STAGING) as staged:
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        loader = MigrationLoader(connection)
        applied = list(loader.applied_migrations)
        stored = loader.project_state([key for key in applied if key in loader.graph]).apps
        with staged.schema_editor() as editor:
            for model in stored.get_models():
                if not model._meta.proxy:
                    editor.create_model(model)
        recorder = MigrationRecorder(staged)
        recorder.ensure_schema()
        with transaction.atomic(STAGING):
            for app, name in applied:
                recorder.record_applied(app, name)
            _copy_rows(stored, DEFAULT_DB_ALIAS, STAGING)


def migrate_file(path: Path) -> None:
    """As the default database, since a data migration that names none would otherwise change the live one."""
    live = connections[DEFAULT_DB_ALIAS]
    try:
        with _opened(path, DEFAULT_DB_ALIAS):
            call_command(migrate.Command(), verbosity=0, interactive=False)
    finally:
        connections[DEFAULT_DB_ALIAS] = live


def replace_rows(source: Path) -> None:
    """The file is at today's schema, and the caller holds a transaction."""
    with _opened(source, STAGING):
        _copy_rows(apps, STAGING, DEFAULT_DB_ALIAS)


@contextmanager
def _opened(path: Path, alias: str) -> Iterator[DatabaseWrapper]:
    """For this thread alone: a server's other threads go on as before."""
    wanted = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path)}}
    database = DatabaseWrapper(connections.configure_settings(wanted)[DEFAULT_DB_ALIAS], alias)
    connections[alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[alias]


def _copy_rows(registry: Apps, source: str, target: str) -> None:
    """In SQL, since `save` and `bulk_create` would stamp rows with today's time."""
    writer = connections[target]
    models = [model for model in registry.get_models(include_auto_created=True) if not model._meta.proxy]
    quote = writer.ops.quote_name
    with writer.cursor() as cursor:
        for statement in writer.ops.sql_flush(no_style(), [model._meta.db_table for model in models]):
            cursor.execute(statement)
        for model in models:
            fields = model._meta.concrete_fields
            columns = ", ".join(quote(str(field.column)) for field in fields)
            blanks = ", ".join(["%s"] * len(fields))
            insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({blanks})"
            stored = model._base_manager.using(source).values_list(*(field.attname for field in fields))
            rows = (
                [field.get_db_prep_save(value, writer) for field, value in zip(fields, row, strict=True)]
                for row in stored.iterator(BATCH)
            )
            while batch := list(islice(rows, BATCH)):
                cursor.executemany(insert, batch)
        for statement in writer.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)
