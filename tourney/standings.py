"""Hands an event's stored facts to its format. Nothing here writes."""

from collections.abc import Iterable
from typing import NamedTuple

from .formats import Knockout, Swiss
from .formats.base import Player, Presence, Standing
from .formats.knockout import Bracket, Node, Recorded, Side
from .formats.swiss import Result, Scoreboard
from .models import Entrant, Event, Pairing

RESULTS = (Pairing.Status.FINISHED, Pairing.Status.BYE)
# Calling an enum is slow, and every result reads the whole field.
SIDES = {side.value: side for side in Side}
PRESENCES = {presence.value: presence for presence in Presence}


class Fact(NamedTuple):
    """A pairing's bare columns: thousands of these load faster than models."""

    id: int
    bracket: str
    round: int
    slot: int
    first_id: int | None
    second_id: int | None
    winner_id: int | None
    status: str

    @property
    def node(self) -> Node:
        return Node(SIDES[self.bracket], self.round, self.slot)


class Field(NamedTuple):
    """Players in seeding order, and who is on which line of a knockout's draw."""

    players: list[Player]
    lines: dict[int, int]


def load_facts(event: Event) -> list[Fact]:
    return list(map(Fact._make, event.pairings.standing().values_list(*Fact._fields)))


def load_field(event: Event) -> Field:
    entered = event.entrants.filter(status__in=Entrant.IN_STANDINGS)
    rows = sorted(
        entered.values_list("rank", "id", "status", "line"), key=lambda r: (r[0] is None, r[0], r[1])
    )
    return Field(
        [Player(pk, PRESENCES[status]) for _, pk, status, _ in rows],
        {line: pk for _, pk, _, line in rows if line is not None},
    )


def bracket_of(event: Event, field: Field, facts: Iterable[Fact]) -> Bracket:
    assert isinstance(event.rules, Knockout)
    results = {f.node: Recorded(f.first_id, f.second_id, f.winner_id) for f in facts if f.status in RESULTS}
    bracket = Bracket(field.players, results)
    if event.lines:
        draw = [field.lines.get(line) for line in range(event.lines)]
        event.rules.play(bracket, draw, event.points, third_place=event.third_place)
        bracket.exits.update(dict.fromkeys(bracket.departed.difference(draw), 0))
    return bracket


def scoreboard_of(field: Field, facts: Iterable[Fact]) -> Scoreboard:
    # The computer that fills a bye is no player of the format's: to the format that pairing is the bye.
    known = {player.id: player.id for player in field.players}
    results = [
        Result(f.round, f.first_id, known.get(f.second_id or 0), f.winner_id, f.status in RESULTS)
        for f in facts
        if f.status != Pairing.Status.WAITING and f.first_id
    ]
    return Scoreboard(field.players, results)


def standings_of(event: Event) -> list[Standing]:
    # In this order, so that without a lock every player of a pairing is in the field.
    facts, field = load_facts(event), load_field(event)
    if isinstance(event.rules, Swiss):
        return event.rules.standings(scoreboard_of(field, facts), tie_breaks=event.tie_breaks)
    return bracket_of(event, field, facts).standings()


def purse_of(event: Event) -> int:
    if event.purse is not None:
        return int(event.purse)
    if not event.is_knockout:
        return 0
    drawn = event.entrants.exclude(line=None) if event.lines else event.entrants.filter(status="active")
    return drawn.count()
