"""A pairing as pages show it: two seats and a few words."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import cache

from django.urls import reverse

from games.models import Match

from ..events.exports import UNUSED_MATCH_COLUMNS
from ..events.rooms import tables
from ..models import Entrant, Event, Pairing
from ..models.pairings import PairingQuerySet
from .match_numbers import match_number

Status = Pairing.Status


@cache
def _address_pattern(route: str) -> str:
    return reverse(route, args=[0]).replace("/0/", "/{}/")


def address(route: str, pk: int) -> str:
    """`reverse`, for pages with thousands of links."""
    return _address_pattern(route).format(pk)


@dataclass(slots=True)
class SeatView:
    entrant: Entrant | None
    placeholder: str = ""
    score: int | str = ""
    result: str = ""
    #: On a draw sheet, a line leads to it.
    is_wired: bool = False


@dataclass(slots=True)
class Card:
    pairing: Pairing
    label: str
    seats: tuple[SeatView, SeatView]
    state: str
    note: str
    href: str
    stops_at: datetime | None
    #: In a knockout, what the draw sheet calls it.
    number: str

    @property
    def play_by(self) -> datetime | None:
        return self.pairing.play_by if self.state == Status.READY else None

    @property
    def head_start(self) -> str:
        return (
            "{}–{}".format(*self.pairing.head_start)
            if self.pairing.head_start and self.state == Status.READY
            else ""
        )

    @property
    def summary(self) -> str:
        """A finished pairing in words."""
        winner, loser = sorted(self.seats, key=lambda seat: seat.result != "won")
        if winner.result != "won":
            return f"{winner.entrant} and {loser.entrant} both lost"
        score = "" if winner.score == "" else f" {winner.score}\N{WORD JOINER}–\N{WORD JOINER}{loser.score}"
        return f"{winner.entrant} beat {loser.entrant}{score}"


def pairings_to_show(event: Event) -> PairingQuerySet:
    pairings: PairingQuerySet = event.pairings.select_related("first", "second", "match")
    return pairings.defer(*UNUSED_MATCH_COLUMNS)


def cards_with_ids(event: Event, ids: Iterable[int]) -> list[Card]:
    """In that order, from one query. A pairing that has gone since its id was read is left out."""
    wanted = list(ids)
    found = {pairing.pk: pairing for pairing in pairings_to_show(event).filter(pk__in=wanted)}
    return [lone_card(found[pk]) for pk in wanted if pk in found]


def lone_card(pairing: Pairing) -> Card:
    return card_of(pairing, {entrant.pk: entrant for entrant in pairing.entrants})


def card_of(pairing: Pairing, entrants: dict[int, Entrant]) -> Card:
    scores: tuple[int | str, int | str] = pairing.live_scores or ("", "")
    is_decided = pairing.status in (Status.FINISHED, Status.BYE)
    has_byes = pairing.status == Status.BYE or (None in pairing.seats and pairing.is_in_whole_round)
    first, second = (
        SeatView(
            entrants.get(seat or 0),
            "bye" if has_byes else "",
            score,
            ("won" if seat == pairing.winner_id else "lost") if is_decided and seat else "",
        )
        for seat, score in zip(pairing.seats, scores, strict=True)
    )
    is_live = pairing.status == Status.READY and pairing.match_id is not None
    href = address("tourney:pairing", pairing.pk) if pairing.pk else ""
    if is_live:
        href = address("games:table", pairing.match_id or 0)
    state = "playing" if pairing.is_playing else pairing.status
    stops_at = tables.stop_time(pairing) if pairing.status == Status.READY else None
    note = " · ".join(
        filter(None, [note_on(pairing), "Rematch" if pairing.rematch and not pairing.group else ""])
    )
    number = match_number(pairing.own_stage, pairing.node)
    return Card(pairing, pairing.title, (first, second), state, note, href, stops_at, number)


def note_on(pairing: Pairing) -> str:
    if pairing.status == Status.FINISHED:
        if pairing.winner_id is None:
            return "Both forfeited"
        return "" if pairing.outcome == Pairing.Outcome.PLAYED else pairing.get_outcome_display()
    if pairing.status != Status.READY:
        return "Void" if pairing.status == Status.VOID else ""
    if pairing.play_by and pairing.match_id is None:
        if pairing.disputed or pairing.reported_by_id:
            return "Disputed" if pairing.disputed else "To be confirmed"
        return "Overdue" if pairing.is_overdue else "To be played"
    if pairing.table is None:
        return "Waiting for a board"
    if pairing.disputed or pairing.reported_by_id:
        return f"Table {pairing.table} · {'disputed' if pairing.disputed else 'to be confirmed'}"
    if pairing.match is None:
        return f"Table {pairing.table}" + (" · wait for START" if tables.awaits_start(pairing) else "")
    notes: dict[str, str] = {
        Match.Status.CALLED: "Players called",
        Match.Status.HELD: "Waiting for START" if pairing.is_timed else "About to begin",
        Match.Status.PAUSED: "Paused",
    }
    return notes.get(pairing.match.status, "Watch live")
