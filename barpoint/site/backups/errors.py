import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError
from django.db import DatabaseError
from django.utils.translation import gettext as _

from barpoint.core.errors import Conflict, Refusal

STORAGE_ERRORS = (OSError, sqlite3.Error, DatabaseError)


def cause_of(error: BaseException) -> str:
    return (getattr(error, "strerror", None) or str(error)).strip().rstrip(".")


@contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    try:
        yield
    except STORAGE_ERRORS as error:
        sentence = _("A backup could not be written to %(folder)s: %(cause)s. Is that disk missing, or full?")
        raise Conflict(sentence % {"folder": folder, "cause": cause_of(error)}) from error


@contextmanager
def in_plain_words() -> Iterator[None]:
    """For a command: a refusal or a failing disk is no bug, so it ends in a sentence and no traceback."""
    try:
        yield
    except Refusal as refusal:
        raise CommandError(refusal.message) from refusal
    except STORAGE_ERRORS as error:
        sentence = _("The site's data cannot be read or written: %(cause)s.")
        raise CommandError(sentence % {"cause": cause_of(error)}) from error
