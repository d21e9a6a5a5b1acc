"""What the elimination formats share: a draw, and players flowing through it.

A bracket is worked out afresh from the draw and the recorded results. A result counts only while the
same two players still arrive at its node, so a correction voids exactly what depended on it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from .base import Format, FormatError, Layout, rounds_to_one, share_places
from .separation import keep_groups_apart
from .values import (
    UNKNOWN,
    Draw,
    Ending,
    Feed,
    Meeting,
    Node,
    Origin,
    Plan,
    Player,
    Referee,
    Seat,
    Settings,
    Side,
    StageState,
    Standing,
    State,
    Status,
    StoredPairing,
    TakeBack,
    Vicinity,
)

#: Slots from here up hold the play-offs in which two who both forfeited meet for one seat.
PLAY_OFF_SLOTS = 10_000
PLAY_OFFS = "Play-offs after a double forfeit"


class Recorded(NamedTuple):
    """A stored result or bye. No winner means that both forfeited."""

    first: int | None
    second: int | None
    winner: int | None


def results_in(pairings: Iterable[StoredPairing]) -> dict[Node, Recorded]:
    decided = (Status.FINISHED, Status.BYE)
    return {f.node: Recorded(f.first, f.second, f.winner) for f in pairings if f.status in decided}


@dataclass
class Bracket:
    """Built by a format, one node at a time, in playing order."""

    players: Sequence[Player]
    results: Mapping[Node, Recorded]
    meetings: dict[Node, Meeting] = field(default_factory=dict)
    #: How far each player who is out got; higher is better.
    exits: dict[int, int] = field(default_factory=dict)
    #: Decides each match as it is reached, so that one pass plays the whole bracket.
    referee: Referee | None = None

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
            if self.referee:
                state, winner = State.DECIDED, self.referee.winner(node, first, second, points)
        else:
            winner = second if first is None else first
            state = State.EMPTY if winner is None else State.BYE
        losers = None
        if winner is not UNKNOWN:
            losers = tuple(seat for seat in (above, below) if isinstance(seat, int) and seat != winner)
        meeting = Meeting(state, first, second, winner, losers, points, (upper, lower))
        self.meetings[node] = meeting
        return meeting

    def drop(self, losers: tuple[int, ...] | None, source: Node | None, play_off: Node, points: int) -> Feed:
        """Who takes the one seat that a match's loser is due. If both lost it, they play off for it."""
        if not losers or len(losers) == 1:
            return UNKNOWN if losers is None else next(iter(losers), None), source, True
        meeting = self.meet(play_off, (losers[0], source, True), (losers[1], source, True), points)
        self.knock_out(meeting, 2 * play_off.round)
        return self.winner_of(play_off)

    def knock_out(self, meeting: Meeting, depth: int) -> None:
        for loser in meeting.losers or ():
            self.exits[loser] = depth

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
        is_won = any(player.id not in self.exits for player in self.players)
        return [
            Standing(p.id, place, wins[p.id], losses[p.id], p.active and p.id not in self.exits)
            for place, p in share_places(by_record, merit, is_won=is_won)
        ]

    def plan(self, *, proposal: int | None = None) -> Plan:
        to_play = (meeting for meeting in self.meetings.values() if meeting.losers is None)
        still_in = {
            seat for meeting in to_play for seat in (meeting.first, meeting.second) if seat is not None
        }
        return Plan(self.meetings, self.finished and not proposal, self.standings, still_in, proposal)


