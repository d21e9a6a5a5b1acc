"""Everything that an event's pages show, from a fixed number of queries, each for what is in view."""

from datetime import datetime
from functools import cached_property
from typing import Any

from django.core.paginator import Page
from django.db.models import F, QuerySet

from barpoint.core.timekeeping import now
from games.engine.variants import variant_classes

from ..events.loading import outline_of
from ..events.rooms import tables
from ..formats import FormatError, Layout
from ..formats.base import MIN_ENTRANTS
from ..formats.outline import forecast
from ..formats.stages import ReconciledStages
from ..models import Entrant, Event, Pairing, Stage
from . import standings
from .cards import Card, SeatView, cards_with_ids, pairings_to_show
from .snapshot import Snapshot, snapshot_of
from .stage_view import StageView
from .standings import Column, Table
from .window import MATCHES, PLAYERS, SCREEN, Window

Status = Pairing.Status


class Overview:
    def __init__(self, event: Event, window: Window = SCREEN) -> None:
        self.event, self.window = event, window

    @cached_property
    def snapshot(self) -> Snapshot:
        return snapshot_of(self.event)

    @property
    def reconciled(self) -> ReconciledStages:
        return self.snapshot.reconciled

    @cached_property
    def stages(self) -> list[StageView]:
        """Other packages' columns go into one table: that of the whole event, if it is shown."""
        return [
            StageView(stage, self.snapshot, self.window, self._extras * (stage == self.leading_stage))
            for stage in self.event.stage_list
        ]

    @property
    def stages_to_lead_with(self) -> list[StageView]:
        """Groups that are over give way to the knockout that follows them."""
        return sorted(self.stages, key=lambda view: view.own.is_finished and view.leads_on)

    # Entries.

    def with_status(self, *statuses: str) -> QuerySet[Entrant]:
        return self.event.entrants.filter(status__in=statuses).order_by("pk")

    @cached_property
    def playing(self) -> "Page[Entrant]":
        return self.window.of(self.with_status(Entrant.Status.ACTIVE), PLAYERS)

    @cached_property
    def waiting_list(self) -> "Page[Entrant]":
        return self.window.of(self.with_status(Entrant.Status.WAITING), PLAYERS)

    @property
    def field(self) -> int:
        return self.playing.paginator.count

    @cached_property
    def checked_in(self) -> int:
        return self.with_status(Entrant.Status.ACTIVE).filter(checked_in=True).count()

    @cached_property
    def _outlook(self) -> tuple[str, str]:
        try:
            enough = self.field >= MIN_ENTRANTS
            return forecast(outline_of(self.event.stage_list), self.field) if enough else "", ""
        except FormatError as error:
            return "", str(error)

    @property
    def forecast(self) -> str:
        return self._outlook[0]

    @property
    def why_it_cannot_start(self) -> str:
        return self._outlook[1]

    # What is being played.

    def _ready(self) -> QuerySet[Pairing]:
        return self.event.pairings.filter(status=Status.READY).order_by(F("table").asc(nulls_last=True), "pk")

    @cached_property
    def at_tables(self) -> "Page[Card]":
        page: Page[Any] = self.window.of(self._ready().values_list("pk", flat=True), MATCHES)
        page.object_list = cards_with_ids(self.event, page)
        return page

    @cached_property
    def _timed(self) -> list[Pairing]:
        """All that are on, in view or not, since one START and one STOP serve them all."""
        keys = [key for key, variant in variant_classes().items() if variant.timed]
        return list(pairings_to_show(self.event).filter(status=Status.READY, variant__in=keys))

    @cached_property
    def proposing(self) -> StageView | None:
        return next((view for view in self.stages if view.proposed), None)

    @cached_property
    def byes(self) -> list[Card]:
        pairings = [pairing for view in self.stages for pairing in view.own.byes]
        return cards_with_ids(self.event, (pairing.id for pairing in self.window.of(pairings, MATCHES)))

    @property
    def progress(self) -> str:
        if not self.event.is_under_way:
            return ""
        if not self.event.has_stages:
            return self.stages[0].progress
        running = [view for view in self.stages if view.stage.status == Stage.Status.RUNNING]
        return " ".join(f"{view.stage.name}: {view.progress}" for view in running)

    def seating(self, *, for_director: bool) -> list[tuple[SeatView, SeatView, Card]]:
        """Each player of the round in hand by name, with their opponent: a list for the wall.

        A whole draw is public before its release. A round that is only proposed is the director's.
        """
        pairings = {}
        for view in self.stages:
            if view.proposed and (for_director or not view.stage.proposal_label):
                pairings.update({pairing.id: pairing for pairing in view.proposed})
            elif view.stage.status == Stage.Status.RUNNING or view.at_tables:
                pairings.update({pairing.id: pairing for pairing in view.own.latest_round + view.own.byes})
        cards = cards_with_ids(
            self.event, pairings or (pairing.id for pairing in self.stages[-1].own.latest_round)
        )
        seats = [(a, b, card) for card in cards for a, b in (card.seats, card.seats[::-1]) if a.entrant]
        return sorted(seats, key=lambda line: str(line[0].entrant).casefold())

    @property
    def opens_at(self) -> datetime | None:
        moment = self.event.round_opens_at
        return moment if moment and moment > now() and any(view.at_tables for view in self.stages) else None

    @cached_property
    def stops_at(self) -> datetime | None:
        """The next STOP of a timed game."""
        return min(filter(None, map(tables.stop_time, self._timed)), default=None)

    @property
    def was_stopped(self) -> bool:
        """At real boards, where nothing else would say so."""
        return not self.stops_at and any(pairing.stops_at for pairing in self._timed)

    # Standings.

    @cached_property
    def _extras(self) -> list[Column]:
        shown = [] if self.window.is_whole else standings.extra_columns
        return list(filter(None, (column(self.event) for column in shown)))

    @cached_property
    def leading_stage(self) -> Stage | None:
        """The stage whose own table is the event's standings, for as long as nobody has gone on from it."""
        first, *later = self.event.stage_list
        alone = all(stage.status == Stage.Status.WAITING for stage in later)
        return first if alone and not (later and first.get_format().layout is Layout.TREE) else None

    @cached_property
    def standings(self) -> Table:
        """Of the whole event."""
        if self.leading_stage and self.leading_stage.get_format().layout is not Layout.CROSS_TABLE:
            return self.stages[0].standings
        page = self.window.of(self.snapshot.lines, PLAYERS)
        ids = [line.standing.entrant for line in page]
        names, bux = standings.people(self.event, ids), standings.bux_of(self.event, ids)
        rows = standings.rows_of(page, names, bux, self._extras)
        standings.mark_who_is_in(self.event, rows, self.snapshot.lines)
        standings.mark_forfeits(rows, (stage.matches_of for stage in self.snapshot.stages.values()))
        title = "Final standings" if self.event.status == Event.Status.FINISHED else "Standings"
        if self.event.has_stages:
            title = f"{title} of the whole event"
        return Table(title, rows, self._extras, page)

    @cached_property
    def champions(self) -> list[Entrant]:
        return list(self.with_status(Entrant.Status.ACTIVE, Entrant.Status.WITHDRAWN).filter(final_place=1))

    @property
    def has_trees(self) -> bool:
        return any(view.own.sheet.inlets for view in self.stages)
