"""One stage as pages show it: its rounds, its draw and its standings."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

from django.core.paginator import Page

from games.engine import Variant, get_variant

from ..bux.purses import Purse
from ..formats import Layout
from ..formats.base import count_of
from ..formats.champions import champions_of
from ..formats.labels import group_label
from ..formats.sheet_layout import Part
from ..formats.values import StoredPairing
from ..models import Entrant, Event, Stage
from . import standings
from .cards import Card, cards_with_ids
from .snapshot import Line, Snapshot
from .standings import Cell, Column, Person, Row, Table
from .trees import Tree, Trees
from .window import MATCHES, PARTS, PLAYERS, WHOLE_DRAW, Window

LEFT_EARLY = "If somebody leaves before playing half of their matches, those matches count for nobody."


class StageView:
    def __init__(self, stage: Stage, snapshot: Snapshot, window: Window, extras: list[Column]) -> None:
        self.stage, self.snapshot, self.window, self.extras = stage, snapshot, window, extras
        self.own, self.reconciled = snapshot.stages[stage.pk], snapshot.reconciled[stage.pk]

    @property
    def layout(self) -> Layout:
        return self.stage.get_format().layout

    @property
    def is_decided(self) -> bool:
        """Cancelling an event finishes its stages too, but decides nothing."""
        return self.own.is_finished and self.stage.event.status != Event.Status.CANCELLED

    def cards(self, pairings: Sequence[StoredPairing]) -> list[Card]:
        return cards_with_ids(self.stage.event, (pairing.id for pairing in pairings))

    def page_of_cards(self, pairings: Sequence[StoredPairing]) -> "Page[Card]":
        page: Page[Any] = self.window.of(pairings, MATCHES)
        page.object_list = self.cards(page)
        return page

    # The round in hand.

    @property
    def at_tables(self) -> list[StoredPairing]:
        return self.own.ready

    @property
    def proposed(self) -> list[StoredPairing]:
        return self.own.next_round if self.stage.proposed_round else []

    @cached_property
    def latest_round(self) -> "Page[Card]":
        return self.page_of_cards(self.own.latest_round)

    @cached_property
    def play_offs(self) -> list[Card]:
        return self.cards(self.own.play_offs)

    @property
    def progress(self) -> str:
        stage = self.stage
        if self.proposed and not stage.proposal_label:
            return "The director may still change this draw."
        if self.proposed:
            return f"{stage.proposal_label} is about to be released."
        still_on = f"{count_of(len(self.at_tables), 'match', 'matches')} still on."
        if stage.get_format().starts_together:
            return f"Round {stage.released_rounds}{f' of {stage.rounds}' if stage.rounds else ''}, {still_on}"
        if self.layout is Layout.CROSS_TABLE:
            return f"{self.own.played} of {len(self.own.pairings)} played, {still_on}"
        return f"{count_of(self.own.in_contention, 'player').capitalize()} left, {still_on}"

    @cached_property
    def game(self) -> Variant | None:
        """What is being played. A Twisted Sister has no game between its rounds."""
        if not self.stage.get_format().changes_variant:
            return self.stage.get_variant()
        return next((card.pairing.get_variant() for card in self.cards(self.at_tables[:1])), None)

    @cached_property
    def signed_up(self) -> list[Entrant]:
        return sorted(self.stage.event.entrants.filter(pk__in=self.reconciled.record.signed_up), key=str)

    # The draw.

    @cached_property
    def parts(self) -> "Page[Part]":
        parts, size = self.own.parts(self.window.size), self.window.size
        if self.window.only_in_play:
            return self.window.of(self.own.parts_in_play(size), WHOLE_DRAW)
        page = self.window.of(parts, WHOLE_DRAW if len(parts) <= WHOLE_DRAW else PARTS)
        if self.window.page is None and page.has_other_pages():
            return page.paginator.page(parts.index(self.own.parts_in_play(size)[0]) // PARTS + 1)
        return page

    @cached_property
    def trees(self) -> list[Tree]:
        in_play = self.own.parts_in_play(self.window.size)
        return Trees(self.stage, self.snapshot, list(self.parts), in_play).filled_in()

    # Standings.

    @cached_property
    def standings(self) -> Table:
        page = self.window.of(self.own.lines, PLAYERS)
        rows, names = self._rows(page)
        table = Table("Final standings" if self.is_decided else "Standings", rows, self.extras, page)
        if self.layout is Layout.TREE:
            standings.mark_who_is_in(self.stage.event, rows, self.own.lines)
            standings.mark_forfeits(rows, [self.own.matches_of])
            return table
        table.rounds = self._round_games()
        some_are_out = any(not row.line.is_in and row.entrant.status == Entrant.Status.ACTIVE for row in rows)
        for row in rows:
            row.tags += ["still in"] * (some_are_out and row.line.is_in)
            row.cells = [[] for _ in table.rounds]
            for pairing in self.own.matches_of.get(row.entrant.pk, ()):
                if pairing.node.round <= len(table.rounds):
                    row.cells[pairing.node.round - 1].append(
                        standings.cell_of(pairing, row.entrant.pk, names)
                    )
        return table

    def _rows(self, lines: Sequence[Line]) -> tuple[list[Row], dict[int, Person]]:
        """With the names of their opponents, where there are cells to show them in."""
        event, ids = self.stage.event, [line.standing.entrant for line in lines]
        pairings = [] if self.layout is Layout.TREE else [self.own.matches_of.get(pk, ()) for pk in ids]
        names = standings.people(event, [*ids, *(seat for own in pairings for f in own for seat in f.seats)])
        return standings.rows_of(lines, names, standings.bux_of(event, ids, self.stage), self.extras), names

    def _round_games(self) -> list[str]:
        """For each released round, its game's name if that changes."""
        keys, named = self.own.variants_by_round, self.stage.get_format().changes_variant
        return [
            get_variant(keys[number]).name if named and keys.get(number) else ""
            for number in range(1, max(keys, default=0) + 1)
        ]

    @cached_property
    def groups(self) -> "Page[Table]":
        members = [list(lines) for _, lines in groupby(self.own.lines, key=lambda line: line.standing.group)]
        page: Page[Any] = self.window.of(members, max(1, PLAYERS // max(map(len, members), default=1)))
        rows, names = self._rows([line for lines in page for line in lines])
        by_group = groupby(rows, key=lambda row: row.standing.group)
        page.object_list = [self._group(number, list(own), names) for number, own in by_group]
        return page

    def _group(self, number: int | None, rows: list[Row], names: dict[int, Person]) -> Table:
        if number is None:
            return Table("Not in the draw", rows, [])
        for row in rows:
            cells: dict[int | None, list[Cell]] = {other.entrant.pk: [] for other in rows}
            for pairing in self.own.matches_of.get(pk := row.entrant.pk, ()):
                cells[standings.opponent_in(pairing, pk)].append(standings.cell_of(pairing, pk, names))
            row.cells = list(cells.values())
        standings.explain_ties(rows)
        notes = [LEFT_EARLY] * any(not row.standing.in_contention for row in rows)
        return Table(
            group_label(number) if self.stage.groups > 1 else "Cross-table", rows, self.extras, notes=notes
        )

    @property
    def leads_on(self) -> bool:
        return any(other.source_id == self.stage.pk and other.places for other in self.stage.event.stage_list)

    @cached_property
    def champions(self) -> list[Entrant]:
        first = champions_of(self.reconciled, self.snapshot.reconciled) if self.is_decided else []
        return list(self.stage.event.entrants.filter(pk__in=first).order_by("pk"))

    @cached_property
    def purse(self) -> Purse:
        return Purse(self.stage, self.reconciled)