class Knockout(Format):
    """A subclass gives `play`, and the rest follows from it."""

    layout = Layout.TREE
    purse_per_entrant = 1
    late_entry_rule = (
        "They take a bye that has led to no result yet. You are shown any match that this voids."
    )

    def play(
        self,
        bracket: Bracket,
        draw: Sequence[int | None],
        points: tuple[int, ...],
        *,
        third_place: bool = False,
    ) -> None:
        """Fill the bracket from the draw: one entrant or None for each line."""
        raise NotImplementedError

    def seeds_by_line(self, field: int) -> Sequence[int | None]:
        return seed_lines(field)

    def draw(self, players: Sequence[Player], settings: Settings, origins: Mapping[int, Origin]) -> Draw:
        seeds = self.seeds_by_line(len(players))
        if origins:
            seeds = keep_groups_apart(seeds, [origins[player.id] for player in players])
        lines = {seed: line for line, seed in enumerate(seeds)}
        return Draw([player._replace(line=lines[seed]) for seed, player in enumerate(players)], len(seeds))

    def plan(self, state: StageState) -> Plan:
        return self.bracket_of(state).plan(proposal=None if state.released else 1)

    def play_on(self, state: StageState, referee: Referee, plan: Plan | None = None) -> Ending:
        return Ending(self.bracket_of(state, referee).plan(), state.pairings)

    def waits_for_rounds(self, state: StageState) -> bool:
        return False

    def bracket_of(self, state: StageState, referee: Referee | None = None) -> Bracket:
        bracket = Bracket(state.players, results_in(state.pairings), referee=referee)
        if state.lines:
            on_line = {player.line: player.id for player in state.players}
            draw = [on_line.get(line) for line in range(state.lines)]
            self.play(bracket, draw, state.settings.points, third_place=state.settings.third_place)
            bracket.exits.update(dict.fromkeys(bracket.departed.difference(draw), 0))
        return bracket

    def is_released(self, node: Node, released: int) -> bool:
        """Only the draw is released: from then on a match is called as soon as its players are known."""
        return released > 0

    def proposal_label(self, released: int) -> str:
        return ""

    def vicinity(self, state: StageState, result: StoredPairing) -> Vicinity | None:
        onward = _wiring(self, state.lines, state.settings).get(result.node)
        if not onward or result.winner is None:
            return None
        sources = {source for meeting in onward.values() for _, source, _ in meeting.feeds if source}
        return Vicinity(sources | onward.keys())

    def plan_near(self, state: StageState, result: StoredPairing) -> Mapping[Node, Meeting] | None:
        stored = {pairing.node: pairing for pairing in state.pairings}
        bracket = Bracket(state.players, {})
        for node, wired in _wiring(self, state.lines, state.settings)[result.node].items():
            if node not in stored or stored[node].status is not Status.WAITING:
                return None
            # The seat that this result does not fill is as it was stored, and empty only while it is unknown.
            feeds: list[Feed] = []
            for seated, (_, source, for_loser) in zip(stored[node].seats, wired.feeds, strict=True):
                if source == result.node:
                    (loser,) = set(result.seats) - {result.winner}
                    feeds.append((loser if for_loser else result.winner, source, for_loser))
                elif seated is not None:
                    feeds.append((seated, source, for_loser))
                elif source in stored and stored[source].status in (Status.WAITING, Status.READY):
                    feeds.append((UNKNOWN, source, for_loser))
                else:
                    return None
            if bracket.meet(node, feeds[0], feeds[1], wired.points).losers is not None:
                return None
        return bracket.meetings

    def seat_late(self, state: StageState, entrant: int, begun: Iterable[int]) -> Draw:
        """An empty line whose bye has led to no match yet; failing that, to one that has only been called."""
        meetings, under_way = self.plan(state).meetings, set(begun)
        harm: dict[int, int] = {}
        for pairing in state.pairings:
            if not pairing.is_called:
                continue
            weight = 2 if pairing.status is Status.FINISHED or pairing.id in under_way else 1
            sources = [pairing.node]
            while sources:
                node = sources.pop()
                feeders = [source for _, source, _ in meetings[node].feeds if source]
                sources += [source for source in feeders if None in meetings[source][1:3]]
                if not feeders:
                    harm[node.slot] = max(harm.get(node.slot, 0), weight)
        seeds, taken = self.seeds_by_line(state.lines), {player.line for player in state.players}
        empty = [line for line in range(state.lines) if line not in taken and harm.get(line // 2, 0) < 2]
        if not empty:
            raise FormatError("There is no unplayed bye left.")
        line = min(empty, key=lambda line: (harm.get(line // 2, 0), seeds[line]))
        return Draw([Player(entrant, line=line)], state.lines)

    def take_back(self, state: StageState, latest: StoredPairing | None) -> TakeBack | None:
        if not state.released:
            return None
        if latest and (latest.node.round > 1 or latest.node.side is Side.BOTTOM):
            return TakeBack(called_beside(latest, state.pairings), latest.node, state.released)
        return TakeBack(list(state.pairings), Node(Side.NONE, 1, 0), 0)


def called_beside(pairing: StoredPairing, pairings: Iterable[StoredPairing]) -> list[StoredPairing]:
    """The called pairings of its round."""
    return [other for other in pairings if other.node[:2] == pairing.node[:2] and other.is_called]


@lru_cache(maxsize=16)
def _wiring(knockout: Knockout, lines: int, settings: Settings) -> dict[Node, dict[Node, Meeting]]:
    """The meetings that each node feeds. That depends only on the size of the draw."""
    bracket = Bracket([], {})
    knockout.play(bracket, range(lines), settings.points, third_place=settings.third_place)
    onward: dict[Node, dict[Node, Meeting]] = {}
    for node, meeting in bracket.meetings.items():
        for _, source, _ in meeting.feeds:
            if source:
                onward.setdefault(source, {})[node] = meeting
    return onward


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


def crossed_over(wave: int, drops: Sequence[Feed], holders: Sequence[Feed]) -> list[Feed]:
    """Each holder beside a loser of round ``wave``, in an order that puts rematches off.

    The losers XOR their slots with a mask. Two players can meet again only once the bracket has merged the
    leading bits in which their masks differ. Counting with the bits reversed makes neighbouring waves
    differ in the very first one.
    """
    width = len(drops).bit_length() - 1
    mask = int(f"{wave - 1:016b}"[::-1], 2) >> (16 - width)
    return [feed for slot, held in enumerate(holders) for feed in (drops[slot ^ mask], held)]
