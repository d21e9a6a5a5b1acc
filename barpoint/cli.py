"""The `barpoint` command, which is also `manage.py`."""

import os
import sys
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import execute_from_command_line
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created

from . import datadir


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barpoint.settings")
    folder = datadir.locate(demo=_asks_for_demo(sys.argv[1:]))
    os.environ[datadir.VARIABLE] = str(folder)  # For the settings, and for the processes that this starts.
    try:
        datadir.make(folder)
    except OSError as error:
        sys.exit(f"The data folder {folder} cannot be made: {error.strerror}.")
    connection_created.connect(_say_which_site)
    execute_from_command_line()


def _asks_for_demo(arguments: list[str]) -> bool:
    """The settings are read before a command's options are."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--demo", action="store_true")
    return arguments[:1] == ["serve"] and parser.parse_known_args(arguments)[0].demo


def _say_which_site(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Once, and on standard error, since programs read what some commands print."""
    connection_created.disconnect(_say_which_site)
    line = f"The site's data is in {settings.DATA_DIR}"
    if os.environ.get("DATABASE_URL"):
        host = connection.settings_dict["HOST"] or "this machine"
        line += f", and in the database {connection.settings_dict['NAME']} on {host}"
    print(f"{line}.", file=sys.stderr, flush=True)
