"""Writes the difference between an event as it is stored and as `reconcile_event` says it should be.

Any part of it may be written twice or left for later: the next pass works out what is still missing.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now

from ..formats.reconciler import differences
from ..formats.stages import ReconciledStage, StageRecord, Takes
from ..formats.values import STAND_IN, Status, StoredPairing
from ..models import Entrant, Event, Pairing, Round, Stage, StageEntry
from . import log
from .batches import MATCHES_A_BATCH, Batches
from .broadcasts import show_entries, show_everyone
from .loading import ENTRY_COLUMNS, EntryRow
from .results.outcomes import void
from .rooms import tables
from .stages import releases

STAND_IN_NAME = "House computer"
STAND_IN_LEVEL = "normal"


def store_stage(batches: Batches, stored: StageRecord, reconciled: ReconciledStage) -> None:
    """The stage's own row goes last: until then a draw counts as not made, and is made again the same."""
    stage, due = batches.event.stage(stored.id), reconciled.record
    if due.state.released > stage.released_rounds and stage.get_format().changes_variant:
        with batches.one():
            releases.announce_game(stage, due.state.released)
    if due.takes is not Takes.LOSERS and _entries(due) != _entries(stored):
        _store_entries(batches, stage, _entries(due))
    PairingWriter(batches, stage, due.state.released).store(stored.state.pairings, due.state.pairings)
    columns = {
        "status": due.progress.value,
        "closed": due.closed,
        "lines": due.state.lines,
        "released_rounds": due.state.released,
        "proposed_round": reconciled.plan.proposal,
        "held": due.held,
        "drawn_from": due.drawn_from,
        "tie_rulings": [[list(r.entrants), r.room, r.method.value, list(r.through)] for r in due.tie_rulings],
    }
    if changed := {name: value for name, value in columns.items() if getattr(stage, name) != value}:
        with batches.one():
            if due.state.released > stage.released_rounds and due.takes is not Takes.LOSERS:
                releases.open_round(stage.event)
            elif "status" in changed:
                show_everyone(stage.event)
            for ruling in due.tie_rulings[len(stored.tie_rulings) :]:
                log.record_tie(stage, None, ruling)
            vars(stage).update(changed)
            stage.save(update_fields=changed)


def _entries(record: StageRecord) -> set[EntryRow]:
    drawn = (player for player in record.state.players if player.line is not None)
    rows: set[EntryRow] = {
        (p.id, seed, p.line, p.group, p.id in record.left) for seed, p in enumerate(drawn, 1)
    }
    return rows | {(entrant, None, None, None, False) for entrant in record.signed_up}


def _store_entries(batches: Batches, stage: Stage, due: set[EntryRow]) -> None:
    stored = set(stage.entries.values_list(*ENTRY_COLUMNS))
    staying = {row[0] for row in due}
    for leaving in batches.of([row[0] for row in stored if row[0] not in staying]):
        with batches.one():
            stage.entries.filter(entrant__in=leaving).delete()
            show_entries(leaving)
    for rows in batches.of(sorted(due - stored)):
        entries = [
            StageEntry(stage=stage, entrant_id=pk, seed=seed, line=line, group=group, left=left)
            for pk, seed, line, group, left in rows
        ]
        with batches.one():
            StageEntry.objects.bulk_create(
                entries,
                update_conflicts=True,
                unique_fields=["stage", "entrant"],
                update_fields=ENTRY_COLUMNS[1:],
            )


