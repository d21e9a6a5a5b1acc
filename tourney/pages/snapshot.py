"""What follows from an event's results, worked out once for each change and shared by all its pages.

It holds plain values only. Names, tables and live scores are read afresh, for just what is in view.
"""

import threading
from collections import defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..events.loading import load_event
from ..formats import Layout, Side, Standing
from ..formats.draw_sheet import DrawSheet
from ..formats.event_places import event_standings
from ..formats.sheet_layout import Part, Size, lay_out
from ..formats.stages import Progress, ReconciledStage, ReconciledStages, Takes, engaged, reconcile_event
from ..formats.values import Status, StoredPairing
from ..models import Event

EVENTS_KEPT = 8


class Line(NamedTuple):
    """A player's standing as it can honestly be shown while play goes on."""

    standing: Standing
    #: None where it says nothing yet.
    place: int | None
    is_in: bool = False
    #: The worst place that is left to them in a knockout.
    sure_of: int | None = None
    #: In the standings of a whole event, the stage in which they play on.
    stage: int | None = None


def still_in_first(line: Line) -> tuple[bool, int, int, int]:
    place = line.sure_of if line.is_in else line.place
    return not line.is_in, line.stage or 0, place or line.standing.place, -line.standing.wins


class StageSnapshot:
    def __init__(self, reconciled: ReconciledStage) -> None:
        self.reconciled, self.plan = reconciled, reconciled.plan
        self.format, self.state = reconciled.record.format, reconciled.record.state
        self.is_finished = reconciled.record.progress is Progress.FINISHED
        self.pairings = {
            pairing.node: pairing
            for pairing in self.state.pairings
            if pairing.node.side is not Side.TIE_BREAK
        }
        self.play_offs = [pairing for pairing in self.state.pairings if pairing.node.side is Side.TIE_BREAK]
        self.ready = [pairing for pairing in self.state.pairings if pairing.status is Status.READY]
        self.played = sum(pairing.status is Status.FINISHED for pairing in self.pairings.values())
        self._parts: dict[Size, list[Part]] = {}
        self._in_play: dict[Size, list[Part]] = {}

    def _round(self, number: int) -> list[StoredPairing]:
        return [
            f for node, f in self.pairings.items() if node.round == number and node.side is not Side.BOTTOM
        ]

    @cached_property
    def next_round(self) -> list[StoredPairing]:
        return self._round(self.state.released + 1)

    @cached_property
    def latest_round(self) -> list[StoredPairing]:
        """Where a round's tables begin together: all of it, with its bye. Otherwise, what is being played."""
        return (
            self._round(self.state.released) + self.play_offs if self.format.starts_together else self.ready
        )

    @cached_property
    def byes(self) -> list[StoredPairing]:
        """Of the rounds that are on, unless their players have already gone on to a match."""
        rounds = {pairing.node[:2] for pairing in self.ready}
        byes = [f for node, f in self.pairings.items() if f.status is Status.BYE and node[:2] in rounds]
        called = (f for f in self.pairings.values() if f.is_called) if byes else ()
        latest = {seat: pairing.node for pairing in called for seat in pairing.seats}
        order = {node: position for position, node in enumerate(self.pairings)}
        return [bye for bye in byes if order[latest.get(bye.winner, bye.node)] <= order[bye.node]]

    @cached_property
    def matches_of(self) -> dict[int | None, list[StoredPairing]]:
        found = defaultdict(list)
        for pairing in self.pairings.values():
            found[pairing.first].append(pairing)
            found[pairing.second].append(pairing)
        return dict(found)

    @cached_property
    def variants_by_round(self) -> dict[int, str]:
        return {
            node.round: f.variant for node, f in self.pairings.items() if node.round <= self.state.released
        }

    @cached_property
    def in_contention(self) -> int:
        return sum(row.in_contention for row in self.plan.standings)

    @cached_property
    def sheet(self) -> DrawSheet:
        if self.format.layout is not Layout.TREE:
            return DrawSheet({})
        return DrawSheet(self.plan.meetings, () if self.is_finished else self.format.rounds_ahead(self.state))

    def parts(self, size: Size) -> list[Part]:
        if size not in self._parts:
            self._parts[size] = lay_out(self.sheet, self.format, self.state.lines, size)
        return self._parts[size]

    def parts_in_play(self, size: Size) -> list[Part]:
        """Those in which somebody has a match to come; when it is all over, the end of each section."""
        if size not in self._in_play:
            to_come = {
                node
                for node, meeting in self.sheet.meetings.items()
                if meeting.losers is None and (meeting.first or meeting.second) and not self.is_finished
            }
            parts = self.parts(size)
            in_play = [part for part in parts if not to_come.isdisjoint(part.nodes)]
            self._in_play[size] = in_play or [part for part in parts if part.number == part.of]
        return self._in_play[size]

    @cached_property
    def lines(self) -> list[Line]:
        rows = self.plan.standings
        if self.is_finished:
            return [Line(row, row.place) for row in rows]
        if self.format.layout is not Layout.TREE:
            return [Line(row, row.place if self.played else None, row.in_contention) for row in rows]
        active = {player.id for player in self.state.players if player.active}
        lines = []
        for row in rows:
            place, is_in = self.sheet.prospects.get(row.entrant, (None, row.in_contention))
            if row.entrant in active:
                lines.append(Line(row, None, True, place) if is_in else Line(row, place))
            else:
                lines.append(Line(row, None))
        return sorted(lines, key=still_in_first)


