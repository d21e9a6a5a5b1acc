"""Showing what a change will do before it is made, and making it only if that still holds.

The change is rehearsed in a transaction that is rolled back. What follows from it comes from the same pure
function that would follow the real thing.
"""

import hashlib
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Protocol

from barpoint.core.actions.action import Done
from barpoint.core.effects import EffectsChanged
from barpoint.core.errors import Conflict

from .. import signals
from ..formats import side_effects
from ..formats.event_places import event_standings
from ..formats.stages import ReconciledStages, reconcile_event
from ..formats.values import STAND_IN, Status, StoredPairing
from ..models import Entrant, Event, Pairing, Stage
from . import log
from .advancing import is_finished
from .editing import editing
from .loading import as_it_stands, load_event, load_pairings
from .results.outcomes import ended_matches
from .storing import STAND_IN_NAME

Change = Callable[[], object]


class Reversals(Protocol):
    """Reads the event within the rehearsal, and then counts what the change would take back."""

    def read(self, after: Event) -> None: ...
    def bux(self, stages: ReconciledStages) -> int: ...
    def ratings(self, stages: ReconciledStages) -> int: ...


class OutdatedDraw(NamedTuple):
    """A stage whose draw stands, and who would now have qualified for it instead of whom."""

    stage: Stage
    would_qualify: list[str]
    would_not: list[str]


class InStage(NamedTuple):
    """Some players, and the stage in which something happens to them."""

    stage: Stage
    players: list[str]


@dataclass
class Consequences:
    rulings: list[str]
    voided: list[Pairing]
    #: Not saved: they are yet to be.
    called: list[Pairing]
    reopens: bool
    finishes: bool
    champions: list[str]
    bux_reversed: int
    ratings_reversed: int
    outdated_draws: list[OutdatedDraw]
    #: Who had signed up for a last chance, and is no longer in it.
    taken_out: list[InStage]
    #: Who wins a match without playing it, because their opponent is out.
    walkovers: list[InStage]
    #: A draw that stands with the same players, and the order in which they would now be seeded.
    outdated_seedings: list[InStage]
    #: The event's version, for which all this holds.
    version: int
    nonce: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def undoes_something(self) -> bool:
        return bool(self.voided or self.bux_reversed or self.ratings_reversed or self.reopens)

    @property
    def confirmation(self) -> str:
        """Unique to this preview, and a digest of all that it shows."""
        shown = (
            self.rulings,
            [(pairing.pk, pairing.status, pairing.winner_id) for pairing in self.voided],
            [(pairing.stage_id, pairing.node, str(pairing)) for pairing in self.called],
            (self.reopens, self.finishes, self.champions, self.bux_reversed, self.ratings_reversed),
            [outdated_draw[1:] for outdated_draw in self.outdated_draws],
            [
                [(each.stage.pk, each.players) for each in effect]
                for effect in (self.taken_out, self.walkovers, self.outdated_seedings)
            ],
        )
        return f"{self.nonce}.{hashlib.sha256(repr(shown).encode()).hexdigest()[:32]}"


