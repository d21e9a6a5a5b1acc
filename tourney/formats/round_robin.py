from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import count, product

from .base import MAX_ENTRANTS, Format, FormatError, Layout, count_of, ranges_by_wins
from .group_order import group_standings, is_annulled
from .values import (
    Draw,
    Ending,
    Meeting,
    Node,
    Origin,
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
    TakeBack,
    Vicinity,
)

SMALLEST_GROUP, LARGEST_GROUP = 2, 64
#: With so few matches left in a group, a proof tries every way in which they can go.
FEW_ENOUGH_TO_TRY = 6
#: And with no more players than this in the stage, since each try ranks a group.
MOST_PLAYERS_TRIED = 256


class RoundRobin(Format):
    key = "round-robin"
    name = "Round robin"
    summary = "Everybody meets everybody else in their group."
    options = frozenset({"groups", "meetings", "bux_per_win"})
    layout = Layout.CROSS_TABLE
    late_entry_rule = "They join the smallest group, and get a match against each of its players."

    def check(self, field: int, settings: Settings) -> None:
        if not SMALLEST_GROUP * settings.groups <= field <= LARGEST_GROUP * settings.groups:
            raise FormatError(
                f"A group has {SMALLEST_GROUP} to {LARGEST_GROUP} players, so {field:,} players "
                f"cannot make {count_of(settings.groups, 'group')}."
            )

    def draw(self, players: Sequence[Player], settings: Settings, origins: Mapping[int, Origin]) -> Draw:
        """In a snake. Where qualifiers have dropped out, there may be fewer groups than were set."""
        groups = max(1, min(settings.groups, len(players) // SMALLEST_GROUP))
        snake = [*range(1, groups + 1), *range(groups, 0, -1)]
        drawn = [p._replace(line=line, group=snake[line % len(snake)]) for line, p in enumerate(players)]
        return Draw(drawn, len(drawn))

    def plan(self, state: StageState) -> Plan:
        members, results = _groups(state.players), _results(state.pairings)
        meetings: dict[Node, Meeting] = {}
        for group, players in members.items():
            if group is not None:
                meetings |= _meetings(state, group, players, results[group])
        to_play = {node: meeting for node, meeting in meetings.items() if meeting.state is State.READY}
        still_in = {seat for m in to_play.values() for seat in (m.first, m.second) if seat is not None}
        proposal = _proposal(state, [node.round for node in to_play])
        return Plan(meetings, not to_play, lambda: _standings(state, results), still_in, proposal)

    def play_on(self, state: StageState, referee: Referee, plan: Plan | None = None) -> Ending:
        meetings = (plan or self.plan(state)).meetings.items()
        pairings = [pairing for pairing in state.pairings if pairing.status is Status.FINISHED]
        pairings += [referee.result(node, m) for node, m in meetings if m.state is State.READY]
        return Ending(Plan({}, True, lambda: _standings(state, _results(pairings))), pairings)

    def waits_for_rounds(self, state: StageState) -> bool:
        return state.paced

    def place_ranges(self, state: StageState, plan: Plan) -> Mapping[int, PlaceRange]:
        results, wins = _results(state.pairings), {row.entrant: row.wins for row in plan.standings}
        to_play: defaultdict[int | None, list[StoredPairing]] = defaultdict(list)
        for node, m in plan.meetings.items():
            if m.state is State.READY:
                to_play[m.group].append(
                    StoredPairing(
                        0, node, m.first, m.second, None, Status.FINISHED, m.points, outcome="played"
                    )
                )
        ranges: dict[int, PlaceRange] = {}
        for group, players in _groups(state.players).items():
            if len(to_play[group]) <= FEW_ENOUGH_TO_TRY and len(state.players) <= MOST_PLAYERS_TRIED:
                ranges |= _tried_ranges(players, results[group], to_play[group], state.settings.meetings)
            else:
                left = Counter(
                    seat for pairing in to_play[group] for seat in pairing.seats if seat is not None
                )
                ranges |= ranges_by_wins({p.id: wins[p.id] for p in players if p.active}, left)
        return ranges

    def vicinity(self, state: StageState, result: StoredPairing) -> Vicinity:
        return Vicinity(group=result.group)

    def plan_near(self, state: StageState, result: StoredPairing) -> Mapping[Node, Meeting] | None:
        return self.plan(state).meetings if all(player.active for player in state.players) else None

    def seat_late(self, state: StageState, entrant: int, begun: Iterable[int]) -> Draw:
        drawn = [player for player in state.players if player.group is not None]
        playing = Counter(player.group for player in drawn if player.active)
        sizes = Counter(player.group for player in drawn)
        with_room = [group for group, size in sizes.items() if size < LARGEST_GROUP]
        if not with_room:
            raise FormatError(f"Every group already has {LARGEST_GROUP} players.")
        group = min(with_room, key=lambda group: (playing[group], group))
        # Once the draw is out, its fixtures are kept: lines past its size are fitted in around them.
        lines = state.lines if state.released else len(drawn) + 1
        return Draw([Player(entrant, line=len(drawn), group=group)], lines)

    def take_back(self, state: StageState, latest: StoredPairing | None) -> TakeBack | None:
        if not state.released:
            return None
        played = (f.node.round for f in state.pairings if f.is_called and f.outcome != "forfeit")
        return super().take_back(replace(state, released=max(played, default=1)), latest)

    def can_swap(self, released: int) -> bool:
        return not released

    def proposal_label(self, released: int) -> str:
        return super().proposal_label(released) if released else ""

    def match_count(self, field: int, settings: Settings) -> tuple[int, int]:
        size, larger = divmod(field, settings.groups)
        matches = settings.meetings * (settings.groups * size * (size - 1) // 2 + larger * size)
        return matches, matches

    def forecast_for(self, field: int, settings: Settings) -> str:
        size, larger = divmod(field, settings.groups)
        largest = size + bool(larger)
        rounds = count_of(settings.meetings * (largest - 1 + largest % 2), "round")
        played = f"{rounds}, {count_of(self.match_count(field, settings)[0], 'match', 'matches')}"
        sizes = f"{size} or {largest}" if larger else size
        return played if settings.groups == 1 else f"{settings.groups} groups of {sizes}, {played}"


def _groups(players: Iterable[Player]) -> dict[int | None, list[Player]]:
    groups: defaultdict[int | None, list[Player]] = defaultdict(list)
    for player in players:
        groups[player.group].append(player)
    return dict(sorted(groups.items(), key=lambda item: (item[0] is None, item[0])))


def _results(pairings: Iterable[StoredPairing]) -> defaultdict[int | None, list[StoredPairing]]:
    results: defaultdict[int | None, list[StoredPairing]] = defaultdict(list)
    for pairing in pairings:
        if pairing.status is Status.FINISHED:
            results[pairing.group].append(pairing)
    return results


def _standings(state: StageState, results: defaultdict[int | None, list[StoredPairing]]) -> list[Standing]:
    each = state.settings.meetings
    rows = [
        group_standings(players, results[group], each) for group, players in _groups(state.players).items()
    ]
    lowest = max((len(group) for group in rows), default=0)
    # Whoever left before the draw is in no group, and comes after them all.
    return [
        replace(row, place=row.place + lowest) if row.group is None and state.lines else row
        for group in rows
        for row in group
    ]


def _tried_ranges(
    players: list[Player], results: list[StoredPairing], to_play: list[StoredPairing], meetings: int
) -> dict[int, PlaceRange]:
    """The matches to come have no score, so a tie that their scores could break stays a tie."""
    seen: defaultdict[int, set[int]] = defaultdict(set)
    for winners in product(*(pairing.seats for pairing in to_play)):
        imagined = [pairing._replace(winner=winner) for pairing, winner in zip(to_play, winners, strict=True)]
        rows = [row for row in group_standings(players, results + imagined, meetings) if row.in_contention]
        places = [row.place for row in rows]
        for row in rows:
            seen[row.entrant] |= {bisect_left(places, row.place) + 1, bisect_right(places, row.place)}
    return {entrant: PlaceRange(min(places), max(places)) for entrant, places in seen.items()}


def _proposal(state: StageState, rounds_to_play: list[int]) -> int | None:
    """The director releases a round when those before it are over. Otherwise all are released at once."""
    last = min(rounds_to_play, default=0) if state.paced else max(rounds_to_play, default=0)
    return last if last > state.released else None


def _meetings(
    state: StageState, group: int, players: list[Player], results: list[StoredPairing]
) -> dict[Node, Meeting]:
    stored, each = {pairing.node: pairing for pairing in results}, state.settings.meetings
    annulled = {player.id for player in players if is_annulled(player, len(players), results, each)}
    active = {player.id for player in players if player.active}
    meetings: dict[Node, Meeting] = {}
    for node, first, second, again in _placed_fixtures(tuple(players), state.lines, each, group):
        present, winner = [seat for seat in (first, second) if seat in active], None
        if node in stored and stored[node].seats == (first, second):
            now, winner = State.DECIDED, stored[node].winner
        elif first in annulled or second in annulled:
            continue
        elif len(present) < 2:
            now, winner = State.FORFEITED, next(iter(present), None)
        else:
            now = State.READY
        meetings[node] = Meeting(
            now, first, second, winner, points=state.settings.points[0], group=group, rematch=again
        )
    return meetings


@lru_cache(maxsize=MAX_ENTRANTS // SMALLEST_GROUP)
def _placed_fixtures(
    players: tuple[Player, ...], lines: int, meetings: int, group: int
) -> list[tuple[Node, int, int, bool]]:
    """Kept, since no result changes them."""
    slots: defaultdict[int, Iterator[int]] = defaultdict(lambda: count((group - 1) * LARGEST_GROUP))
    return [
        (Node(Side.NONE, number, next(slots[number])), first, second, again)
        for number, first, second, again in _fixtures(players, lines, meetings)
    ]


def _fixtures(players: Sequence[Player], lines: int, meetings: int) -> Iterator[tuple[int, int, int, bool]]:
    """Round, players, and whether they have met before. A late entrant changes nobody else's."""
    by_line = sorted(players, key=lambda player: player.line or 0)
    drawn = [player.id for player in by_line if (player.line or 0) < lines]
    busy: set[tuple[int, int]] = set()
    rounds = list(_circle(drawn))
    for number, pairs in enumerate(rounds * meetings, start=1):
        again = number > len(rounds)
        for pair in pairs:
            first, second = pair[::-1] if again else pair
            busy |= {(number, first), (number, second)}
            yield number, first, second, again
    for late in (player.id for player in by_line[len(drawn) :]):
        for meeting in range(meetings):
            for other in drawn:
                number = next(n for n in count(1) if (n, late) not in busy and (n, other) not in busy)
                busy |= {(number, late), (number, other)}
                yield number, other, late, meeting > 0
        drawn.append(late)


def _circle(entrants: list[int]) -> Iterator[list[tuple[int, int]]]:
    """The first stays put and the rest turn, so that the top two seeds meet last."""
    seats: list[int | None] = [*entrants, *[None] * (len(entrants) % 2)]
    for _ in range(len(seats) - 1):
        facing = zip(seats[: len(seats) // 2], reversed(seats), strict=False)
        yield [(first, second) for first, second in facing if first is not None and second is not None]
        seats = [seats[0], seats[-1], *seats[1:-1]]
