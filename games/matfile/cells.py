"""A transcript's text, cut into games and cells. Nothing here knows the rules."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ..decoding import decode, guess_encoding

MAX_BYTES = 512 * 1024
MAX_LINE = 500

RIGHT_COLUMN = 16
"""A lone cell that starts this far in is the right-hand player's. Sites put that column at 30 to 45."""

VARIATIONS = {"standard": "Backgammon", "nackgammon": "NackGammon", "hypergammon": "HyperGammon (3)"}

AWARDED = {0: "Player 1", 1: "Player 2", None: "Nobody"}
"""Our own `Awarded` tag: who has the match, where the play does not say so."""

_TAG = re.compile(r';\s*\[([^"]+)"(.*)"\]')
_LENGTH = re.compile(r"(\d{1,9})\s+points?\s+match", re.I)
_GAME = re.compile(r"game\s+(\d{1,9})", re.I)
_SCORES = re.compile(r"(.*?):\s*(\d{1,9})\s+(.*):\s*(\d{1,9})")
_NUMBER = re.compile(r"\s*\d+\)")
_FURTHER_ROW = re.compile(r"(?<=\S)\s+(?=\s\d+\))")
# A roll is found by its colon, since a long left cell can run straight into it.
_CELL_START = re.compile(
    r"\d\d:|(re)?doubles|beavers?|raccoons?|takes|accepts|drops|passes|rejects|wins|los[se]+s|resign",
    re.I,
)


class MatError(ValueError):
    """The file is no transcript, or a line of it is unreadable or illegal."""


class Cell(NamedTuple):
    line: int
    seat: int
    text: str
    paired: bool
    """It shares its line with another cell, so its column is certain."""


@dataclass
class GameText:
    number: int
    line: int
    names: tuple[str, str] | None = None
    score: tuple[int, int] | None = None
    cells: list[Cell] = field(default_factory=list)
    open_line: int | None = None
    """The file's last line, if it has no line end."""

    def error(self, line: int, cause: str) -> MatError:
        if line == self.open_line:
            cause = "the file is cut off in the middle of this line."
        return MatError(f"Game {self.number}, line {line}: {cause}")


class Transcript(NamedTuple):
    length: int
    tags: dict[str, str]
    games: list[GameText]


def cut(data: bytes) -> Transcript:
    if len(data) > MAX_BYTES:
        raise MatError(f"A transcript is at most {MAX_BYTES // 1024} KB.")
    text = decode(data, guess_encoding(data), errors="replace")  # The moves are ASCII whatever it is.
    length: int | None = None
    tags: dict[str, str] = {}
    games: list[GameText] = []
    lines = re.split(r"\r*\n|\r", text)
    last_label = 0
    for number, raw in enumerate(lines, 1):
        line = raw.strip()
        if line.startswith((";", "#")) or not line:
            if tag := _TAG.match(line[:MAX_LINE]):
                tags[tag[1].strip().lower()] = tag[2]
        elif label := _GAME.fullmatch(line):
            if games and int(label[1]) > last_label + 1:
                raise MatError(f"Game {last_label + 1} is missing: line {number} begins game {label[1]}.")
            last_label = int(label[1])
            games.append(GameText(len(games) + 1, number, open_line=len(lines)))
        elif games:
            _read_line(games[-1], number, raw.rstrip())
        elif found := _LENGTH.search(line[:MAX_LINE]):
            length = int(found[1])
    if length is None:
        raise MatError('This is not a .mat transcript: it has no line like "7 point match".')
    if not games:
        raise MatError('This is not a .mat transcript, or it is cut off: it has no line like "Game 1".')
    return Transcript(length, tags, games)


def _read_line(game: GameText, number: int, line: str) -> None:
    if len(line) > MAX_LINE:
        raise game.error(number, f"a line is at most {MAX_LINE} characters.")
    if not (game.names or game.cells or _NUMBER.match(line)) and (scores := _SCORES.fullmatch(line)):
        game.names, game.score = (scores[1].strip(), scores[3].strip()), (int(scores[2]), int(scores[4]))
        return
    for row in _FURTHER_ROW.split(line):  # Some sites leave out the line end before a result.
        _read_row(game, number, row)


def _read_row(game: GameText, number: int, line: str) -> None:
    body = numbered.end() if (numbered := _NUMBER.match(line)) else 0
    outside_brackets = re.sub(r"\([^()]*\)", lambda found: " " * len(found[0]), line)
    starts = [found.start() for found in _CELL_START.finditer(outside_brackets, body)]
    stray = line[body : starts[0] if starts else None].strip()
    if stray.strip("?") or len(starts) > 2:
        raise game.error(number, f"cannot read {line.strip()[:60]!r}.")
    for index, (start, end) in enumerate(zip(starts, [*starts[1:], None], strict=False)):
        on_the_right = len(line[:start].expandtabs()) >= RIGHT_COLUMN
        seat = index if len(starts) == 2 else int(on_the_right)
        text = line[start:end].rstrip("? \t")  # Question marks stand for a move that was never made.
        game.cells.append(Cell(number, seat, text, len(starts) == 2))
