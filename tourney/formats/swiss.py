from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import ClassVar, NamedTuple

from .base import Format, count_of, ranges_by_wins, rounds_to_one, share_places
from .swiss_pairing import Contender, RoundDraw, pair_round
from .values import (
    STAND_IN,
    Ending,
    Meeting,
    Node,
    PlaceRange,
    Plan,
    Player,
    Referee,
    Settings,
    Side,
    StageState,
    Standing,
    State,
    Status,
    StoredPairing,
    Vicinity,
)


class ReleasedPairing(NamedTuple):
    """A released pairing. Without ``second`` it is the bye, which can be lost only to a stand-in."""

    round: int
    first: int
    second: int | None
    winner: int | None
    decided: bool = True
    forfeit: bool = False


@dataclass(slots=True)
class Card:
    """One player's tournament so far."""

    rounds: int = 0
    wins: int = 0
    losses: int = 0
    #: Byes had, and wins without play.
    byes: int = 0
    played_down: bool = False
    met: Counter[int] = field(default_factory=Counter)
    beat: list[int] = field(default_factory=list)
    #: The opponent in each match that has a result.
    played: list[int] = field(default_factory=list)
    first_round: int = 0
    last_round: int = 0
    lost_in: list[int] = field(default_factory=list)


class Scoreboard:
    def __init__(self, players: Sequence[Player], results: Iterable[ReleasedPairing]) -> None:
        self.players = players
        self.cards = {player.id: Card() for player in players}
        self.rounds = 0
        for result in sorted(results, key=lambda result: result.round):
            self.enter(result)

    def enter(self, result: ReleasedPairing) -> None:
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
            card.first_round, card.last_round = card.first_round or result.round, result.round
            if result.decided and opponent is not None:
                card.played.append(opponent)
            if result.winner == entrant:
                card.wins += 1
                if opponent is not None:
                    card.beat.append(opponent)
                    card.byes += result.forfeit
            elif result.decided:
                card.losses += 1
                card.lost_in.append(result.round)

    def undefeated(self) -> set[int]:
        """Still in the event, with no loss and no missed round."""
        return {
            player.id
            for player in self.players
            if player.active and (card := self.cards[player.id]).losses == 0 and card.rounds == self.rounds
        }

    def buchholz(self, entrant: int) -> int:
        return sum(self.cards[other].wins for other in self.cards[entrant].played)