class PairingWriter:
    def __init__(self, batches: Batches, stage: Stage, released: int) -> None:
        self.batches, self.stage, self.released = batches, stage, released

    def store(self, stored: Sequence[StoredPairing], due: Sequence[StoredPairing]) -> None:
        if self.stage.get_format().changes_variant:
            due = [pairing._replace(variant=pairing.variant or self._game(pairing)[0]) for pairing in due]
        gone, changed, new = differences(stored, due)
        self._remove(gone)
        self._change(changed)
        self._create(new)

    def _remove(self, gone: list[StoredPairing]) -> None:
        event = self.stage.event
        reason = "ended" if event.ended_early else "earlier-result"
        for pairings in self.batches.of(gone):
            with self.batches.one():
                Pairing.objects.filter(
                    pk__in=[pairing.id for pairing in pairings if not pairing.is_called]
                ).delete()
                void(event, pairings, "cancelled" if event.status == Event.Status.CANCELLED else reason)

    def _change(self, changed: list[tuple[StoredPairing, StoredPairing]]) -> None:
        """Those that change alike, as a whole round does when it is released, share a statement."""
        alike: defaultdict[tuple[tuple[str, Any], ...], list[StoredPairing]] = defaultdict(list)
        for old, pairing in changed:
            before, after = self._columns(old), self._columns(pairing)
            alike[tuple(column for column in after.items() if column[1] != before[column[0]])].append(pairing)
        statements = [
            (dict(columns), part) for columns, pairings in alike.items() for part in self.batches.of(pairings)
        ]
        for some in self.batches.of(
            statements, MATCHES_A_BATCH if len(statements) > len(changed) // 2 else 4
        ):
            with self.batches.one():
                for columns, pairings in some:
                    self._update(columns, pairings)

    def _update(self, columns: dict[str, Any], stored_pairings: Sequence[StoredPairing]) -> None:
        pairings = self.stage.event.pairings.filter(
            pk__in=[stored_pairing.id for stored_pairing in stored_pairings]
        )
        if "variant" in columns:
            columns = columns | {"house_rules": self._game(stored_pairings[0])[1]}
        if columns.get("status") == Status.FINISHED:
            columns = columns | {
                "decided_at": now(),
                "settled": False,
                "first_score": None,
                "second_score": None,
            }
            for pairing in pairings.filter(match__isnull=False):
                tables.end(pairing, columns.get("winner_id"), Statement("table.left-stage"))
        pairings.update(**columns)
        show_entries(seat for stored_pairing in stored_pairings for seat in stored_pairing.seats)

    def _create(self, new: list[StoredPairing]) -> None:
        if numbers := {pairing.node[:2] for pairing in new}:
            with self.batches.one():
                rounds = [Round(stage=self.stage, bracket=side, number=number) for side, number in numbers]
                Round.objects.bulk_create(rounds, ignore_conflicts=True)
        for stored_pairings in self.batches.of(new):
            pairings = [self._pairing(pairing) for pairing in stored_pairings]
            with self.batches.one():
                Pairing.objects.bulk_create(pairings)
                if self.stage.status != Stage.Status.WAITING:
                    show_entries(seat for pairing in stored_pairings for seat in pairing.seats)

    def _pairing(self, pairing: StoredPairing) -> Pairing:
        (side, number, slot), (variant, house_rules) = pairing.node, self._game(pairing)
        is_forfeit = pairing.status is Status.FINISHED
        return Pairing(
            event_id=self.stage.event_id,
            stage_id=self.stage.pk,
            bracket=side.value,
            round=number,
            slot=slot,
            house_rules=house_rules,
            decided_at=now() if is_forfeit else None,
            settled=not is_forfeit,
            **self._columns(pairing) | {"variant": variant},
        )

    def _columns(self, pairing: StoredPairing) -> dict[str, Any]:
        return {
            "first_id": pairing.first,
            "second_id": self._stand_in if pairing.second == STAND_IN else pairing.second,
            "winner_id": self._stand_in if pairing.winner == STAND_IN else pairing.winner,
            "status": pairing.status.value,
            "points": pairing.points,
            "group": pairing.group,
            "rematch": pairing.rematch,
            "outcome": pairing.outcome,
            "variant": pairing.variant,
        }

    def _game(self, pairing: StoredPairing) -> tuple[str, dict[str, str]]:
        """A game that is announced for its round is blank until then."""
        kind = self.stage.get_format()
        if not (kind.changes_variant and kind.pairs_whole_round(pairing.node)):
            return self.stage.variant, self.stage.house_rules
        return self._announced.get(pairing.node.round, ("", {}))

    @cached_property
    def _announced(self) -> dict[int, tuple[str, dict[str, str]]]:
        rounds = self.stage.round_set.filter(bracket="", number__lte=self.released)
        return {row.number: (row.variant, row.house_rules) for row in rounds}

    @cached_property
    def _stand_in(self) -> int:
        defaults = {"name": STAND_IN_NAME, "bot": STAND_IN_LEVEL}
        return self.stage.event.entrants.get_or_create(status=Entrant.Status.STAND_IN, defaults=defaults)[
            0
        ].pk
