"""Replays a transcript's cells through the engine."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ..engine import Action, EngineError, Illegal, Kind, Malformed, Match, Phase, Rules, apply, get_variant
from ..engine.plays import can_move, check_dice
from .cells import VARIATIONS, Cell, GameText, MatError, Transcript, cut
from .condoned import read_condoned
from .moves import find_play, is_blank

_CUBE = re.compile(
    r"(?P<double>(re)?doubles(\s*=>\s*\d+)?)|(?P<take>takes|accepts)|(?P<drop>drops|passes|rejects)"
)
_RESULT = re.compile(r"(?P<verb>wins|los[se]+s|resigns)\s*(?P<points>\d{1,9})?(?P<rest>[a-z\s.]*)")


class GameRecord(NamedTuple):
    winner: int
    """0 is the left column."""
    points: int
    """No more than the winner still needed."""


@dataclass(frozen=True)
class MatchRecord:
    names: tuple[str, str]
    actions: tuple[Action, ...]
    match: Match
    """As the transcript leaves it, which may be unfinished."""

    @property
    def rules(self) -> Rules:
        return self.match.rules

    @property
    def length(self) -> int:
        return self.rules.length

    @property
    def winner(self) -> int | None:
        return self.match.winner

    @property
    def games(self) -> list[GameRecord]:
        needed, games = [self.length, self.length], []
        for winner, points, *_ in self.match.games:
            games.append(GameRecord(winner, min(points, needed[winner]) if self.length else points))
            needed[winner] -= points
        return games


def read_mat(data: bytes) -> MatchRecord:
    transcript = cut(data)
    replay = _Replay(_rules_of(transcript))
    first = transcript.games[0]
    if first.score and any(first.score):
        raise first.error(first.line + 1, "the transcript begins in mid-match; it must begin at 0-0.")
    for game, following in zip(transcript.games, [*transcript.games[1:], None], strict=True):
        replay.play_game(game, following)
    if not replay.actions:
        raise MatError("This transcript holds no moves.")
    names = [re.sub(r",[\d./]+$|[\x00-\x1f]", "", name)[:80] for name in first.names or ("", "")]
    return MatchRecord((names[0] or "Player 1", names[1] or "Player 2"), tuple(replay.actions), replay.match)


def _rules_of(transcript: Transcript) -> Rules:
    keys = {name.lower(): key for key, name in VARIATIONS.items()}
    variation = transcript.tags.get("variation") or "Backgammon"
    if variation.lower() not in keys:
        raise MatError(f"Cannot read the variation {variation!r}; only {', '.join(VARIATIONS.values())}.")
    crawford = transcript.tags.get("crawford", "on").lower() != "off"
    try:
        return Rules(get_variant(keys[variation.lower()]), transcript.length, True, crawford, transcript=True)
    except EngineError as error:
        raise MatError(str(error)) from None


class _Replay:
    def __init__(self, rules: Rules) -> None:
        self.match = Match.new(rules)
        self.actions: list[Action] = []

    def do(self, action: Action) -> None:
        self.match = apply(self.match, action)
        self.actions.append(action)

    def play_game(self, game: GameText, following: GameText | None) -> None:
        results = [(cell, found) for cell in game.cells if (found := _RESULT.fullmatch(cell.text.lower()))]
        moves = [cell for cell in game.cells if not _RESULT.fullmatch(cell.text.lower())]
        for cell in moves:
            try:
                is_move = cell.text[0].isdigit() or _CUBE.fullmatch(cell.text.lower())
                if is_move and len(self.match.games) == game.number:
                    if re.fullmatch(r"\d\d:", cell.text):
                        continue  # Some sites note the loser's next roll.
                    raise Illegal("The game is already over.")
                self._move(cell, opens=cell is moves[0], last=cell is moves[-1], alone=len(moves) == 1)
            except EngineError as error:
                raise game.error(cell.line, f"{cell.text[:60]!r}: {error}") from None
        if len(self.match.games) < game.number and (results or following):
            try:
                self._resign(results, following)
            except EngineError as error:
                raise game.error(game.cells[-1].line if game.cells else game.line, str(error)) from None

    def _move(self, cell: Cell, *, opens: bool, last: bool, alone: bool) -> None:
        if cell.text[0].isdigit():
            # The first mover's cell stands alone on its line only when it is on the right.
            seat = 1 if opens and not cell.paired and not alone else cell.seat
            self._roll_and_play(cell._replace(seat=seat), last=last)
        elif cube := _CUBE.fullmatch(cell.text.lower()):
            self.do(Action(Kind(str(cube.lastgroup)), self._seat_of(cell)))
        elif cell.text.lower().startswith(("beaver", "raccoon")):
            raise Illegal("Beavers and raccoons are not played here.")
        else:
            raise Malformed("Cannot read this.")

    def _seat_of(self, cell: Cell) -> int:
        match = self.match
        shut_out = match.phase is Phase.ROLL and not can_move(match.board, range(1, 7))
        if shut_out and cell.seat != match.turn:
            # Nobody throws against a closed board, and any roll would do.
            self.do(Action(Kind.ROLL, match.turn, (2, 1)))
            self.do(Action(Kind.PLAY, match.turn))
        return cell.seat if cell.paired or self.match.actor is None else self.match.actor

    def _roll_and_play(self, cell: Cell, *, last: bool) -> None:
        dice, text = (int(cell.text[0]), int(cell.text[1])), cell.text[3:].strip()
        check_dice(dice)
        seat = self._seat_of(cell)
        if self.match.phase is not Phase.OPENING:
            self.do(Action(Kind.ROLL, seat, dice))
        elif dice[0] == dice[1]:
            raise Illegal("No game opens with a double.")
        else:
            self.do(Action(Kind.ROLL, None, (min(dice), max(dice)) if seat else (max(dice), min(dice))))
        if text.lower().startswith("illegal"):
            self.do(Action(Kind.PLACE, seat, board=read_condoned(self.match, text)))
        elif not is_blank(text):
            self.do(Action.play(seat, find_play(self.match, text).steps))
        elif not self.match.legal_plays():
            self.do(Action(Kind.PLAY, seat))
        elif not last:  # Otherwise they resigned on seeing the roll.
            raise Illegal("No move is given, but the roll can be played.")

    def _resign(self, results: list[tuple[Cell, re.Match[str]]], following: GameText | None) -> None:
        """End a game that the board did not. The next score line is surer than a site's "Wins"."""
        match = self.match
        next_score = following.score if following and following.score else match.score
        gains = [after - before for before, after in zip(match.score, next_score, strict=True)]
        takes_match = False
        if min(gains) == 0 < max(gains):
            winner, points = gains.index(max(gains)), max(gains)
        elif results:
            cell, found = max(results, key=lambda result: result[1]["verb"] == "wins")
            winner = cell.seat if found["verb"] == "wins" else 1 - cell.seat
            points, takes_match = int(found["points"] or 1), "match" in found["rest"] and not following
        else:
            raise Illegal("The game stops without a result.")
        if match.phase is Phase.OPENING and not takes_match:
            raise Illegal("The game has a result but no moves.")
        if match.phase is not Phase.OPENING:
            self.do(Action(Kind.RESIGN, 1 - winner, level=max(1, min(3, -(-points // match.cube)))))
            self.do(Action(Kind.ACCEPT, winner))
        if takes_match and self.match.winner is None:
            self.do(Action(Kind.FORFEIT, 1 - winner))
