"""Replays a transcript's cells through the engine."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from ..engine import Action, EngineError, Illegal, Kind, Malformed, Match, Phase, Rules, apply, get_variant
from ..engine.plays import can_move, check_dice
from .cells import AWARDED, VARIATIONS, Cell, GameText, MatError, Transcript, cut
from .condoned import read_condoned
from .moves import find_play, is_blank, is_half_made

_CUBE = re.compile(
    r"(?P<double>(re)?doubles(\s*([=-]+>\s*)?\d+)?)|(?P<take>takes|accepts)|(?P<drop>drops|passes|rejects)"
)
_RESULT = re.compile(
    r"(?P<verb>wins|los[se]+s|resigns|resigned|resign)\s*(?P<points>\d{1,9})?(?P<rest>[a-z\s.]*)"
)
_WHOLE_RESULT = re.compile(r"\s*(points?|game|match)(\s+and\s+the\s+match)?\.?")

_Result = tuple[Cell, re.Match[str]]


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
    overruled: bool = False
    """It was played out, and then given to the other player, or to nobody."""
    awarded_to: int | None = None

    @property
    def complete(self) -> bool:
        """Whether it runs to the end of the match or, in a money session, to the end of a game."""
        between_games = self.match.phase is Phase.OPENING
        return self.match.phase is Phase.OVER or (not self.length and between_games)

    @property
    def conceded(self) -> bool:
        """Whether a player gave the match up, so that the score does not show who won it."""
        return self.actions[-1].kind is Kind.FORFEIT

    @property
    def rules(self) -> Rules:
        return self.match.rules

    @property
    def length(self) -> int:
        return self.rules.length

    @property
    def winner(self) -> int | None:
        return self.awarded_to if self.overruled else self.match.winner

    @property
    def games(self) -> list[GameRecord]:
        needed, games = [self.length, self.length], []
        for winner, points, *_ in self.match.games:
            games.append(GameRecord(winner, min(points, needed[winner]) if self.length else points))
            needed[winner] -= points
        return games


def read_mat(data: bytes) -> MatchRecord:
    transcript = cut(data)
    replay = _Replay(_rules_of(transcript), transcript.tags)
    first = transcript.games[0]
    if first.score and first.score != replay.match.score:
        raise first.error(first.line + 1, "the transcript begins in mid-match; it must begin at 0-0.")
    for game, following in zip(transcript.games, [*transcript.games[1:], None], strict=True):
        replay.play_game(game, following)
        if following:
            _check_score_line(replay.match, game, following)
    if not replay.actions:
        raise MatError("This transcript holds no moves. It may be cut off.")
    left, right = (re.sub(r",[\d./]+$|[\x00-\x1f]", "", name)[:80] for name in first.names or ("", ""))
    match, awarded = replay.match, transcript.tags.get("awarded")
    seats = {text: seat for seat, text in AWARDED.items()}
    overruled = bool(replay.played_out and awarded in seats and seats[awarded] != match.winner)
    names = (left or "Player 1", right or "Player 2")
    return MatchRecord(names, tuple(replay.actions), match, overruled, seats.get(awarded or ""))


def _check_score_line(match: Match, game: GameText, following: GameText) -> None:
    """The score above a game must follow from the game before it."""
    if not following.score or (match.winner is not None and not following.cells):
        return
    if game.names and following.names == game.names[::-1] != game.names:
        raise following.error(following.line + 1, "the players have changed columns.")
    expected = list(match.score)
    if not match.rules.length and game.score and match.games:
        last, expected = match.games[-1], list(game.score)
        # Under the Jacoby rule, a gammon with an unturned cube scores one point.
        jacoby = last.points == last.level and following.score[last.winner] == game.score[last.winner] + 1
        expected[last.winner] += 1 if jacoby else last.points
    if list(following.score) != expected:
        raise following.error(
            following.line + 1,
            f"the score is given as {following.score[0]}-{following.score[1]}, but the play of "
            f"Game {game.number} leaves it at {expected[0]}-{expected[1]}. "
            "One of them is wrong, or a game is missing.",
        )


def _rules_of(transcript: Transcript) -> Rules:
    keys = {name.lower(): key for key, name in VARIATIONS.items()}
    variation = transcript.tags.get("variation") or "Backgammon"
    if variation.lower() not in keys:
        raise MatError(f"Cannot read the variation {variation!r}; only {', '.join(VARIATIONS.values())}.")
    crawford = transcript.tags.get("crawford", "on").lower() != "off"
    given = re.fullmatch(r"([0-9]{1,2})-([0-9]{1,2})", transcript.tags.get("head start", ""))
    head_start = (int(given[1]), int(given[2])) if given else (0, 0)
    try:
        variant = get_variant(keys[variation.lower()])
        return Rules(variant, transcript.length, True, crawford, transcript=True, head_start=head_start)
    except EngineError as error:
        raise MatError(str(error)) from None


def _moves_of(game: GameText) -> list[Cell]:
    """A roll of "00:" stands for one that was never thrown."""
    moves = [cell for cell in game.cells if not _RESULT.fullmatch(cell.text.lower())]
    return moves[:-1] if moves and moves[-1].text == "00:" else moves


def _is_move(cell: Cell) -> bool:
    return cell.text[0].isdigit() or bool(_CUBE.fullmatch(cell.text.lower()))


class _Replay:
    def __init__(self, rules: Rules, tags: dict[str, str]) -> None:
        self.match, self.tags = Match.new(rules), tags
        self.actions: list[Action] = []

    @property
    def played_out(self) -> bool:
        """A single game is written as a session, which the engine never calls over."""
        return self.match.phase is Phase.OVER or (not self.match.rules.length and bool(self.match.games))

    def do(self, action: Action) -> None:
        self.match = apply(self.match, action)
        self.actions.append(action)

    def play_game(self, game: GameText, following: GameText | None) -> None:
        results = [(cell, found) for cell in game.cells if (found := _RESULT.fullmatch(cell.text.lower()))]
        moves = _moves_of(game)
        if results and not following and re.match(r"\d\d:", last_play := self.tags.get("last play", "")):
            moves.append(results[0][0]._replace(text=last_play, paired=True))
        for previous, cell in zip([None, *moves], moves, strict=False):
            last, played = cell is moves[-1], (self.match, len(self.actions))
            resigns = last and bool(results or following)
            try:
                if len(self.match.games) == game.number and _is_move(cell):
                    if re.fullmatch(r"\d\d:", cell.text):
                        continue  # Some sites note the loser's next roll.
                    raise Illegal("The game is already over.")
                self._move(cell, opens=not previous, last=last, resigns=resigns)
            except EngineError as error:
                if not (resigns and previous and previous.text == cell.text):
                    raise game.error(cell.line, f"{cell.text[:60]!r}: {error}") from None
                # Others fill the loser's last cell with a copy of the winner's.
                self.match, self.actions = played[0], self.actions[: played[1]]
        try:
            if len(self.match.games) == game.number:
                self._check_winner(results, is_last=not following)
            elif results or following:
                self._end_unfinished(game, results, following)
        except EngineError as error:
            raise game.error(game.cells[-1].line if game.cells else game.line, str(error)) from None

    def _move(self, cell: Cell, *, opens: bool, last: bool, resigns: bool) -> None:
        if cell.text[0].isdigit():
            # The first mover's cell stands alone on its line only when it is on the right.
            seat = 1 if opens and not cell.paired and not last else cell.seat
            self._roll_and_play(cell._replace(seat=seat), last=last, resigns=resigns)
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

    def _roll_and_play(self, cell: Cell, *, last: bool, resigns: bool) -> None:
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
            try:
                self.do(Action.play(seat, find_play(self.match, text).steps))
            except Illegal:
                if not (resigns and is_half_made(self.match, text)):
                    raise
        elif not self.match.legal_plays():
            self.do(Action(Kind.PLAY, seat))
        elif not last:  # Otherwise they resigned on seeing the roll.
            raise Illegal("No move is given, but the roll can be played.")

    def _check_winner(self, results: list[_Result], *, is_last: bool) -> None:
        """A lone cell's column is uncertain, so it is judged only where no score line follows."""
        for cell, found in results:
            is_judged = found["verb"] == "wins" and (cell.paired or is_last)
            if is_judged and cell.seat != self.match.games[-1].winner:
                raise Illegal("The play shows one player winning, and this line names the other.")

    def _end_unfinished(self, game: GameText, results: list[_Result], following: GameText | None) -> None:
        """End a game that the board did not. The next score line is surer than a site's "Wins"."""
        match = self.match
        next_score = following.score if following and following.score else game.score or match.score
        gains = [after - before for before, after in zip(game.score or match.score, next_score, strict=True)]
        takes_match = False
        if min(gains) == 0 < max(gains):
            winner, points = gains.index(max(gains)), max(gains)
        else:
            winner, points = _stated_result(game, results)
            takes_match = not following and any("match" in found["rest"] for _, found in results)
            if not following and self.tags.get("awarded") == AWARDED[winner]:
                self.do(Action(Kind.FORFEIT, 1 - winner))
                return
        if match.phase is Phase.OPENING and not takes_match:
            raise Illegal("The game has a result but no moves.")
        if match.phase is not Phase.OPENING:
            self.do(Action(Kind.RESIGN, 1 - winner, level=max(1, min(3, -(-points // match.cube)))))
            self.do(Action(Kind.ACCEPT, winner))
        if takes_match and self.match.winner is None:
            self.do(Action(Kind.FORFEIT, 1 - winner))


def _stated_result(game: GameText, results: list[_Result]) -> tuple[int, int]:
    """The winner and the points. "Resign" and "Resigned" stand in either column, so they name nobody."""
    naming = [result for result in results if result[1]["verb"] not in ("resign", "resigned")]
    if results and not naming:
        raise Illegal('Somebody resigns, and no line like "Wins 1 point" says who.')
    if not naming:
        raise Illegal("The game stops without a result.")
    cell, found = max(naming, key=lambda result: result[1]["verb"] == "wins")
    is_whole = found["verb"] == "resigns" or _WHOLE_RESULT.fullmatch(found["rest"])
    if cell.line == game.open_line and not is_whole:
        raise Illegal("The result is cut off.")
    return cell.seat if found["verb"] == "wins" else 1 - cell.seat, int(found["points"] or 1)
