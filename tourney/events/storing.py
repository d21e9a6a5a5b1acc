"""Writes the difference between an event as it is stored and as `formats.stages.settle` says it should be.

Any part of it may be written twice or left for later: the next pass works out what is still missing.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now

from ..formats.reconciler import differences
from ..formats.stages import SettledStage, StageRecord, Takes
from ..formats.values import STAND_IN, Fact, Status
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


def store_stage(batches: Batches, stored: StageRecord, settled: SettledStage) -> None:
    """The stage's own row goes last: until then a draw counts as not made, and is made again the same."""
    stage, due = batches.event.stage(stored.id), settled.record
    if due.state.released > stage.released_rounds and stage.rules.changes_variant:
        with batches.one():
            releases.announce_game(stage, due.state.released)
    if due.takes is not Takes.LOSERS and _entries(due) != _entries(stored):
        _store_entries(batches, stage, _entries(due))
    PairingWriter(batches, stage, due.state.released).store(stored.state.facts, due.state.facts)
    columns = {
        "status": due.progress.value,
        "closed": due.closed,
        "lines": due.state.lines,
        "released_rounds": due.state.released,
        "proposed_round": settled.plan.proposal,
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

    def store(self, stored: Sequence[Fact], due: Sequence[Fact]) -> None:
        if self.stage.rules.changes_variant:
            due = [fact._replace(variant=fact.variant or self._game(fact)[0]) for fact in due]
        gone, changed, new = differences(stored, due)
        self._remove(gone)
        self._change(changed)
        self._create(new)

    def _remove(self, gone: list[Fact]) -> None:
        event = self.stage.event
        reason = "ended" if event.ended_early else "earlier-result"
        for facts in self.batches.of(gone):
            with self.batches.one():
                Pairing.objects.filter(pk__in=[fact.id for fact in facts if not fact.is_called]).delete()
                void(event, facts, "cancelled" if event.status == Event.Status.CANCELLED else reason)

    def _change(self, changed: list[tuple[Fact, Fact]]) -> None:
        """Those that change alike, as a whole round does when it is released, share a statement."""
        alike: defaultdict[tuple[tuple[str, Any], ...], list[Fact]] = defaultdict(list)
        for old, fact in changed:
            before, after = self._columns(old), self._columns(fact)
            alike[tuple(column for column in after.items() if column[1] != before[column[0]])].append(fact)
        statements = [
            (dict(columns), part) for columns, facts in alike.items() for part in self.batches.of(facts)
        ]
        for some in self.batches.of(
            statements, MATCHES_A_BATCH if len(statements) > len(changed) // 2 else 4
        ):
            with self.batches.one():
                for columns, facts in some:
                    self._update(columns, facts)

    def _update(self, columns: dict[str, Any], facts: Sequence[Fact]) -> None:
        pairings = self.stage.event.pairings.filter(pk__in=[fact.id for fact in facts])
        if "variant" in columns:
            columns = columns | {"house_rules": self._game(facts[0])[1]}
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
        show_entries(seat for fact in facts for seat in fact.seats)

    def _create(self, new: list[Fact]) -> None:
        if numbers := {fact.node[:2] for fact in new}:
            with self.batches.one():
                rounds = [Round(stage=self.stage, bracket=side, number=number) for side, number in numbers]
                Round.objects.bulk_create(rounds, ignore_conflicts=True)
        for facts in self.batches.of(new):
            pairings = [self._pairing(fact) for fact in facts]
            with self.batches.one():
                Pairing.objects.bulk_create(pairings)
                if self.stage.status != Stage.Status.WAITING:
                    show_entries(seat for fact in facts for seat in fact.seats)

    def _pairing(self, fact: Fact) -> Pairing:
        (side, number, slot), (variant, house_rules) = fact.node, self._game(fact)
        is_forfeit = fact.status is Status.FINISHED
        return Pairing(
            event_id=self.stage.event_id,
            stage_id=self.stage.pk,
            bracket=side.value,
            round=number,
            slot=slot,
            house_rules=house_rules,
            decided_at=now() if is_forfeit else None,
            settled=not is_forfeit,
            **self._columns(fact) | {"variant": variant},
        )

    def _columns(self, fact: Fact) -> dict[str, Any]:
        return {
            "first_id": fact.first,
            "second_id": self._stand_in if fact.second == STAND_IN else fact.second,
            "winner_id": self._stand_in if fact.winner == STAND_IN else fact.winner,
            "status": fact.status.value,
            "points": fact.points,
            "group": fact.group,
            "rematch": fact.rematch,
            "outcome": fact.outcome,
            "variant": fact.variant,
        }

    def _game(self, fact: Fact) -> tuple[str, dict[str, str]]:
        """A game that is announced for its round is blank until then."""
        if fact.node.side or not self.stage.rules.changes_variant:
            return self.stage.variant, self.stage.house_rules
        return self._announced.get(fact.node.round, ("", {}))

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
