"""Club ratings and rungs, as they follow from results in order. No Django."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..formats.prizes import STARTING_RATING, rating_move


class MatchResult(NamedTuple):
    winner: int
    loser: int
    length: int
    #: A game of chance alone moves rungs, and no rating.
    rated: bool = True


class Before(NamedTuple):
    """What it takes to undo a result exactly."""

    winner_rating: float
    loser_rating: float
    winner_rung: int | None


@dataclass
class Rankings:
    #: A rating and its experience, for each member who has any.
    ratings: dict[int, tuple[float, int]] = field(default_factory=dict)
    #: Members from the top rung down.
    rungs: list[int] = field(default_factory=list)

    def of(self, member: int) -> tuple[float, int]:
        return self.ratings.get(member, (STARTING_RATING, 0))

    def rung(self, member: int) -> int | None:
        return self.rungs.index(member) + 1 if member in self.rungs else None

    def apply(self, result: MatchResult) -> Before:
        winner, loser, length, rated = result
        before = Before(self.of(winner)[0], self.of(loser)[0], self.rung(winner))
        for member, sign in ((winner, 1), (loser, -1)) if rated else ():
            rating, experience = self.of(member)
            move = rating_move(
                winner=before.winner_rating, loser=before.loser_rating, length=length, experience=experience
            )
            self.ratings[member] = rating + sign * move, experience + length
        if before.winner_rung is None:
            self.rungs.append(winner)
        own, beaten = before.winner_rung or len(self.rungs), self.rung(loser)
        if beaten and beaten < own:
            self.rungs.insert((own + beaten) // 2 - 1, self.rungs.pop(own - 1))
        return before

    def undo(self, result: MatchResult, before: Before) -> None:
        """Of the last result that was applied."""
        winner, loser, length, rated = result
        for member, rating in ((winner, before.winner_rating), (loser, before.loser_rating)) if rated else ():
            if experience := self.ratings.pop(member)[1] - length:
                self.ratings[member] = rating, experience
        self.rungs.remove(winner)
        if before.winner_rung:
            self.rungs.insert(before.winner_rung - 1, winner)