def preview(event_id: int, change: Change) -> Consequences:
    while True:
        before = _up_to_date(event_id)
        stored = load_pairings(before, before.pairings.filter(status__in=(Status.READY, Status.FINISHED)))
        earlier = as_it_stands(before) if before.has_stages else {}
        answers: list[tuple[Any, Any]] = signals.previewing.send(Event, event=before)
        reversals: list[Reversals] = [answer for _, answer in answers]
        with editing(event_id, rehearsal=True) as after, log.collecting() as entries:
            if after.version != before.version:
                continue
            change()
            record = load_event(after)
            for each in reversals:
                each.read(after)
            names = dict(after.entrants.values_list("pk", "name")) | {STAND_IN: STAND_IN_NAME}
        break
    stages = reconcile_event(record)
    due = [(key, pairing) for key, stage in stages.items() for pairing in stage.record.state.pairings]
    was = {pairing.id for pairings in stored.values() for pairing in pairings}
    gone = was - {pairing.id for _, pairing in due}
    voided = before.pairings.filter(pk__in=gone).select_related("first", "second", "winner")
    was_over = before.status == Event.Status.FINISHED
    is_over = after.started_at is not None and after.status != Event.Status.CANCELLED and is_finished(stages)
    for stage in after.stage_list:
        stage.lines = stages[stage.pk].record.state.lines

    def named(by_stage: Mapping[int, list[int]]) -> list[InStage]:
        return [InStage(after.stage(key), [names[e] for e in some]) for key, some in by_stage.items() if some]

    return Consequences(
        rulings=[entry.text for entry in entries],
        voided=sorted(voided, key=lambda pairing: (pairing.stage_id, pairing.round, pairing.pk)),
        called=[
            _unsaved(after, key, pairing, names)
            for key, pairing in due
            if pairing.status is Status.READY and pairing.id not in was
        ],
        reopens=was_over and not is_over,
        finishes=is_over and not was_over,
        champions=[names[row.entrant] for row in event_standings(stages) if row.place == 1]
        if is_over
        else [],
        bux_reversed=sum(each.bux(stages) for each in reversals),
        ratings_reversed=sum(each.ratings(stages) for each in reversals),
        outdated_draws=outdated_draws(after, stages, names),
        taken_out=named(side_effects.taken_out(earlier, stages)),
        walkovers=named(side_effects.walkovers(record, stages)),
        outdated_seedings=named(side_effects.outdated_seedings(earlier, stages)),
        version=before.version,
    )


def _up_to_date(event_id: int) -> Event:
    """So that nothing which was going to happen anyway is put down to the change."""
    event = Event.objects.get(pk=event_id)
    if event.is_catching_up or ended_matches(event).exists():
        with editing(event_id):
            pass
        event.refresh_from_db()
    return event


def _unsaved(event: Event, stage_id: int, pairing: StoredPairing, names: dict[int, str]) -> Pairing:
    first, second = (Entrant(pk=seat, name=names[seat or 0]) for seat in pairing.seats)
    side, number, slot = pairing.node
    place = {"bracket": side.value, "round": number, "slot": slot, "group": pairing.group}
    return Pairing(event=event, stage_id=stage_id, first=first, second=second, points=pairing.points, **place)


def outdated_draws(event: Event, stages: ReconciledStages, names: dict[int, str]) -> list[OutdatedDraw]:
    found = []
    for key, stage in stages.items():
        if stage.would_qualify is not None:
            drawn = [player.id for player in stage.record.state.players]
            newly = [names[entrant] for entrant in stage.would_qualify if entrant not in drawn]
            found.append(
                OutdatedDraw(
                    event.stage(key), newly, [names[e] for e in drawn if e not in stage.would_qualify]
                )
            )
    return found


def carry_out(change: Change) -> Done:
    with log.collecting() as entries:
        return Done(change(), entries)


def confirm(event_id: int, change: Change, confirmation: str, current: Consequences | None = None) -> Done:
    """Make the change if it still does just what its preview showed. A repeat does nothing.

    `current` is a preview that has only just been made, if there is one.
    """
    confirmed = Event(pk=event_id).confirmations
    while not confirmed.filter(token=confirmation).exists():
        try:
            latest, current = current or preview(event_id, change), None
        except Conflict:
            if confirmed.filter(token=confirmation).exists():  # Its twin got there first.
                break
            raise
        is_as_shown = replace(latest, nonce=confirmation.partition(".")[0]).confirmation == confirmation
        with log.collecting() as entries, editing(event_id, only_results=True) as event:
            if event.version != latest.version or event.pairings.filter(settled=False).exists():
                continue  # Or a match has just ended, and was taken in.
            if confirmed.filter(token=confirmation).exists():
                continue
            if not is_as_shown:
                raise EffectsChanged(latest)
            confirmed.create(token=confirmation)
            return Done(change(), entries)
    return Done(None, [], is_repeat=True)
