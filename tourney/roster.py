"""Reads a list of entrants: pasted text, CSV or xlsx, with or without a header."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
import openpyxl

from .formats.base import MAX_ENTRANTS, FormatError

MAX_FILE_BYTES = 1_000_000
MAX_UNPACKED_BYTES = 10_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 50
MAX_NAME_LENGTH = 60
MAX_RATING = 9999
#: How far down a header may be, below titles and notes.
HEADER_ROWS = 30

NAME_HEADINGS = ("name", "names", "full name", "player name", "player", "players", "entrant", "entrants")
RATING_HEADINGS = ("rating", "elo")
SEED_HEADINGS = ("seed", "seeding")
OTHER_HEADINGS = ("email", "e-mail", "phone", "club", "id", "first name", "last name", "surname")
NUMBER = re.compile(r"[0-9][0-9.,'’ ]*")

Row = list[str]


class RosterError(FormatError):
    pass


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    rating: float | None = None
    seed: int | None = None
    row: int = 0


@dataclass(frozen=True, slots=True)
class Columns:
    """Where the entrants start, and which cells to read."""

    first_row: int
    name: tuple[int, ...]
    rating: int | None = None
    seed: int | None = None


def tidy(text: str) -> str:
    """Single spaces, composed accents, and no control or zero-width characters."""
    visible = (c for c in " ".join(text.split()) if unicodedata.category(c) not in ("Cc", "Cs"))
    return unicodedata.normalize("NFC", "".join(visible)).strip(" \ufeff\u200b")


def read_roster(data: bytes) -> list[Entry]:
    check_size(len(data))
    if data.startswith(b"PK\x03\x04"):
        return _entries(_sheet_rows(data))
    text = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None or "\0" in str(text):
        raise RosterError("That file is neither text nor an xlsx workbook. Save the roster as CSV or xlsx.")
    return read_pasted(str(text))


def read_pasted(text: str) -> list[Entry]:
    check_size(len(text))
    try:
        return _entries(_text_rows(text))
    except csv.Error as error:
        raise RosterError(f"The roster cannot be read as CSV: {error}.") from error


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise RosterError(f"A roster can be at most {MAX_FILE_BYTES // 1_000_000} MB.")


def _tidy_rows(rows: Iterable[Sequence[object]]) -> list[Row]:
    """Empty rows stay, so that a message can name a row by the number its owner sees."""
    table = []
    for number, row in enumerate(islice(rows, 10 * MAX_ROWS), start=1):
        cells = ["" if cell is None else tidy(str(cell)) for cell in row[:MAX_COLUMNS]] if any(row) else []
        if number <= MAX_ROWS:
            table.append(cells)
        elif any(cells):
            raise RosterError(f"The roster has over {MAX_ROWS:,} rows; an event takes {MAX_ENTRANTS:,}.")
    return table


def _sheet_rows(data: bytes) -> list[Row]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise RosterError(f"That workbook unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        sheets = [
            _tidy_rows(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True))
            for sheet in book.worksheets[:10]
            if sheet.sheet_state == "visible"
        ]
    except RosterError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged workbook.
        raise RosterError(
            "That file is not a readable xlsx workbook. Save it again as xlsx or CSV."
        ) from error
    filled = [rows for rows in sheets if any(map(any, rows))]
    return next((rows for rows in filled if _header(rows)), filled[0] if filled else [])


def _text_rows(text: str) -> list[Row]:
    """Split by the delimiter that reveals a header, or else by one that the rows agree on."""

    def split(delimiter: str, limit: int | None = None) -> list[Row]:
        reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
        table = _tidy_rows(islice(reader, limit))
        if limit is None and reader.line_num > len(table) and text.count('"') % 2:
            raise RosterError(f"Row {len(table)} opens a quotation mark that is never closed.")
        return table

    samples = {delimiter: split(delimiter, HEADER_ROWS) for delimiter in "\t;,|"}
    for delimiter, rows in samples.items():
        if (header := _header(rows)) and len(rows[header.first_row - 1]) > 1:
            return split(delimiter)
    if not _header(samples["\t"]):
        for delimiter, rows in samples.items():
            wide = [row for row in rows if len(row) > 1]
            # "Smith, Jo" is one name; commas make columns only beside a number or with no space after them.
            numbers = any(NUMBER.fullmatch(cell) for row in wide for cell in row)
            if wide and (delimiter != "," or numbers or ", " not in text):
                return split(delimiter)
    return split("\t")


def _header(rows: list[Row]) -> Columns | None:
    headings = [
        [cell.casefold().replace("_", " ").strip(" :*#") for cell in row] for row in rows[:HEADER_ROWS]
    ]

    def find(row: Row, names: Sequence[str]) -> int | None:
        return next((row.index(name) for name in names if name in row), None)

    split_names = [("first name", "last name"), ("first name", "surname")]
    for wanted in [
        *((name,) for name in NAME_HEADINGS[:4]),
        *split_names,
        *((n,) for n in NAME_HEADINGS[4:]),
    ]:
        for number, row in enumerate(headings, start=1):
            # Far down a list, only "name" is surely a heading: "Player" could be somebody's nickname.
            below_entries = wanted != ("name",) and sum(map(any, headings[: number - 1])) > 3
            if set(wanted) <= set(row) and not below_entries:
                name = tuple(row.index(heading) for heading in wanted)
                return Columns(number, name, find(row, RATING_HEADINGS), find(row, SEED_HEADINGS))
    return None


def _guess_columns(rows: list[Row]) -> Columns:
    """With no header, the first column of words holds the names, and numbers speak for themselves."""
    filled = [row for row in rows if any(row)]
    if not filled:
        raise RosterError("The roster is empty.")
    columns = [[row[i] for row in filled if i < len(row) and row[i]] for i in range(max(map(len, filled)))]
    numeric = [i for i, cells in enumerate(columns) if cells and all(map(NUMBER.fullmatch, cells))]
    words = [i for i, cells in enumerate(columns) if cells and i not in numeric]
    known = {*RATING_HEADINGS, *SEED_HEADINGS, *OTHER_HEADINGS}
    headed = any(cell.casefold() in known for row in filled[:HEADER_ROWS] for cell in row) or any(
        len(cells) > 1 and all(map(NUMBER.fullmatch, cells[1:])) for cells in (columns[i] for i in words)
    )
    if headed or not words:
        raise RosterError('The roster has no "name" column. Put "name" above the players\' names.')
    ratings = [i for i in numeric if all(500 <= (_number(cell) or 0) <= MAX_RATING for cell in columns[i])]
    seeds = [i for i in numeric if i not in ratings and _could_be_seeds(columns[i], len(filled))]
    return Columns(0, (words[0],), ratings[0] if ratings else None, seeds[-1] if seeds else None)


def _could_be_seeds(cells: list[str], field: int) -> bool:
    numbers = {_number(cell) for cell in cells}
    return len(numbers) == len(cells) and numbers <= set(range(1, field + 1))


def _number(cell: str) -> float | None:
    """Ratings and seeds are below 10,000, so a mark after the first of four digits groups thousands."""
    plain = re.sub(r"^([0-9])[.,'’ ]([0-9]{3})(?![0-9eE])", r"\1\2", cell).replace(",", ".")
    return float(plain) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?([eE]\+?0*[0-9])?", plain) else None


def _without_trimmings(rows: list[Row]) -> list[Row]:
    """Blank the code fences around a pasted list, and a spreadsheet's closing row of totals."""
    rows = [[] if row and row[0].startswith("```") else row for row in rows]
    last = next((row for row in reversed(rows) if any(row)), [])
    label, *figures = [cell for cell in last if cell] or [""]
    if figures and label.casefold().rstrip(":") in ("total", "totals", "sum", "average", "count"):
        last.clear()
    return rows


