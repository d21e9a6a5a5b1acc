"""What people put around the names in a list that they type: titles, bullets, numbers and addresses."""

import re
from collections.abc import Mapping

from .tables import Row, Table

_MARK = re.compile(
    r"(?:[-*+>–—](?=\s|$)|[-–—](?=[^\W\d])|[•◦▪▫●○■□‣⁃·・☐☑✓✔✅\uf0b7]\ufe0f?"
    r"|[(#]?\d{1,4}(?:[.):]|\.\)|\s[-–])(?=\s|$|[^\W\d])|#\d{1,4}\b)\s*"
)
_BARE_NUMBER = re.compile(r"(\d{1,4})\s+(?=\D)")
_RULE = re.compile(r"[-=_:+*─–—\s]+")
_TITLE_WORD = re.compile(
    r"\b(players|entrants|entries|participants|members|list|roster|sign-?ups|"
    r"tournament|championship|backgammon|club|night|league|cup|open|"
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|\d+[/.-]\d+[/.-]\d+)\b",
    re.I,
)
_ADDRESS = re.compile(r"[<(\[]?(?:mailto:)?(?<![^\s<(\[:])([^\s<>()\[\]@:]+@[^\s<>()\[\]@]+\.\w+)[>)\]]?")


def without_marks(rows: Mapping[int, Row]) -> dict[int, Row]:
    """Without bullets and numbering, and without the lines that head or underline a list."""
    bare = [found and int(found[1]) for found in (_BARE_NUMBER.match(row[0]) for row in rows.values())]
    counted = [number for number in bare if number]
    # "50 Cent" is a name, so a number with no dot is a mark only if the lines count up from 1.
    mark = _BARE_NUMBER if len(counted) > 1 and counted == [*range(1, len(counted) + 1)] else _MARK
    marked = {number: found for number, row in rows.items() if (found := mark.match(row[0]))}
    first_item = min(marked) if len(marked) > 1 else 0
    is_all_marked = all(
        number in marked or _is_heading(rows[number]) for number in rows if number > first_item
    )
    kept = {}
    for number, row in rows.items():
        if number in marked:
            row = [*filter(None, [row[0][marked[number].end() :]]), *row[1:]]
        elif _is_heading(row) or (is_all_marked and number < first_item and len(row) == 1):
            continue
        if any(row):
            kept[number] = row
    return kept


def _is_heading(row: Row) -> bool:
    line = " ".join(row).strip()
    return line.endswith(":") or line.startswith(("# ", "## "))


def is_rule(row: Row) -> bool:
    """A line drawn across a table, as under its headings, or a row of dashes."""
    return bool(_RULE.fullmatch("".join(row)))


def likely_title(table: Table, rows: Mapping[int, Row]) -> int:
    """The last of the top `rows` that look more like a title than a name, or 0. Nobody can be sure."""
    numbers = list(rows)
    if len(numbers) < 2:
        return 0
    worded = [bool(_TITLE_WORD.search(" ".join(rows[number]))) for number in numbers]
    if worded[0] and not any(worded[3:]) and not worded[-1]:
        return numbers[worded.index(False) - 1]
    stands_apart = not table[numbers[0]] and numbers[-1] - numbers[1] == len(numbers) - 2 > 0
    return numbers[0] if stands_apart and len(rows[numbers[0]]) == 1 else 0


def split_address(cell: str) -> tuple[str, str]:
    """The name and the e-mail address in "Ada Roy <ada@example.org>". Either may be empty."""
    found = _ADDRESS.search(cell) if "@" in cell else None
    if not found:
        return cell, ""
    return _ADDRESS.sub(" ", cell).strip(" \t,;:-–\"'"), found[1]
