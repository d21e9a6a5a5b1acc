"""Reads a list of people: pasted text, CSV or xlsx, with or without a header.

`tables` turns a file into rows of cells, `lists` takes off what people type around names, `columns` says
which cells to read, and `entries` reads them.
"""

from .columns import ENTRANT_DETAILS, Ambiguous, Choice, Columns, Detail
from .entries import MAX_RATING, Entry, Roster, as_csv, is_plain_list, read_pasted, read_roster
from .names import MAX_NAME_LENGTH, name_key, tidy
from .tables import (
    HEADER_ROWS,
    MAX_COLUMNS,
    MAX_FILE_BYTES,
    MAX_ROWS,
    MAX_UNPACKED_BYTES,
    SEPARATORS,
    RosterError,
    check_size,
    encoding_of,
    unpack,
)

__all__ = [
    "ENTRANT_DETAILS",
    "HEADER_ROWS",
    "MAX_COLUMNS",
    "MAX_FILE_BYTES",
    "MAX_NAME_LENGTH",
    "MAX_RATING",
    "MAX_ROWS",
    "MAX_UNPACKED_BYTES",
    "SEPARATORS",
    "Ambiguous",
    "Choice",
    "Columns",
    "Detail",
    "Entry",
    "Roster",
    "RosterError",
    "as_csv",
    "check_size",
    "encoding_of",
    "is_plain_list",
    "name_key",
    "read_pasted",
    "read_roster",
    "tidy",
    "unpack",
]
