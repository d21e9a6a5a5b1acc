"""One match's odds, from the two ratings and the score."""

import math

from bots.stakes import match_table

from ...formats.prizes import STARTING_RATING, chance_to_win
from ...formats.stages import StageRecord
from ...formats.values import Node
from .values import Game, InPlay, Situation


def chance_at_score(rating: float, against: float, points: int, match: InPlay, game: Game) -> float:
    """The score's odds between equals, times the odds that FIBS gives over the points still needed."""
    mine, theirs = (points - score for score in match.scores)
    if min(mine, theirs) <= 0:
        return float(mine < theirs)
    skill = chance_to_win(rating, against, math.ceil((mine + theirs) / 2))
    if mine == theirs:
        return skill
    level = (
        1 + float(match_table(points, game.doubling, game.gammons, not match.after_crawford)[mine, theirs])
    ) / 2
    return level * skill / (level * skill + (1 - level) * (1 - skill))


class Odds:
    """Of the matches of one stage."""

    def __init__(self, situation: Situation, stage: StageRecord) -> None:
        self._ratings, self._lengths = situation.ratings, stage.lengths
        self._called = {pairing.node: pairing.points for pairing in stage.state.pairings if pairing.is_called}
        self._in_play = {node: match for (key, node), match in situation.in_play.items() if key == stage.id}
        self._game = situation.games.get(stage.id, Game())

    def points(self, node: Node, usual: int) -> int:
        """The director may have changed a round's length."""
        return self._called.get(node) or (self._lengths.get(node[:2], usual) if self._lengths else usual)

    def of(self, node: Node, first: int, second: int, points: int) -> float:
        """The chance that `first` wins."""
        rating, against = (
            self._ratings.get(first, STARTING_RATING),
            self._ratings.get(second, STARTING_RATING),
        )
        if match := self._in_play.get(node):
            return chance_at_score(rating, against, points, match, self._game)
        return 0.5 if rating == against else chance_to_win(rating, against, points)
