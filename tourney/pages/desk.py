"""What the director's desk adds to the overview: each table's clock and presence, and what to do next."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from heapq import nlargest

from barpoint.core.models import User
from barpoint.core.timekeeping import from_seconds, now
from games import codec
from games.engine import Variant, get_variant
from games.models import Match

from ..models import Call, Entrant, Event, Pairing
from ..services import swiss_rounds, tables
from .cards import Card, SeatView
from .forms import levels
from .overview import Overview
from .powers import offers

RECENT_RESULTS = 8


@dataclass(slots=True)
class DeskSeat:
    view: SeatView
    presence: str = ""
    is_trouble: bool = False
    #: The moment that their running clock, or their time to come, runs out; else what is on their clock.
    runs_out_at: datetime | None = None
    reserve: str = ""


@dataclass(slots=True)
class DeskTable:
    card: Card
    seats: list[DeskSeat]
    alert: str
    awaits_start: bool

    @property
    def reported(self) -> str:
        pairing = self.card.pairing
        names = {seat.entrant.pk: seat.entrant.name for seat in self.card.seats if seat.entrant}
        if pairing.reported_by_id is None or pairing.reported_winner_id is None:
            return ""
        return f"{names[pairing.reported_by_id]} reports that {names[pairing.reported_winner_id]} won."


class Desk(Overview):
    @cached_property
    def calls(self) -> list[Call]:
        waiting = self.event.calls.filter(answered_at=None).order_by("pk")
        return list(waiting.select_related("entrant", "pairing__first", "pairing__second"))

    @cached_property
    def tables(self) -> list[DeskTable]:
        """Those that need the director come first."""
        rows = [
            DeskTable(card, _seats(card), self._alert(card.pairing), tables.awaits_start(card.pairing))
            for card in self.at_tables
        ]
        return sorted(rows, key=lambda table: not table.alert)

    def _alert(self, pairing: Pairing) -> str:
        if pairing.disputed:
            return "Disputed"
        if pairing.match and pairing.match.pause == Match.Pause.DESERTED:
            return "Both players are away"
        cap = self.event.round_cap_minutes
        if cap and pairing.called_at and pairing.called_at + timedelta(minutes=cap) <= now():
            return f"Past the {cap}-minute cap"
        return ""

    @cached_property
    def recent(self) -> list[Card]:
        decided = [card for card in self.cards if card.pairing.status == Pairing.Status.FINISHED]
        return nlargest(RECENT_RESULTS, decided, key=lambda card: card.pairing.decided_at or now())

    @property
    def proposed_with_wins(self) -> list[Card]:
        """After the first round, each seat shows its player's wins in place of a score."""
        wins = {row.entrant: row.standing.wins for row in self.rows} if self.event.released_rounds else {}
        for card in self.proposed:
            for seat in card.seats:
                seat.score = wins.get(seat.entrant, "") if seat.entrant else ""
        return self.proposed

    @property
    def games_on_offer(self) -> list[Variant]:
        return [get_variant(key) for key in swiss_rounds.pool_on_offer(self.event)]

    @property
    def held_tables(self) -> int:
        return sum(table.awaits_start for table in self.tables)

    @property
    def ready_tables(self) -> int:
        """Held tables at which both players are seated."""
        held = (table.card.pairing.match for table in self.tables if table.awaits_start)
        return sum(match is None or match.status == Match.Status.HELD for match in held)

    @cached_property
    def everyone(self) -> list[Entrant]:
        """By name, unless the order of entry is about to be the seeding."""
        entered = [entrant for entrant in self.entrants.values() if entrant.status != Entrant.Status.STAND_IN]
        order_matters = self.event.seeding == Event.Seeding.AS_ENTERED and not self.event.started_at
        return entered if order_matters else sorted(entered, key=lambda entrant: entrant.name.casefold())

    @cached_property
    def directors(self) -> list[User]:
        return list(self.event.directors.order_by("pk"))

    @cached_property
    def offers(self) -> list[tuple[str, str]]:
        return offers(self.event)

    @property
    def levels(self) -> list[tuple[str, str]]:
        return levels()

    @property
    def next_step(self) -> str:
        status = self.event.status
        if status == Event.Status.REGISTERING:
            return "start" if self.forecast else "gather"
        if status != Event.Status.RUNNING:
            return status
        steps = {
            "release": self.proposed,
            "call-start": self.held_tables,
            "attend": self.calls or any(table.alert for table in self.tables),
            "call-stop": self.stops_at,
        }
        return next((step for step, is_due in steps.items() if is_due), "wait")


def _seats(card: Card) -> list[DeskSeat]:
    seats = [DeskSeat(view) for view in card.seats]
    match = card.pairing.match
    if match is None:
        return seats
    clock = codec.clock_from_json(match.clock)
    for index, (seat, player) in enumerate(zip(seats, match.players, strict=True)):
        if player.bot:
            seat.presence = "computer"
        elif not player.ready:
            seat.presence, seat.is_trouble = "not ready", True
            seat.runs_out_at = match.ready_by if match.status == Match.Status.CALLED else None
        elif player.gone_since is not None:
            seat.presence, seat.is_trouble = "away", True
            if match.status == Match.Status.PLAYING:
                seat.runs_out_at = from_seconds(player.gone_since + match.grace_seconds)
        else:
            seat.presence = "here"
            if clock.seat == index and clock.expires_at is not None:
                seat.presence, seat.runs_out_at = "to play", from_seconds(clock.expires_at)
            elif clock.reserves:
                seat.reserve = "{}:{:02}".format(*divmod(round(clock.reserves[index]), 60))
    return seats
