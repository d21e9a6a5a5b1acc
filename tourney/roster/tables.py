"""Turns a file into rows of cells. Every size is bounded here, before any work is done on a cell."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.xml.functions import iterparse

from games.decoding import ENCODINGS, decode, guess_encoding

from ..formats.base import MAX_ENTRANTS, FormatError
from .names import ESCAPE_CODE

MAX_FILE_BYTES = 1_000_000
MAX_UNPACKED_BYTES = 10_000_000
MAX_SHEETS = 10
MAX_ROWS = 20_000
MAX_COLUMNS = 50
#: A longer cell is cut to one character more, and refused only if its column is read.
MAX_CELL_LENGTH = 300
#: How far down a header may be, below titles and notes.
HEADER_ROWS = 30
ROWS_IN_A_SHEET = 1_048_576

MARKS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ","}
#: With "none", a whole line is one cell.
SEPARATORS = (*MARKS, "spaces", "none")
#: A rating at the end of a line, as in "Ada Roy 1620", "Ada Roy - 1620" and "Ada Roy (1620)", or its heading.
LAST_RATING = re.compile(r"(?<=\S) (?:[-–] )?\(?((?:[5-9]|[12]\d)\d\d(?:[.,]\d+)?|rating)\)?$", re.I)
NOT_TEXT = (
    "That file is neither text nor an xlsx workbook. In Excel, choose Save As and "
    '"CSV UTF-8" or "Excel Workbook". In LibreOffice or Notepad, choose Save As and the encoding UTF-8.'
)

Row = list[str]
#: Empty rows stay, so that a message can name a row by the number its owner sees.
Table = list[Row]


class Sheet(NamedTuple):
    #: A hidden row is empty here.
    table: Table
    #: The numbers of the hidden rows that hold something.
    hidden: list[int]


#: Text, or a workbook's visible sheets by their titles.
Source = str | dict[str, Sheet]


class RosterError(FormatError):
    pass


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise RosterError(f"A roster can be at most {MAX_FILE_BYTES // 1_000_000} MB.")


def encoding_of(data: bytes, chosen: str = "") -> str | None:
    """The encoding in which a file is read, or None for a workbook."""
    return None if data.startswith(b"PK\x03\x04") else chosen or guess_encoding(data)


def unpack(data: bytes, encoding: str = "") -> Source:
    check_size(len(data))
    if (read_as := encoding_of(data, encoding)) is None:
        return _sheets(data)
    try:
        text = decode(data, read_as)
    except UnicodeError:
        raise RosterError(f"That file is not in the encoding {encoding}." if encoding else NOT_TEXT) from None
    except (LookupError, ValueError):
        known = ", ".join(ENCODINGS)
        raise RosterError(f'There is no encoding "{encoding[:40]}". The usual ones are {known}.') from None
    return plain_text(text)


def plain_text(text: str) -> str:
    check_size(len(text))
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise RosterError(f"Line {line} holds a zero byte. {NOT_TEXT}")
    return ESCAPE_CODE.sub("", text)


def split(text: str, separator: str, limit: int | None = None) -> Table:
    lines = io.StringIO(text, newline=None)
    if separator == "spaces":
        return _table(map(_spaced_cells, islice(lines, limit)))
    reader = csv.reader(lines, delimiter=MARKS.get(separator, "\0"), skipinitialspace=True)
    try:
        table = _table(islice(reader, limit))
    except csv.Error as error:
        raise RosterError(f"The roster cannot be read as CSV: {error}.") from error
    if limit is None and reader.line_num > len(table) and text.count('"') % 2:
        raise RosterError(f"Row {len(table)} opens a quotation mark that is never closed.")
    return table


def _spaced_cells(line: str) -> Row:
    """Columns that are lined up with spaces. The longest name may leave only one before its rating."""
    *cells, last = re.split(r"\s{2,}", line.strip())
    return [*cells, *filter(None, LAST_RATING.split(last))]


def separator_in(text: str) -> str:
    """The first mark that occurs outside quotes. The comma of "Smith, Jo" is none."""
    bare = re.sub(r'"[^"]*"', '""', text)
    found = next((name for name, mark in MARKS.items() if mark in bare), "none")
    names = (line.partition("<")[0] if line.count("@") == 1 else line for line in bare.splitlines())
    ends = (name.partition(",")[2] for name in names if "," in name)
    if found == "comma" and all(re.fullmatch(r" +[^\W\d][^,@]*", end) for end in ends):
        return "none"
    return found


def is_lined_up(text: str) -> bool:
    """Whether spaces part names from figures or addresses. "Player 601" and "Player 602" are just names."""
    rows = split(text, "spaces")
    names = [tuple(row[:-1]) for row in rows if row[1:] and re.fullmatch(r"[\d.,]+|[^@]+@\S+", row[-1])]
    return len(set(names)) == len(names) > 0


def _table(rows: Iterable[Sequence[object]]) -> Table:
    table: Table = []
    padding = (None,) * MAX_COLUMNS
    for number, row in enumerate(islice(rows, ROWS_IN_A_SHEET), start=1):
        if not row or row == padding or not any(cells := [_cell(cell) for cell in row[:MAX_COLUMNS]]):
            continue
        if number > MAX_ROWS:
            raise RosterError(f"The roster has over {MAX_ROWS:,} rows; an event takes {MAX_ENTRANTS:,}.")
        # The code fences around a pasted list are no part of it.
        table += [*([] for _ in range(number - len(table) - 1)), [] if cells[0].startswith("```") else cells]
    return table


def _cell(value: object) -> str:
    text = "" if value is None else str(value)
    if len(text) > MAX_CELL_LENGTH:
        return text[: MAX_CELL_LENGTH + 1]
    return text.strip().strip("\ufeff\u200b").strip()


def _sheets(data: bytes) -> dict[str, Sheet]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise RosterError(f"That workbook unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = {sheet.title[:40]: _sheet(sheet) for sheet in visible[:MAX_SHEETS]}
    except RosterError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged workbook.
        raise RosterError(
            "That file is not a readable xlsx workbook. Save it again as xlsx or CSV."
        ) from error
    return {title: sheet for title, sheet in sheets.items() if sheet.table}


def _sheet(sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # Some programs state a size that is smaller than the sheet.
    table = _table(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True))
    hidden = {number for number in _hidden_rows(sheet) if 0 < number <= len(table) and table[number - 1]}
    shown = [[] if n in hidden else list(map(unescape, row)) for n, row in enumerate(table, start=1)]
    return Sheet(shown, sorted(hidden))


def _hidden_rows(sheet: Any) -> Iterator[int]:
    """Hidden by hand or by a filter. openpyxl says so only when it builds every cell, which has no bound."""
    number = 0
    with sheet._get_source() as xml:
        for _, element in iterparse(xml):
            if element.tag.endswith("}row"):
                number = int(float(element.get("r", number + 1)))
                if element.get("hidden") in ("1", "true"):
                    yield number
                element.clear()