class Snapshot:
    def __init__(self, reconciled: ReconciledStages) -> None:
        self.reconciled = reconciled
        self.stages = {pk: StageSnapshot(stage) for pk, stage in reconciled.items()}

    @classmethod
    def of(cls, event: Event) -> "Snapshot":
        return cls(reconcile_event(replace(load_event(event), auto=False, in_step=not event.is_catching_up)))

    @cached_property
    def lines(self) -> list[Line]:
        """Of the whole event."""
        rows = event_standings(self.reconciled)
        if all(stage.is_finished for stage in self.stages.values()):
            return [Line(row, row.place) for row in rows]
        places: dict[int, int | None] = {}
        playing: dict[int, tuple[int | None, int]] = {}
        final = {row.entrant: row.place for row in rows}
        for pk, stage in self.stages.items():
            decides, from_the_top = self._decides_places(pk)
            for line in stage.lines:
                entrant = line.standing.entrant
                if line.is_in or (entrant in stage.plan.still_in and not stage.is_finished):
                    playing[entrant] = line.sure_of, pk
                if decides and stage.is_finished:
                    places[entrant] = final[entrant]
                elif decides:
                    places[entrant] = line.place if from_the_top and stage.sheet.inlets else None
        not_out = engaged(self.reconciled, [stage.record for stage in self.reconciled.values()])
        lines = []
        for row in rows:
            if row.entrant in playing and row.entrant in not_out:
                lines.append(Line(row, None, True, *playing[row.entrant]))
            else:
                lines.append(Line(row, places.get(row.entrant)))
        return sorted(lines, key=still_in_first)

    def _decides_places(self, pk: int) -> tuple[bool, bool]:
        """Whether the event's places follow this stage's, and whether they are the very same numbers."""
        record = self.reconciled[pk].record
        if record.source is None or record.takes is not Takes.PLACES or record.places is None:
            return record.source is None, record.source is None
        decides, from_the_top = self._decides_places(record.source)
        return decides, from_the_top and record.places.first == 1


class _Latest:
    """Of one event. Its pages are all rendered again at once, and the others wait for the first."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.kept: tuple[tuple[int, ...], Snapshot] | None = None

    def of(self, event: Event) -> Snapshot:
        # With the stages' random seeds, since an id can be used again after a backup is restored.
        version = (event.version, *(stage.seed for stage in event.stage_list))
        with self.lock:
            if self.kept is None or self.kept[0] != version:
                self.kept = version, Snapshot.of(event)
            return self.kept[1]


@lru_cache(maxsize=EVENTS_KEPT)
def _latest(event_id: int) -> _Latest:
    return _Latest()


def snapshot_of(event: Event) -> Snapshot:
    return _latest(event.pk).of(event)
