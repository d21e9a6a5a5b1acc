"""Which cells of a table to read: those that the caller chose, or those that the table leaves no doubt of."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from .lists import split_address
from .names import name_key, tidy
from .tables import HEADER_ROWS, SEPARATORS, RosterError, Row, Table

# Headings are compared by their letters and digits alone.
FULL_NAME = {"name", "names", "fullname", "playername", "yourname", "yourfullname", "entrantname"}
#: These could also be somebody's nickname.
PERSON = {"player", "players", "entrant", "entrants", "participant", "participants", "member", "members"}
FIRST_NAME = {"firstname", "firstnames", "first", "givenname", "givennames", "forename", "vorname", "prénom"}
LAST_NAME = {"lastname", "last", "surname", "familyname", "nachname", "nom"}
#: These show that a row is a header, though their columns are not read.
UNREAD = {"timestamp", "email", "emailaddress", "phone", "club", "country", "id"}

NUMBER = re.compile(r"\d[\d.,．'’\s]*")
NOTHING = ("", "-", "–", "—", "n/a", "na", "nan", "none", "null", "unrated")
LOWEST_LIKELY_RATING = 500
EVERY_CELL = "each"
#: The key of the detail that takes an address which stands beside a name.
EMAIL = "email"


class Ambiguous(RosterError):
    """The roster can be read in more than one way, and a choice of columns would settle it."""

    def __init__(self, doubt: str, example: str) -> None:
        super().__init__(f'{doubt} Say what to read, as in columns="{example}".')
        self.doubt = doubt


@dataclass(frozen=True, slots=True)
class Detail:
    """An optional column beside the name."""

    key: str
    label: str
    headings: Collection[str]
    #: Says what is wrong with a cell, or returns "".
    fault: Callable[[str], str] = lambda cell: ""


ENTRANT_DETAILS = (
    Detail("rating", "Rating", {"rating", "elo"}),
    Detail("seed", "Seed", {"seed", "seeding"}),
)


@dataclass(frozen=True, slots=True)
class Choice:
    """What the caller says about a roster. Whatever is left out is taken from the roster itself."""

    #: For "name" and each detail, headings or column numbers counted from 1. None of them means no column.
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: The header's row, or 0 for none.
    header: int | None = None
    separator: str = ""
    sheet: str = ""

    @classmethod
    def parse(cls, option: str, details: Sequence[Detail] = ENTRANT_DETAILS) -> "Choice":
        """From text such as `name=First name+Surname, rating=4, header=1`."""
        keys = ["name", *(detail.key for detail in details), "header", "separator", "sheet"]
        if len(option) > 1000:
            raise RosterError("The choice of columns can have at most 1,000 characters.")
        said: dict[str, str] = {}
        for part in filter(str.strip, option.split(",")):
            key, equals, value = map(str.strip, part.partition("="))
            if not equals or key not in keys or key in said:
                raise RosterError(
                    f'The choice of columns cannot hold "{tidy(part)[:40]}". '
                    f"It is key=value pairs between commas, with each key once: {', '.join(keys)}."
                )
            said[key] = value
        header, separator, sheet = (said.pop(key, "") for key in ("header", "separator", "sheet"))
        if not re.fullmatch("[0-9]{0,5}", header):
            raise RosterError("The header is the number of its row, or 0 if there is none.")
        if separator and separator not in SEPARATORS:
            raise RosterError(f"The separator is one of: {', '.join(SEPARATORS)}.")
        columns = {key: [*filter(None, map(str.strip, value.split("+")))] for key, value in said.items()}
        return cls(columns, int(header) if header else None, separator, sheet)


@dataclass(frozen=True, slots=True)
class Columns:
    """Which cells to read, counted from 0."""

    #: Joined in this order. With none, every cell is a name of its own.
    name: tuple[int, ...]
    details: Mapping[str, int]


def heading_key(cell: str) -> str:
    return "".join(filter(str.isalnum, name_key(cell[:80])))


def find_header(table: Table, choice: Choice, details: Sequence[Detail]) -> int:
    """The number of the row that holds the headings, or 0."""
    chosen = {heading_key(h) for columns in choice.columns.values() for h in columns if not h.isdecimal()}
    rows = [set(map(heading_key, filter(None, row))) - {""} for row in table[:HEADER_ROWS]]
    others = UNREAD.union(*(detail.headings for detail in details))
    for wanted in (chosen, FULL_NAME | FIRST_NAME | LAST_NAME | PERSON, others):
        for number, headings in enumerate(rows, start=1):
            known = headings & (chosen | FULL_NAME | FIRST_NAME | LAST_NAME | PERSON | others)
            # Straight below other rows, a lone "Player" or "Last" is likelier to be somebody's name.
            stands_out = number == 1 or not rows[number - 2] or len(known) > 1 or known & (chosen | FULL_NAME)
            if headings & wanted and stands_out:
                return number
    return 0


def number_in(cell: str) -> float | None:
    """Ratings and seeds are below 10,000, so a mark after the first of four digits groups thousands."""
    plain = re.sub(r"^([0-9])[.,'’\s]([0-9]{3})(?![0-9eE])", r"\1\2", name_key(cell)).replace(",", ".")
    return float(plain) if re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?([eE]\+?0*[0-9])?", plain) else None


class Grid:
    """A table as its headings and the rows below them."""

    def __init__(self, headings: Row, rows: Table) -> None:
        self.headings, self.rows = headings, rows
        self._keys = [heading_key(cell) for cell in headings]
        self.filled = sorted({index for row in (headings, *rows) for index, cell in enumerate(row) if cell})

    def cells(self, index: int) -> list[str]:
        return [row[index] for row in self.rows if index < len(row) and row[index]]

    def label(self, index: int) -> str:
        """A column's heading, or else its first cell."""
        return tidy(next(filter(None, [*self.headings[index : index + 1], *self.cells(index)]), ""))[:40]

    def columns(self, choice: Choice, details: Sequence[Detail]) -> Columns:
        if list(asked := choice.columns.get("name", ())) == [EVERY_CELL]:
            return Columns((), {})
        name = tuple(map(self._chosen, asked)) or (
            self._headed_name() if self.headings else self._bare_name()
        )
        found = {detail.key: self._detail(detail, choice, name) for detail in details}
        return Columns(name, {key: index for key, index in found.items() if index is not None})

    def _chosen(self, column: str) -> int:
        if column.isdecimal():
            found = [index for index in self.filled if str(index + 1) == column]
        else:
            found = self.headed({heading_key(column)} - {""})
        if len(found) != 1:
            raise RosterError(
                f'The roster has {len(found) or "no"} columns "{tidy(column)[:40]}". '
                f"Its columns are {self._listed(self.filled)}."
            )
        return found[0]

    def headed(self, headings: Collection[str]) -> list[int]:
        return [index for index, key in enumerate(self._keys) if key in headings]

    def _listed(self, columns: Iterable[int]) -> str:
        return ", ".join(f'{index + 1} ("{self.label(index)}")' for index in columns)

    def _is_numeric(self, index: int) -> bool:
        return all(NUMBER.fullmatch(cell) or cell.casefold() in NOTHING for cell in self.cells(index))

    def _is_addresses(self, index: int) -> bool:
        """Most of them, so that one with a slip is named as such."""
        cells = self.cells(index)
        return 2 * sum(not split_address(cell)[0] for cell in cells) >= len(cells)

    def _headed_name(self) -> tuple[int, ...]:
        whole, first, last = map(self.headed, (FULL_NAME | PERSON, FIRST_NAME, LAST_NAME))
        if len(whole + first + last) > 1:  # "Player" may head the players' numbers.
            whole = [index for index in whole if not self._is_numeric(index)]
        parts = first + last
        if len(whole) == 1 and all(self._is_within(part, whole[0]) for part in parts):
            return (whole[0],)
        if len(whole + parts) == 2 and max(map(len, (whole, first, last))) == 1:
            return (*first, *whole, *last)
        if len(parts) == 1 and parts == [index for index in self.filled if not self._is_numeric(index)]:
            return (parts[0],)
        if len(whole + parts) > 1:
            listed = self._listed(sorted(whole + parts))
            raise Ambiguous(
                f"The names could be in any of the columns {listed}.", self._example(whole + parts)
            )
        doubt = f'The roster has no "name" column. Its columns are {self._listed(self.filled)}.'
        raise Ambiguous(doubt, self._example(self.filled))

    def _is_within(self, part: int, whole: int) -> bool:
        """Whether a column of first or last names only repeats what another column says."""
        pairs = ((row[part], row[whole]) for row in self.rows if max(part, whole) < len(row))
        return all(set(piece.split()) <= set(name.replace(",", " ").split()) for piece, name in pairs)

    def _bare_name(self) -> tuple[int, ...]:
        words = [index for index in self.filled if not (self._is_numeric(index) or self._is_addresses(index))]
        if len(words) > 1 and all(all(split_address(cell)) for index in words for cell in self.cells(index)):
            return ()  # The recipients of an e-mail.
        if len(words) != 1:
            doubt = f'The roster has no "name" column. Its columns begin {self._listed(self.filled)}.'
            every_cell = len(self.rows) == 1 and len(words) > 2
            raise Ambiguous(doubt, f"name={EVERY_CELL}" if every_cell else self._example(words[:2], "+"))
        return (words[0],)

    def _example(self, columns: Sequence[int], joiner: str = "") -> str:
        numbers = [str(index + 1) for index in columns] or ["1"]
        return f"name={joiner.join(numbers) if joiner else numbers[-1]}"

    def _detail(self, detail: Detail, choice: Choice, name: Sequence[int]) -> int | None:
        if detail.key in choice.columns:
            found = list(map(self._chosen, choice.columns[detail.key]))
        elif self.headings:
            found = self.headed(detail.headings)
        else:
            found = [index for index in self.filled if index not in name and self._suits(detail, index)]
        if len(found) > 1:
            doubt = f"The {detail.key} could be in any of the columns {self._listed(found)}."
            raise Ambiguous(doubt, f"{detail.key}={found[0] + 1}")
        return found[0] if found else None

    def _suits(self, detail: Detail, index: int) -> bool:
        """With no header, ratings and seeds are told apart by their size."""
        if detail.key == EMAIL:
            return self._is_addresses(index)
        numbers = [number_in(cell) or 0 for cell in self.cells(index) if cell.casefold() not in NOTHING]
        if detail.key == "rating":
            return bool(numbers) and all(LOWEST_LIKELY_RATING <= number < 10_000 for number in numbers)
        distinct = len(set(numbers)) == len(numbers) > 0
        return detail.key == "seed" and distinct and set(numbers) <= set(range(1, len(self.rows) + 1))
