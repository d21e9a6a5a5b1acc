"""What every computer player does alike: find the decision that a match is waiting for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from games.engine import Action, Board, Dice, Illegal, Kind, Match, Play, Result, State, Variant


class Bot(ABC):
    """Remembers nothing between calls, so one instance serves any number of threads and matches."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant

    def choose_play(
        self, board: Board, dice: Dice, state: State = None, match: Match | None = None
    ) -> Play | None:
        """One of the legal plays, or None if the turn passes. With no match, for one cubeless game.

        `state` is the one in force for this play, so after the roll.
        """
        if state is None:
            state = match.state if match else self.variant.initial_state
        plays = self.variant.legal_plays(board, dice, state)
        if match and match.stopped:
            plays = judged_at_stop(self.variant, plays)
        plays = sane(plays)
        if len(plays) > 1:
            return self.pick(plays, state, match)
        return plays[0] if plays else None

    def act(self, match: Match) -> Action:
        """The decision of whoever is to act. A roll comes without dice: those are the server's."""
        choices, seat = match.choices, match.actor
        if not choices:
            raise Illegal("The match is over.")
        if match.offer:
            return Action(Kind.ACCEPT if self.accepts(match, match.offer.level) else Kind.REJECT, seat)
        if match.dice:
            play = self.choose_play(match.board, match.dice, match.state, match)
            return Action.play(match.turn, play.steps if play else ())
        if len(choices) == 1:
            return Action(choices[0], seat)
        if Kind.DOUBLE in choices:
            return Action(Kind.DOUBLE if self.doubles(match) else Kind.ROLL, seat)
        return Action(Kind.TAKE if self.takes(match) else Kind.DROP, seat)

    @abstractmethod
    def pick(self, plays: Sequence[Play], state: State, match: Match | None) -> Play:
        """Choose among two or more plays."""

    @abstractmethod
    def doubles(self, match: Match) -> bool: ...

    @abstractmethod
    def takes(self, match: Match) -> bool: ...

    @abstractmethod
    def accepts(self, match: Match, level: int) -> bool:
        """Whether to accept a resignation of a single game (1), a gammon (2) or a backgammon (3)."""


def judged_at_stop(variant: Variant, plays: Sequence[Play]) -> list[Play]:
    """The plays of a turn that is finished after STOP, each with the verdict that it would bring."""
    return [play._replace(verdict=play.verdict or variant.judge_stop(play.board)) for play in plays]


def sane(plays: list[Play]) -> list[Play]:
    """The winning plays if there are any; otherwise those that do not lose, if there are any."""
    if not any(play.verdict for play in plays):
        return plays
    wins = [play for play in plays if play.result is Result.WIN]
    return wins or [play for play in plays if not play.verdict] or plays
