"""What the director's desk adds to the overview: each table's clock and presence, and what to do next."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from django.core.paginator import Page
from django.db.models import Case, F, Q, QuerySet, When
from django.db.models.functions import Lower

from barpoint.core.models import User
from barpoint.core.timekeeping import from_seconds, now
from games import codec
from games.engine import Variant, get_variant
from games.models import Match

from ..events import previews
from ..events.actions import levels, may_add_stage
from ..events.all_actions import offers
from ..events.entries.regulars import to_tick
from ..events.results import reports
from ..events.rooms import tables
from ..events.stages import releases, rounds, stage_running
from ..formats.labels import group_label
from ..formats.values import STAND_IN
from ..models import DirectorCall, Entrant, Event, Invitation, Pairing, Stage
from ..pages.cards import Card, SeatView, cards_with_ids
from ..pages.overview import Overview
from ..pages.stage_view import StageView
from ..pages.window import PLAYERS

RECENT_RESULTS = 8
REGULARS = 40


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
    def reports(self) -> list[str]:
        return reports.reports_on(self.card.pairing)


@dataclass(slots=True)
class OpenTie:
    stage: Stage
    where: str
    entrants: list[Entrant]
    room: int


@dataclass(slots=True)
class SignUp:
    view: StageView
    #: Who is out of the other stages, and has not signed up.
    others: list[Entrant]
    unlisted: int


class Desk(Overview):
    @cached_property
    def calls(self) -> list[DirectorCall]:
        waiting = self.event.calls.filter(answered_at=None).order_by("pk")
        return list(waiting.select_related("entrant", "pairing__first", "pairing__second"))

    def _ready(self) -> QuerySet[Pairing]:
        """Those that need the director come first. If none is called, those in play or reported."""
        ready, alerted = super()._ready(), Q(disputed=True) | Q(match__pause=Match.Pause.DESERTED)
        if not self.event.get_pacing().calls_matches:
            ready = ready.exclude(match=None, reported_by=None)
        if cap := self.event.round_cap_minutes:
            alerted |= Q(called_at__lte=now() - timedelta(minutes=cap))
        return ready.order_by(Case(When(alerted, then=0), default=1), *ready.query.order_by)

    @cached_property
    def tables(self) -> list[DeskTable]:
        return [
            DeskTable(card, _seats(card), self._alert(card.pairing), tables.awaits_start(card.pairing))
            for card in self.at_tables
        ]

    def _by_name(self, ids: Iterable[int], most: int | None = PLAYERS) -> list[Entrant]:
        return list(self.event.entrants.filter(pk__in=list(ids)).order_by(Lower("name"))[:most])

    @cached_property
    def overdue(self) -> int:
        return super()._ready().filter(match=None, play_by__lte=now()).count()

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
        decided = self.event.pairings.filter(status=Pairing.Status.FINISHED)
        latest = decided.order_by(F("decided_at").desc(nulls_first=True), "pk")[:RECENT_RESULTS]
        return cards_with_ids(self.event, latest.values_list("pk", flat=True))

    @cached_property
    def proposed_with_wins(self) -> "Page[Card] | None":
        """After the first round, each seat shows its player's wins in place of a score."""
        view = self.proposing
        if view is None:
            return None
        wins = {row.entrant: row.wins for row in view.reconciled.plan.standings if view.stage.released_rounds}
        cards = view.page_of_cards(view.proposed)
        for card in cards:
            for seat in card.seats:
                seat.score = wins.get(seat.entrant.pk, "") if seat.entrant else ""
        return cards

    @cached_property
    def sitting_out(self) -> list[Entrant]:
        """Who is in the proposed draw, but in no pairing of its first round."""
        if self.proposing is None:
            return []
        seated = {seat for pairing in self.proposing.proposed for seat in pairing.seats}
        return self._by_name(pk for pk in self.proposing.reconciled.still_in if pk not in seated)

    @property
    def can_swap(self) -> bool:
        stage = self.proposing.stage if self.proposing else None
        return stage is not None and stage.get_format().can_swap(stage.released_rounds)

    @property
    def games_on_offer(self) -> list[Variant]:
        return (
            [get_variant(key) for key in releases.pool_on_offer(self.proposing.stage)]
            if self.proposing
            else []
        )

    @cached_property
    def outdated_round(self) -> Stage | None:
        """A stage whose round was paired before somebody came or left, and can still be paired again."""
        for view in self.stages:
            if view.stage.get_format().pairs_afresh and view.at_tables:
                seated = {seat for pairing in view.own.latest_round for seat in pairing.seats} - {
                    None,
                    STAND_IN,
                }
                if seated != view.reconciled.still_in and rounds.can_pair_again(view.stage):
                    return view.stage
        return None

    @cached_property
    def tie(self) -> OpenTie | None:
        for view in self.stages:
            for tie in view.reconciled.open_ties:
                where = group_label(tie.group) if tie.group and view.stage.groups > 1 else view.stage.name
                return OpenTie(view.stage, where, self._by_name(tie.entrants, None), tie.room)
        return None

    @cached_property
    def outdated_draws(self) -> list[previews.OutdatedDraw]:
        if all(stage.would_qualify is None for stage in self.reconciled.values()):
            return []
        return previews.outdated_draws(
            self.event, self.reconciled, dict(self.event.entrants.values_list("pk", "name"))
        )

    @cached_property
    def sign_ups(self) -> list[SignUp]:
        found = []
        for view in self.stages:
            if view.stage.takes == Stage.Takes.SIGN_UP and not view.stage.closed and self.event.is_under_way:
                out = (
                    set(stage_running.may_sign_up(view.stage, self.reconciled))
                    - view.reconciled.record.signed_up
                )
                found.append(SignUp(view, self._by_name(out), max(0, len(out) - PLAYERS)))
        return found

    @property
    def has_unpaid_purse(self) -> bool:
        return not self.event.pays_bux and any(stage.purse for stage in self.event.stage_list)

    @property
    def stage_offers(self) -> list[tuple[Stage, list[tuple[str, str]]]]:
        return [(stage, offers(stage)) for stage in self.event.stage_list]

    @property
    def may_add_stage(self) -> bool:
        return may_add_stage(self.event)

    @property
    def held(self) -> list[Pairing]:
        return list(filter(tables.awaits_start, self._timed))

    @property
    def running(self) -> list[Pairing]:
        return list(filter(tables.stop_time, self._timed))

    @property
    def held_tables(self) -> int:
        return len(self.held)

    @property
    def ready_tables(self) -> int:
        """Held tables at which both players are seated."""
        held = (pairing.match for pairing in self.held)
        return sum(match is None or match.status == Match.Status.HELD for match in held)

    @cached_property
    def everyone(self) -> "Page[Entrant]":
        """By name, unless the order of entry is about to be the seeding."""
        entered = self.event.entrants.exclude(status=Entrant.Status.STAND_IN)
        order_matters = self.event.seeding == Event.Seeding.AS_ENTERED and not self.event.started_at
        return self.window.of(entered.order_by("pk" if order_matters else Lower("name")), PLAYERS)

    @cached_property
    def _to_tick(self) -> list[tuple[int, str]]:
        return to_tick(self.event)

    @property
    def regulars(self) -> list[tuple[int, str]]:
        return self._to_tick[:REGULARS]

    @property
    def other_members(self) -> int:
        return max(0, len(self._to_tick) - REGULARS)

    @cached_property
    def invitations(self) -> list[Invitation]:
        return list(self.event.invitations.select_related("member", "user").order_by("pk"))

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
            is_ticked_now = not self.event.is_online and not self.why_it_cannot_start and self.regulars
            return "start" if self.forecast or is_ticked_now else "gather"
        if status != Event.Status.RUNNING:
            return status
        steps = {
            "release": self.proposing,
            "break-tie": self.tie,
            "pair-again": self.outdated_round,
            "call-start": self.held_tables,
            "attend": self.calls or any(table.alert for table in self.tables),
            "overdue": self.overdue,
            "call-stop": self.stops_at and self.event.get_pacing().calls_matches,
            "sign-up": self.sign_ups and not any(view.at_tables for view in self.stages),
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