def _entries(rows: list[Row]) -> list[Entry]:
    rows = _without_trimmings(rows)
    columns = _header(rows) or _guess_columns(rows)
    heading = rows[columns.first_row - 1] if columns.first_row else None
    entries: dict[str, Entry] = {}
    for number, row in enumerate(rows[columns.first_row :], start=columns.first_row + 1):
        if not any(row) or row == heading:
            continue
        entry = _entry(number, row, columns)
        if earlier := entries.get(entry.name.casefold()):
            raise RosterError(f"Row {number}: {entry.name} is already in row {earlier.row}.")
        entries[entry.name.casefold()] = entry
        if len(entries) > MAX_ENTRANTS:
            raise RosterError(
                f"The roster has more than {MAX_ENTRANTS:,} names, the most that an event takes."
            )
    if not entries:
        raise RosterError("The roster has a header but no names below it.")
    return list(entries.values())


def _entry(number: int, row: Row, columns: Columns) -> Entry:
    def cell(index: int | None) -> str:
        return row[index] if index is not None and index < len(row) else ""

    def figure(index: int | None, what: str, highest: int) -> float | None:
        if cell(index).casefold() in ("", "-", "–", "—", "n/a", "na", "nan", "none", "null", "unrated"):
            return None
        value = _number(cell(index))
        if value is None or value > highest:
            raise RosterError(
                f'Row {number}: the {what} "{cell(index)[:20]}" is not a number up to {highest}.'
            )
        return value

    name = " ".join(filter(None, map(cell, columns.name)))
    if not name:
        raise RosterError(f"Row {number} has no name.")
    if len(name) > MAX_NAME_LENGTH:
        raise RosterError(f"Row {number}: a name can have at most {MAX_NAME_LENGTH} characters.")
    seed = figure(columns.seed, "seed", MAX_ENTRANTS)
    return Entry(name, figure(columns.rating, "rating", MAX_RATING), int(seed) if seed else None, number)
