"""Reads the people in a roster: all of them, or none."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..formats.base import MAX_ENTRANTS
from .columns import (
    EMAIL,
    ENTRANT_DETAILS,
    NOTHING,
    Ambiguous,
    Choice,
    Columns,
    Detail,
    Grid,
    find_header,
    number_in,
)
from .lists import is_rule, likely_title, split_address, without_marks
from .names import MAX_NAME_LENGTH, name_key, tidy
from .tables import (
    HEADER_ROWS,
    MARKS,
    MAX_CELL_LENGTH,
    SEPARATORS,
    RosterError,
    Row,
    Sheet,
    Source,
    Table,
    is_lined_up,
    plain_text,
    separator_in,
    split,
    unpack,
)

MAX_RATING = 9999
TOTALS = ("total", "totals", "sum", "average", "count")
#: Columns, a note such as "Ada (late)" or "Ada - maybe", or a sentence.
MORE_THAN_A_NAME = re.compile(rf"[{''.join(MARKS.values())}:(!?]| [-–+]|\S {{2,}}\d")
MOST_WORDS_IN_A_NAME = 5


@dataclass(frozen=True, slots=True)
class Entry:
    name: str
    rating: float | None = None
    seed: int | None = None
    row: int = 0
    #: The text of every optional column that was read, by its key.
    details: Mapping[str, str] = field(default_factory=dict, compare=False)


def read_roster(
    data: bytes, columns: str = "", details: Sequence[Detail] = ENTRANT_DETAILS, encoding: str = ""
) -> list[Entry]:
    """From a text or xlsx file. `columns` is as for `Choice.parse`. The encoding is guessed unless given."""
    return Roster(unpack(data, encoding), Choice.parse(columns, details), details).sure_entries()


def read_pasted(text: str, columns: str = "", details: Sequence[Detail] = ENTRANT_DETAILS) -> list[Entry]:
    return Roster(text, Choice.parse(columns, details), details).sure_entries()


def is_plain_list(text: str) -> bool:
    """Whether every line is one name, entered just as it was typed, so that a preview would show no more."""
    try:
        names = [entry.name for entry in read_pasted(text)]
    except RosterError:
        return False
    is_typed = names == [tidy(line) for line in text.splitlines() if line.strip()]
    is_short = all(len(name.split()) <= MOST_WORDS_IN_A_NAME for name in names)
    return is_typed and is_short and not MORE_THAN_A_NAME.search(text)


def as_csv(entries: Iterable[Entry], details: Sequence[Detail] = ENTRANT_DETAILS) -> str:
    """A roster that reads back as these entries, with no choice of columns."""
    keys = [detail.key for detail in details]
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(["name", *keys])
    writer.writerows([entry.name, *(entry.details.get(key, "") for key in keys)] for entry in entries)
    return text.getvalue()


class Roster:
    """One way of reading a source. Its table and header can be shown even when its entries are in doubt."""

    def __init__(self, source: Source, choice: Choice, details: Sequence[Detail] = ENTRANT_DETAILS) -> None:
        self.choice, self.details = choice, details
        self.separator = self.sheet = ""
        self.sheets = [] if isinstance(source, str) else list(source)
        self._likely_sheets: list[str] = []
        self.table, self.hidden = self._split(source) if isinstance(source, str) else self._pick_sheet(source)
        if not any(self.table):
            raise RosterError("The roster is empty.")
        self.header = self._find_header(self.table) if choice.header is None else choice.header
        headings = self._headings()
        #: The rows that hold people, by number.
        self.rows = self._rows_under(headings)
        #: The header is only a title, and a guess: it could be somebody's name.
        self._has_guessed = False
        if choice.header is None and not self.header and (title := likely_title(self.table, self.rows)):
            self.header, self._has_guessed = title, True
            self.rows = self._rows_under(headings)
        self.grid = Grid(headings, list(self.rows.values()))

    def columns(self) -> Columns:
        if len(self._likely_sheets) > 1:
            titles = ", ".join(f'"{tidy(title)}"' for title in self._likely_sheets)
            raise Ambiguous(f"The names could be on any of the sheets {titles}.", f"sheet={self.sheet}")
        if not self.rows:
            raise RosterError("The roster has a header but no names below it.")
        if self.grid.headings and not self.choice.columns.get("name"):
            self._check_widths()
        return self.grid.columns(self.choice, self.details)

    def entries(self) -> list[Entry]:
        entries: dict[str, Entry] = {}
        for entry in self._read(self.columns()):
            if (earlier := entries.setdefault(name_key(entry.name), entry)) is not entry:
                raise RosterError(f"Row {entry.row}: {entry.name} is already in row {earlier.row}.")
            if len(entries) > MAX_ENTRANTS:
                raise RosterError(
                    f"The roster has more than {MAX_ENTRANTS:,} names, the most that an event takes."
                )
        return list(entries.values())

    def sure_entries(self) -> list[Entry]:
        """For a caller who shows them to nobody first."""
        if self._has_guessed:
            line = tidy(" ".join(self.table[self.header - 1]))[:60]
            doubt = f'Row {self.header} could be a title or a name: "{line}". A name needs header=0.'
            raise Ambiguous(doubt, f"header={self.header}")
        return self.entries()

    def _find_header(self, table: Table) -> int:
        return find_header(table, self.choice, self.details)

    def _headings(self) -> Row:
        """None, where the header is only a title."""
        row = self.table[self.header - 1] if 0 < self.header <= len(self.table) else []
        is_one_phrase = self.separator == "spaces" or len([*filter(None, row)]) == 1
        return [] if is_one_phrase and not self._find_header([row]) else row

    def _rows_under(self, headings: Row) -> dict[int, Row]:
        below = enumerate(self.table[self.header :], start=self.header + 1)
        rows = {number: row for number, row in below if row and row != headings and not is_rule(row)}
        if rows and _is_totals(rows[max(rows)]):
            rows.popitem()
        is_list = len(headings) <= 1 or (self.separator == "spaces" and self._find_header([headings[:1]]))
        return without_marks(rows) if is_list else rows

    def _split(self, pasted: str) -> Sheet:
        text = plain_text(pasted)
        self.separator = self.choice.separator or self._separator_of_header(text) or separator_in(text)
        if self.separator == "none" and not self.choice.separator and is_lined_up(text):
            self.separator = "none" if self._find_header(split(text, "none", HEADER_ROWS)) else "spaces"
        return Sheet(split(text, self.separator), [])

    def _separator_of_header(self, text: str) -> str:
        headers = []
        for separator in SEPARATORS:
            top = split(text, separator, HEADER_ROWS)
            number = self._find_header(top)
            # "Player 101" is a name, and no heading beside a figure.
            if number and not (separator == "spaces" and number_in(top[number - 1][-1])):
                headers.append((number, -len(top[number - 1]), separator))
        _, width, separator = min(headers, default=(0, 0, ""))
        return separator if -width > 1 else ""

    def _pick_sheet(self, sheets: Mapping[str, Sheet]) -> Sheet:
        if self.choice.sheet and self.choice.sheet not in sheets:
            titles = ", ".join(f'"{tidy(title)}"' for title in sheets)
            raise RosterError(f'The workbook has no sheet "{tidy(self.choice.sheet)[:40]}". It has {titles}.')
        titles_to_try = [self.choice.sheet] if self.choice.sheet else list(sheets)
        self._likely_sheets = [
            t for t in titles_to_try if self._find_header(sheets[t].table)
        ] or titles_to_try
        self.sheet = next(iter(self._likely_sheets), "")
        return sheets.get(self.sheet, Sheet([], []))

    def _check_widths(self) -> None:
        """A cell beyond the header may be half of a name that held the separator."""
        for number, row in self.rows.items():
            if extra := next(filter(None, row[len(self.grid.headings) :]), ""):
                raise Ambiguous(f'Row {number} has a cell with no heading: "{tidy(extra)[:40]}".', "name=1+2")

    def _read(self, columns: Columns) -> Iterator[Entry]:
        for number, row in self.rows.items():
            if columns.name:
                yield _entry(number, row, columns, self.details)
            else:
                yield from (_entry(number, [cell], Columns((0,), {}), self.details) for cell in row if cell)


def _is_totals(row: Row) -> bool:
    label, *figures = filter(None, row)
    return bool(figures) and label.casefold().rstrip(":") in TOTALS


def _entry(number: int, row: Row, columns: Columns, wanted: Sequence[Detail]) -> Entry:
    def text(index: int, what: str, longest: int = MAX_CELL_LENGTH) -> str:
        cell = row[index] if index < len(row) else ""
        if len(cell) > MAX_CELL_LENGTH:
            raise RosterError(f"Row {number}: a {what} can have at most {longest} characters.")
        return tidy(cell)

    def figure(key: str, highest: int, *, whole: bool = False) -> float | None:
        if (cell := details.get(key, "")).casefold() in NOTHING:
            return None
        value = number_in(cell)
        if value is None or value > highest or (whole and value % 1):
            kind = "whole number" if whole else "number"
            raise RosterError(f'Row {number}: the {key} "{cell[:20]}" is not a {kind} up to {highest}.')
        return value

    parts = (text(index, "name", MAX_NAME_LENGTH) for index in columns.name)
    name, address = map(tidy, split_address(" ".join(filter(None, parts))))
    if not name:
        raise RosterError(f"Row {number} has no name{', only an e-mail address' * bool(address)}.")
    if len(name) > MAX_NAME_LENGTH:
        raise RosterError(f"Row {number}: a name can have at most {MAX_NAME_LENGTH} characters.")
    details = {key: text(index, key) for key, index in columns.details.items()}
    for detail in wanted:
        if detail.key == EMAIL and address and not details.get(EMAIL):
            details[EMAIL] = address
        if (cell := details.get(detail.key, "")).casefold() not in NOTHING and (fault := detail.fault(cell)):
            raise RosterError(f"Row {number}, {name}: {fault}")
    seed = figure("seed", MAX_ENTRANTS, whole=True)
    return Entry(name, figure("rating", MAX_RATING), int(seed) if seed else None, number, details)
