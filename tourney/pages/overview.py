"""Everything that an event's pages show, from a fixed number of queries."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from barpoint.core.timekeeping import now
from games.engine import Variant, get_variant

from ..exports import bux_earned, pairings_in_order
from ..formats import Swiss
from ..formats.base import MIN_ENTRANTS, Standing, count_of
from ..formats.knockout import Bracket, Side
from ..models import Entrant, Event, Pairing
from ..standings import Fact, bracket_of, load_field, purse_of, scoreboard_of
from .cards import Card, SeatView, address, card_of
from .trees import Tree, trees_of

Status = Pairing.Status


@dataclass(slots=True)
class Cell:
    """One round of one player in a cross-table."""

    result: str
    opponent: str
    href: str

    @property
    def letter(self) -> str:
        return {"won": "W", "lost": "L"}.get(self.result, "v")


@dataclass(slots=True)
class Row:
    standing: Standing
    entrant: Entrant
    href: str
    bux: int
    cells: list[Cell | None] = field(default_factory=list)


class Overview:
    def __init__(self, event: Event) -> None:
        self.event = event
        self.pairings = [pairing for pairing in pairings_in_order(event) if pairing.status != Status.VOID]
        self.field = load_field(event)
        self.entrants = {entrant.pk: entrant for entrant in event.entrants.order_by("pk")}
        self.facts = [Fact(*(getattr(pairing, name) for name in Fact._fields)) for pairing in self.pairings]

    @cached_property
    def cards(self) -> list[Card]:
        return [card_of(pairing, self.entrants) for pairing in self.pairings]

    @cached_property
    def bracket(self) -> Bracket:
        return bracket_of(self.event, self.field, self.facts)

    # Entries.

    def with_status(self, *statuses: str) -> list[Entrant]:
        return [entrant for entrant in self.entrants.values() if entrant.status in statuses]

    @cached_property
    def playing(self) -> list[Entrant]:
        return self.with_status(Entrant.Status.ACTIVE)

    @cached_property
    def waiting_list(self) -> list[Entrant]:
        return self.with_status(Entrant.Status.WAITING)

    @property
    def checked_in(self) -> int:
        return sum(entrant.checked_in for entrant in self.playing)

    @property
    def forecast(self) -> str:
        size = len(self.playing)
        return (
            f"{size} players: {self.event.rules.forecast(size, self.event.rounds)}"
            if size >= MIN_ENTRANTS
            else ""
        )

    # The round in hand.

    @cached_property
    def at_tables(self) -> list[Card]:
        ready = [card for card in self.cards if card.pairing.status == Status.READY]
        return sorted(ready, key=lambda card: (card.pairing.table is None, card.pairing.table))

    @cached_property
    def proposed(self) -> list[Card]:
        if self.event.is_knockout and (self.event.released_rounds or not self.event.is_under_way):
            return []
        number = self.event.released_rounds + 1
        return [c for c in self.cards if c.pairing.round == number and c.pairing.bracket != Side.BOTTOM]

    @cached_property
    def latest_round(self) -> list[Card]:
        """Of a Swiss."""
        return [card for card in self.cards if card.pairing.round == self.event.released_rounds]

    @property
    def for_the_wall(self) -> list[Card]:
        """Who plays where, and who has a Swiss round's bye."""
        is_on = self.at_tables and not self.event.is_knockout
        return self.at_tables + [card for card in self.latest_round if is_on and card.state == Status.BYE]

    @property
    def progress(self) -> str:
        event = self.event
        if not event.is_under_way:
            return ""
        if self.proposed and event.is_knockout:
            return "The director may still change this draw."
        if self.proposed:
            return f"Round {event.released_rounds + 1} is about to be released."
        still_on = f"{count_of(len(self.at_tables), 'match', 'matches')} still on."
        if event.is_knockout:
            left = sum(row.standing.in_contention for row in self.rows)
            return f"{count_of(left, 'player').capitalize()} left, {still_on}"
        return f"Round {event.released_rounds}{f' of {event.rounds}' if event.rounds else ''}, {still_on}"

    @property
    def seating(self) -> list[tuple[SeatView, SeatView, Card]]:
        """Each player of the round in hand by name, with their opponent: a list for the wall."""
        cards = self.at_tables if self.event.is_knockout else self.latest_round
        seats = [(a, b, card) for card in cards for a, b in (card.seats, card.seats[::-1]) if a.entrant]
        return sorted(seats, key=lambda line: str(line[0].entrant).casefold())

    @cached_property
    def game(self) -> Variant | None:
        """What is being played. A Twisted Sister has no game between its rounds."""
        if not self.event.rules.changes_variant:
            return self.event.game
        return self.latest_round[0].pairing.game if self.latest_round and self.at_tables else None

    @property
    def opens_at(self) -> datetime | None:
        moment = self.event.round_opens_at
        return moment if moment and moment > now() and self.at_tables else None

    @property
    def stops_at(self) -> datetime | None:
        """The next STOP of a timed game."""
        return min((card.stops_at for card in self.at_tables if card.stops_at), default=None)

    @property
    def was_stopped(self) -> bool:
        """At real boards, where nothing else would say so."""
        return not self.stops_at and any(card.pairing.stops_at for card in self.at_tables)

    # Standings.

    @cached_property
    def rows(self) -> list[Row]:
        rules = self.event.rules
        if isinstance(rules, Swiss):
            standings = rules.standings(
                scoreboard_of(self.field, self.facts), tie_breaks=self.event.tie_breaks
            )
        else:
            standings = self.bracket.standings()
        bux = bux_earned(self.event)
        rows = {
            s.entrant: Row(
                s, self.entrants[s.entrant], address("tourney:entrant", s.entrant), bux.get(s.entrant, 0)
            )
            for s in standings
            if s.entrant in self.entrants
        }
        if isinstance(rules, Swiss):
            self._fill_cross_table(rows)
        return list(rows.values())

    def _fill_cross_table(self, rows: dict[int, Row]) -> None:
        for row in rows.values():
            row.cells = [None] * len(self.round_games)
        for card in self.cards:
            if card.pairing.status == Status.WAITING:
                continue
            for seat, other in (card.seats, card.seats[::-1]):
                if seat.entrant and (own := rows.get(seat.entrant.pk)):
                    opponent = other.entrant.name if other.entrant else "bye"
                    own.cells[card.pairing.round - 1] = Cell(seat.result, opponent, card.href)

    @cached_property
    def round_games(self) -> list[str]:
        """For each released round of a Swiss, its game's name if that changes."""
        if self.event.is_knockout:
            return []
        keys = {
            pairing.round: pairing.variant for pairing in self.pairings if pairing.status != Status.WAITING
        }
        named = self.event.rules.changes_variant
        return [
            get_variant(keys[number]).name if named and keys.get(number) else ""
            for number in range(1, max(keys, default=0) + 1)
        ]

    @property
    def champions(self) -> list[Entrant]:
        return [
            e for e in self.with_status(Entrant.Status.ACTIVE, Entrant.Status.WITHDRAWN) if e.final_place == 1
        ]

    @cached_property
    def purse(self) -> int:
        return purse_of(self.event)

    @cached_property
    def purse_left_over(self) -> int:
        return self.purse - sum(self.event.bux_entries.filter(pairing=None).values_list("amount", flat=True))

    # Brackets.

    @cached_property
    def trees(self) -> list[Tree]:
        return trees_of(self.event, self.bracket, self.cards) if self.event.lines else []

    @property
    def widest_tree(self) -> int:
        return max((len(tree.columns) for tree in self.trees), default=1)