class Swiss(Format):
    key = "swiss"
    name = "Swiss"
    summary = "Everybody plays every round, until only one player is undefeated."
    options = frozenset({"bux_per_win", "bye_filler"})
    #: Whether the last undefeated player wins, so that the undefeated must meet each other.
    last_undefeated_wins: ClassVar[bool] = True
    pairs_afresh = starts_together = withdraws_no_shows = True

    def plan(self, state: StageState) -> Plan:
        """Released rounds are stored facts. A proposal holds for as long as it seats the right players."""
        active = {player.id for player in state.players if player.active}
        released = [pairing for pairing in state.pairings if pairing.node.round <= state.released]
        meetings = {pairing.node: _meeting(pairing, active, state.settings) for pairing in released}
        board = Scoreboard(state.players, (_result(pairing, meetings[pairing.node]) for pairing in released))
        between_rounds = all(meeting.state is not State.READY for meeting in meetings.values())
        finished = state.ended or (between_rounds and self.has_ended(board, state))
        proposal = state.released + 1 if between_rounds and not finished else None
        still_in = self.still_in(board, state)
        if proposal:
            meetings |= self._proposal(board, state, still_in)
        return Plan(meetings, finished, lambda: self.ranking(board, state), still_in, proposal)

    def _proposal(self, board: Scoreboard, state: StageState, still_in: set[int]) -> dict[Node, Meeting]:
        number = state.released + 1
        seats = {
            pairing.node.slot: pairing.seats for pairing in state.pairings if pairing.node.round == number
        }
        if {seat for pair in seats.values() for seat in pair} - {None, STAND_IN} != still_in:
            contenders = self.contenders(board, tie_breaks=state.settings.tie_breaks)
            draw = pair_round([contender for contender in contenders if contender.id in still_in])
            seats = dict(enumerate([*draw.pairs, *([] if draw.bye is None else [(draw.bye, None)])]))
        return {
            Node(Side.NONE, number, slot): Meeting(
                State.WAITING,
                first,
                second,
                points=state.settings.points[0],
                rematch=first is not None and second in board.cards[first].met,
            )
            for slot, (first, second) in seats.items()
        }

    def play_on(self, state: StageState, referee: Referee, plan: Plan | None = None) -> Ending:
        """Rounds that are not yet paired are paired greedily: the exact matching is far too slow for this."""
        plan, points = plan or self.plan(state), state.settings.points[0]
        filler = STAND_IN if state.settings.bye_filler else None

        def play(node: Node, first: int, second: int | None) -> ReleasedPairing:
            opponent = filler if second is None else second
            winner = first if opponent is None else referee.winner(node, first, opponent, points)
            return ReleasedPairing(node.round, first, None if second == STAND_IN else second, winner)

        stored = {pairing.node: pairing for pairing in state.pairings}
        results = [
            play(node, meeting.first, meeting.second)
            if meeting.state in (State.READY, State.WAITING) and meeting.first is not None
            else _result(stored[node], meeting)
            for node, meeting in plan.meetings.items()
        ]
        board = Scoreboard(state.players, results)
        while not self.has_ended(board, state):
            number = board.rounds + 1
            for slot, (first, second) in enumerate(_greedy_pairs(board, self.still_in(board, state))):
                board.enter(play(Node(Side.NONE, number, slot), first, second))
        ended = Plan({}, True, lambda: self.ranking(board, state), self.still_in(board, state))
        return Ending(ended, state.pairings)

    def place_ranges(self, state: StageState, plan: Plan) -> Mapping[int, PlaceRange]:
        active = {player.id for player in state.players if player.active}
        at_tables = {seat for m in plan.meetings.values() if m.state is State.READY for seat in m[1:3]}
        rounds = self.most_rounds_to_come(state, plan)
        wins = {row.entrant: row.wins for row in plan.standings if row.entrant in active}
        return ranges_by_wins(wins, {entrant: rounds + (entrant in at_tables) for entrant in wins})

    def most_rounds_to_come(self, state: StageState, plan: Plan) -> int:
        """After those that are released. The undefeated meet each other, so each round halves them."""
        return rounds_to_one(sum(row.in_contention for row in plan.standings))

    def still_in(self, board: Scoreboard, state: StageState) -> set[int]:
        return {player.id for player in board.players if player.active}

    def has_ended(self, board: Scoreboard, state: StageState) -> bool:
        return self.is_over(board, state.settings.rounds)

    def ranking(self, board: Scoreboard, state: StageState) -> list[Standing]:
        return self.standings(board, tie_breaks=state.settings.tie_breaks)

    def vicinity(self, state: StageState, result: StoredPairing) -> Vicinity:
        return Vicinity()

    def plan_near(self, state: StageState, result: StoredPairing) -> Mapping[Node, Meeting]:
        return {}

    def why_not_replay(self, node: Node, released: int) -> str:
        if self.pairs_whole_round(node) and node.round < released:
            return "A later round has been released. Take it back first, or correct this result."
        return ""

    def rounds_ahead(self, state: StageState) -> list[Node]:
        last = state.settings.rounds or max(
            state.released + 2, self.round_count(state.lines, state.settings)[1]
        )
        return [Node(Side.NONE, number, 0) for number in range(state.released + 1, last + 1)]

    def round_count(self, field: int, settings: Settings) -> tuple[int, int]:
        return max(1, field.bit_length() - 1), rounds_to_one(field)

    def match_count(self, field: int, settings: Settings) -> tuple[int, int]:
        fewest, most = self.round_count(field, settings)
        a_round = (field + settings.bye_filler) // 2
        return fewest * a_round, most * a_round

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


def _greedy_pairs(board: Scoreboard, playing: set[int]) -> Iterator[tuple[int, int | None]]:
    """Each score group's top half against its bottom half, avoiding rematches. One left over drops."""
    cards = board.cards
    order = sorted(
        (p.id for p in board.players if p.id in playing), key=lambda e: (-cards[e].wins, cards[e].losses)
    )
    if len(order) % 2:
        bye = min(reversed(order), key=lambda entrant: (not cards[entrant].losses, cards[entrant].byes))
        order.remove(bye)
        yield bye, None
    groups = [list(members) for _, members in groupby(order, key=lambda entrant: cards[entrant].wins)]
    dropped: list[int] = []
    for members in groups:
        group = dropped + members
        seekers, dropped = group[: len(group) // 2], group[len(group) // 2 :]
        for seeker in seekers:
            met = cards[seeker].met
            yield seeker, dropped.pop(next((at for at, other in enumerate(dropped) if other not in met), 0))


def _meeting(pairing: StoredPairing, active: set[int], settings: Settings) -> Meeting:
    first, second = pairing.seats
    if second is None and pairing.status is Status.WAITING and settings.bye_filler:
        second = STAND_IN
    if pairing.status is Status.FINISHED:
        state, winner = State.DECIDED, pairing.winner
    elif second is None:
        state, winner = State.BYE, first
    elif len(present := [seat for seat in (first, second) if seat in active or seat == STAND_IN]) < 2:
        state, winner = State.FORFEITED, next(iter(present), None)
    else:
        state, winner = State.READY, None
    return Meeting(state, first, second, winner, points=settings.points[0], rematch=pairing.rematch)


def _result(pairing: StoredPairing, meeting: Meeting) -> ReleasedPairing:
    """To the scoreboard, a match against the computer that fills the bye is the bye."""
    assert meeting.first is not None
    return ReleasedPairing(
        pairing.node.round,
        meeting.first,
        None if meeting.second == STAND_IN else meeting.second,
        meeting.winner if isinstance(meeting.winner, int) else None,
        meeting.state is not State.READY,
        meeting.state is State.FORFEITED or pairing.outcome == "forfeit",
    )
