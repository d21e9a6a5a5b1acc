"""A casual player: a few rules of thumb, applied loosely. It also plays turns that time out."""

import math
import random
from collections.abc import Sequence

from bots.bot import Bot
from games.engine import BAR, Aim, Board, Match, Play, Result, State, Step
from games.engine.board import HOME, Side, pips

# Scores are in pips.
LOOSENESS = 2.0
CUBE_LOOSENESS = 0.04
DOUBLING_POINT = 0.70
TAKE_POINT = 0.25
POINT_WORTH = {1: 1, 2: 2, 3: 4, 4: 7, 5: 8, 6: 8, 7: 6, 8: 4, 9: 3, 18: 3, 20: 5, 21: 4}
OTHER_POINT_WORTH = 2
SHAPE_WORTH = 6


class Easy(Bot):
    def pick(self, plays: Sequence[Play], state: State, match: Match | None) -> Play:
        hitting_loses = self._hitting_loses(state)
        whim = _whim(plays[0].board)
        return max(plays, key=lambda play: self._score(play.board, hitting_loses) + whim.gauss(0, LOOSENESS))

    def doubles(self, match: Match) -> bool:
        nothing_to_lose = _wins_match(match, 1 - match.turn, match.cube)
        return nothing_to_lose or _winning_guess(match.board) >= DOUBLING_POINT

    def takes(self, match: Match) -> bool:
        nothing_to_lose = _wins_match(match, match.turn, match.cube)
        return nothing_to_lose or 1 - _winning_guess(match.board) >= TAKE_POINT

    def accepts(self, match: Match, level: int) -> bool:
        seat = match.actor or 0
        mine, theirs = match.board_for(seat)
        no_gammon = not self.variant.gammons or sum(theirs) < self.variant.checker_count
        if no_gammon or level == 3 or _wins_match(match, seat, level * match.cube):
            return True
        # Play on when the bigger prize is nearer for us than escape is for them.
        steps_to_finish = _crossings(mine, HOME) + sum(mine)
        return steps_to_finish > _crossings(theirs, HOME if level == 1 else 3 * HOME) + (level == 1)

    def _hitting_loses(self, state: State) -> bool:
        verdict = self.variant.judge(Play(self.variant.start, (Step(8, 7, 1, hit=True),)), state)
        return verdict is not None and verdict.result is Result.LOSS

    def _score(self, board: Board, hitting_loses: bool) -> float:
        if self.variant.aim is Aim.LINGER:
            return _lingering(board, hitting_loses)
        score = _homecoming(board.mine)
        if _in_contact(board):
            # Where a hit loses, a blot in the opponent's way is a trap and not a risk.
            score = score / 4 + pips(board.theirs) + _points_held(board.mine)
            score += _exposure(board) * (0.3 if hitting_loses else -1)
        if self.variant.aim is Aim.SHAPE and (progress := self.variant.progress(board)):
            score += SHAPE_WORTH * progress.made
        return score


def _whim(board: Board) -> random.Random:
    """Chance that depends only on the position, so that a duel can be repeated."""
    return random.Random(bytes(board.mine + board.theirs))


def _wins_match(match: Match, seat: int, points: int) -> bool:
    return 0 < match.rules.length <= match.score[seat] + points


def _rearmost(checkers: Side) -> int:
    return len(bytes(checkers).rstrip(b"\0")) - 1


def _in_contact(board: Board) -> bool:
    return _rearmost(board.mine) + _rearmost(board.theirs) > BAR


def _crossings(checkers: Side, goal: int) -> int:
    """How many quarters of the board must be crossed to bring every checker to point `goal` or below."""
    return sum(checkers[point] * math.ceil((point - goal) / HOME) for point in range(goal + 1, BAR + 1))


def _homecoming(checkers: Side) -> float:
    pips_outside = sum(checkers[point] * (point - HOME) for point in range(HOME + 1, BAR + 1))
    return -(10 * sum(checkers) + 2 * _crossings(checkers, HOME) + pips_outside)


def _points_held(checkers: Side) -> float:
    """Made points count for, and checkers buried on the lowest two against."""
    made = sum(POINT_WORTH.get(point, OTHER_POINT_WORTH) for point in range(1, BAR) if checkers[point] > 1)
    return made - 1.5 * (checkers[1] + checkers[2])


def _shots(board: Board, point: int) -> float:
    """Roughly the chance that a blot here is hit."""
    behind = BAR - point
    if any(board.theirs[behind + 1 : behind + 7]):
        return 0.35
    return 0.12 if any(board.theirs[behind + 7 : behind + 13]) else 0


def _exposure(board: Board) -> float:
    """The pips and time that the blots stand to lose."""
    return sum(_shots(board, point) * (BAR + 4 - point) for point in range(1, BAR) if board.mine[point] == 1)


def _lingering(board: Board, hitting_loses: bool) -> float:
    if hitting_loses:
        # Safe moves are all that counts: hold the last checker back and bring none home early.
        return 3 * _rearmost(board.mine) + 2 * sum(board.mine[HOME + 1 :]) + 0.3 * _exposure(board)
    return pips(board.mine) - pips(board.theirs) + _exposure(board)


def _winning_guess(board: Board) -> float:
    """For the player about to roll: by the race and, while there is contact, by points held and the bar."""
    mine, theirs = board.pips
    lead = theirs - mine + 4.0
    spread = 0.55 * math.sqrt(mine + theirs)
    if _in_contact(board):
        lead += _points_held(board.mine) - _points_held(board.theirs)
        lead += 4 * (board.theirs[BAR] - board.mine[BAR])
        spread += 25
    return 1 / (1 + math.exp(-lead / spread)) + _whim(board).gauss(0, CUBE_LOOSENESS)
