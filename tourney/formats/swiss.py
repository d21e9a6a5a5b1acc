from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from .base import Format, Player, Standing, count_of, rounds_to_one, share_places
from .swiss_pairing import Contender, RoundDraw, pair_round


class Result(NamedTuple):
    """A released pairing. Without ``second`` it is the bye, which can be lost only to a stand-in."""

    round: int
    first: int
    second: int | None
    winner: int | None
    decided: bool = True


@dataclass(slots=True)
class Card:
    """One player's tournament so far."""

    rounds: int = 0
    wins: int = 0
    losses: int = 0
    byes: int = 0
    played_down: bool = False
    met: Counter[int] = field(default_factory=Counter)
    beat: list[int] = field(default_factory=list)


class Scoreboard:
    def __init__(self, players: Sequence[Player], results: Iterable[Result]) -> None:
        self.players = players
        self.cards = {player.id: Card() for player in players}
        self.rounds = 0
        for result in sorted(results, key=lambda result: result.round):
            self._enter(result)

    def _enter(self, result: Result) -> None:
        self.rounds = result.round
        first = self.cards[result.first]
        seats: list[tuple[int, int | None]] = [(result.first, result.second)]
        if result.second is None:
            first.byes += 1
        else:
            seats.append((result.second, result.first))
            second = self.cards[result.second]
            first.met[result.second] += 1
            second.met[result.first] += 1
            if first.wins != second.wins:
                (first if first.wins > second.wins else second).played_down = True
        for entrant, opponent in seats:
            card = self.cards[entrant]
            card.rounds += 1
            if result.winner == entrant:
                card.wins += 1
                if opponent is not None:
                    card.beat.append(opponent)
            elif result.decided:
                card.losses += 1

    def undefeated(self) -> set[int]:
        """Still in the event, with no loss and no missed round."""
        return {
            player.id
            for player in self.players
            if player.active and (card := self.cards[player.id]).losses == 0 and card.rounds == self.rounds
        }

    def buchholz(self, entrant: int) -> int:
        return sum(self.cards[other].wins * times for other, times in self.cards[entrant].met.items())


class Swiss(Format):
    key = "swiss"
    name = "Swiss"
    summary = "Everybody plays every round, until only one player is undefeated."
    options = frozenset({"bux_per_win", "bye_filler"})
    #: Whether the last undefeated player wins, so that the undefeated must meet each other.
    last_undefeated_wins: ClassVar[bool] = True

    def is_over(self, board: Scoreboard, rounds: int | None) -> bool:
        """Asked between rounds."""
        return len(board.undefeated()) <= 1

    def standings(self, board: Scoreboard, *, tie_breaks: bool = False) -> list[Standing]:
        cards = board.cards
        undefeated = board.undefeated() if self.last_undefeated_wins else set()
        buchholz = {entrant: board.buchholz(entrant) for entrant in cards} if tie_breaks else {}
        level = {entrant: (cards[entrant].wins, score) for entrant, score in buchholz.items()}
        head_to_head = {e: sum(level[other] == level[e] for other in cards[e].beat) for e in level}

        def merit(entrant: int) -> tuple[int, ...]:
            # A withdrawn player can have as many wins as the last undefeated one, who still wins alone.
            alone = len(undefeated) == 1 and entrant in undefeated
            return cards[entrant].wins, alone, buchholz.get(entrant, 0), head_to_head.get(entrant, 0)

        return [
            Standing(
                player.id,
                place,
                cards[player.id].wins,
                cards[player.id].losses,
                player.id in undefeated if self.last_undefeated_wins else player.active,
                buchholz.get(player.id),
                head_to_head.get(player.id),
            )
            for place, player in share_places(board.players, merit)
        ]

    def contenders(self, board: Scoreboard, *, tie_breaks: bool = False) -> list[Contender]:
        active = {player.id for player in board.players if player.active}
        contenders = []
        for row in self.standings(board, tie_breaks=tie_breaks):
            if row.entrant in active:
                card = board.cards[row.entrant]
                undefeated = self.last_undefeated_wins and row.in_contention
                contenders.append(
                    Contender(row.entrant, card.wins, card.met, card.byes, card.played_down, undefeated)
                )
        return contenders

    def pair(self, board: Scoreboard, *, tie_breaks: bool = False) -> RoundDraw:
        return pair_round(self.contenders(board, tie_breaks=tie_breaks))

    def forecast(self, field: int, rounds: int | None) -> str:
        most = rounds_to_one(field)
        length = count_of(most, "round") if field == 1 << most else f"about {count_of(most, 'round')}"
        return f"{length}, {self.byes_forecast(field)}"

    def byes_forecast(self, field: int) -> str:
        return "one bye each round" if field % 2 else "no byes"
