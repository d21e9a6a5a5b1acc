"""What single and double elimination share: a draw, and players flowing through it.

A bracket is worked out afresh from the draw and the recorded results. A result counts only while the
same two players still arrive at its node, so a correction voids exactly what depended on it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from functools import lru_cache
from typing import Final, NamedTuple

from .base import Format, Player, Standing, rounds_to_one, share_places


class Side(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    FINAL = "final"


class Node(NamedTuple):
    side: Side
    round: int
    slot: int


class Unknown(Enum):
    """A seat whose player an earlier match has yet to decide. ``None`` is a seat that nobody will take."""

    SEAT = "unknown"


UNKNOWN: Final = Unknown.SEAT
Seat = int | None | Unknown


Feed = tuple[Seat, Node | None, bool]
"""Who takes a seat, the node that they come from, and whether they come as its loser."""


class Recorded(NamedTuple):
    """A stored result or bye. No winner means that both forfeited."""

    first: int | None
    second: int | None
    winner: int | None


class State(StrEnum):
    WAITING = "waiting"
    READY = "ready"
    DECIDED = "decided"
    BYE = "bye"
    EMPTY = "empty"


class Meeting(NamedTuple):
    """A node as it stands. ``losers`` is None until it is settled, and includes players who have left."""

    state: State
    first: int | None
    second: int | None
    winner: Seat
    losers: tuple[int, ...] | None
    points: int
    feeds: tuple[Feed, Feed]

    @property
    def loser(self) -> Seat:
        """The one loser; nobody after a bye or a double forfeit."""
        if self.losers is None:
            return UNKNOWN
        return self.losers[0] if len(self.losers) == 1 else None


@dataclass
class Bracket:
    """Built by a format, one node at a time, in playing order."""

    players: Sequence[Player]
    results: Mapping[Node, Recorded]
    meetings: dict[Node, Meeting] = field(default_factory=dict)
    #: How far each player who is out got; higher is better.
    exits: dict[int, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.departed = {player.id for player in self.players if not player.active}

    def winner_of(self, node: Node) -> Feed:
        return self.meetings[node].winner, node, False

    def loser_of(self, node: Node) -> Feed:
        return self.meetings[node].loser, node, True

    def meet(self, node: Node, upper: Feed, lower: Feed, points: int) -> Meeting:
        """Settle a node. Whoever has left still arrives, to be placed, but takes no seat."""
        above, below = upper[0], lower[0]
        first = None if above is UNKNOWN or above in self.departed else above
        second = None if below is UNKNOWN or below in self.departed else below
        winner: Seat = UNKNOWN
        recorded = self.results.get(node)
        if above is UNKNOWN or below is UNKNOWN:
            state = State.WAITING
        elif recorded and recorded.first in (first, above) and recorded.second in (second, below):
            first, second, winner = recorded
            state = State.BYE if first is None or second is None else State.DECIDED
        elif first is not None and second is not None:
            state = State.READY
        else:
            winner = second if first is None else first
            state = State.EMPTY if winner is None else State.BYE
        losers = None
        if winner is not UNKNOWN:
            losers = tuple(seat for seat in (above, below) if isinstance(seat, int) and seat != winner)
        meeting = Meeting(state, first, second, winner, losers, points, (upper, lower))
        self.meetings[node] = meeting
        return meeting

    def knock_out(self, meeting: Meeting, stage: int) -> None:
        for loser in meeting.losers or ():
            self.exits[loser] = stage

    @property
    def finished(self) -> bool:
        return all(meeting.losers is not None for meeting in self.meetings.values())

    def standings(self) -> list[Standing]:
        wins: Counter[int | None] = Counter()
        losses: Counter[int] = Counter()
        for meeting in self.meetings.values():
            if meeting.state is State.DECIDED:
                wins[meeting.winner if isinstance(meeting.winner, int) else None] += 1
                losses.update(meeting.losers or ())

        def merit(entrant: int) -> tuple[int, ...]:
            if entrant in self.exits:
                return 0, self.exits[entrant]
            return 1, entrant not in self.departed

        by_record = sorted(self.players, key=lambda player: (-wins[player.id], losses[player.id]))
        return [
            Standing(p.id, place, wins[p.id], losses[p.id], p.active and p.id not in self.exits)
            for place, p in share_places(by_record, merit)
        ]


class Knockout(Format):
    def play(
        self,
        bracket: Bracket,
        draw: Sequence[int | None],
        points: tuple[int, ...],
        *,
        third_place: bool = False,
    ) -> None:
        """Fill the bracket from the draw: one entrant or None for each line, a power of two in all."""
        raise NotImplementedError

    def label(self, node: Node, lines: int) -> str:
        """What players call this node's round, in a draw of so many lines."""
        raise NotImplementedError


class Way(NamedTuple):
    """A seat that a match fills, and the node that fills the seat opposite."""

    node: Node
    seat: int
    for_loser: bool
    opposite: Node | None


@lru_cache(maxsize=16)
def ways_on(knockout: Knockout, lines: int, third_place: bool) -> dict[Node, list[Way]]:
    """Where each match sends its winner and its loser. That depends only on the size of the draw."""
    bracket = Bracket([], {})
    knockout.play(bracket, range(lines), knockout.parse_points("1"), third_place=third_place)
    ways: dict[Node, list[Way]] = {}
    for node, meeting in bracket.meetings.items():
        for seat, (_, source, for_loser) in enumerate(meeting.feeds):
            if source:
                ways.setdefault(source, []).append(Way(node, seat, for_loser, meeting.feeds[1 - seat][1]))
    return ways


def seed_lines(field_size: int) -> list[int | None]:
    """The seed (0 is best) on each line of the draw: top seeds are kept apart and get the byes."""
    seeds = [0]
    for _ in range(rounds_to_one(field_size)):
        last = 2 * len(seeds) - 1
        seeds = [line for seed in seeds for line in (seed, last - seed)]
    return [seed if seed < field_size else None for seed in seeds]


def byes_in(field_size: int) -> int:
    return (1 << rounds_to_one(field_size)) - field_size


def play_round(bracket: Bracket, side: Side, number: int, feeds: Sequence[Feed], points: int) -> list[Node]:
    """Neighbouring feeds meet."""
    nodes = [Node(side, number, slot) for slot in range(len(feeds) // 2)]
    for node in nodes:
        bracket.meet(node, feeds[2 * node.slot], feeds[2 * node.slot + 1], points)
    return nodes
