"""A whole event as a pure function: its stages as stored in, its stages as they should be out.

Storing a change, previewing one and showing an event all go through `reconcile_event`.
"""

import random
import zlib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from .base import MIN_ENTRANTS, Format
from .qualifying import Places, Qualifying, Tie, TieRuling
from .reconciler import Lengths, Reconciled, as_stored, call_players, reconcile
from .values import Node, Origin, Plan, Player, Presence, Side, StageState, Status


class Takes(StrEnum):
    EVERYONE = ""
    PLACES = "places"
    LOSERS = "losers"
    SIGN_UP = "sign-up"


class Progress(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    FINISHED = "finished"


@dataclass(frozen=True)
class StageRecord:
    """A stage as it is stored."""

    id: int
    format: Format
    state: StageState
    takes: Takes = Takes.EVERYONE
    source: int | None = None
    places: Places | None = None
    progress: Progress = Progress.WAITING
    #: Entries are closed: the event has started or, in a sign-up stage, the director has started it.
    closed: bool = False
    #: The next round waits for the director, for once.
    held: bool = False
    lengths: Lengths = field(default_factory=dict)
    #: For its random draw, and for lots.
    seed: int = 0
    #: Who has declined it, or has been put back into another stage.
    left: frozenset[int] = frozenset()
    signed_up: frozenset[int] = frozenset()
    tie_rulings: tuple[TieRuling, ...] = ()
    #: A checksum of the source's results when the qualifiers were drawn.
    drawn_from: int = 0


@dataclass(frozen=True)
class EventRecord:
    stages: Sequence[StageRecord]
    presences: Mapping[int, Presence]
    #: The server makes the director's calls: it releases rounds and draws lots.
    auto: bool = False
    paused: bool = False
    ended: bool = False
    #: Nobody has two pairings ready at once. Players who find their own times may.
    one_at_a_time: bool = True
    #: The pairings are known to be as they should, so only plans and standings are wanted.
    in_step: bool = False


@dataclass
class ReconciledStage:
    record: StageRecord
    plan: Plan
    qualifying: Qualifying | None = None
    #: Where a draw stands although a correction has changed its source: who would now have qualified.
    would_qualify: list[int] | None = None

    @property
    def open_ties(self) -> list[Tie]:
        return self.qualifying.open_ties if self.qualifying else []

    @property
    def still_in(self) -> set[int]:
        return set() if self.record.progress is Progress.FINISHED else set(self.plan.still_in)


ReconciledStages = dict[int, ReconciledStage]


def reconcile_event(event: EventRecord) -> ReconciledStages:
    done: ReconciledStages = {}
    pairings: dict[int, Reconciled] = {}
    # A sign-up stage holds only those who are out of the others, so it and what it feeds come last.
    for record in sorted(event.stages, key=lambda record: bool(_sign_ups_above(record, event))):
        record, would_qualify = _fill(record, event, done)
        done[record.id], pairings[record.id] = _play(record, event)
        done[record.id].would_qualify = would_qualify
    call_players(
        [pairings[record.id] for record in event.stages],
        paused=event.paused,
        one_at_a_time=event.one_at_a_time,
    )
    return {record.id: done[record.id] for record in event.stages}


def _sign_ups_above(record: StageRecord, event: EventRecord) -> set[int]:
    source = next((other for other in event.stages if other.id == record.source), None)
    own = {record.id} if record.takes is Takes.SIGN_UP else set()
    return own | (_sign_ups_above(source, event) if source else set())


def _onward(record: StageRecord, stages: Iterable[StageRecord]) -> list[StageRecord]:
    return [other for other in stages if other.source == record.id and other.places]


def engaged(stages: ReconciledStages, all_stages: Collection[StageRecord]) -> set[int]:
    """Who is not out of these stages: they still play in one, may go on from it, or have won it."""
    entrants: set[int] = set()
    for stage in stages.values():
        record, onward = stage.record, _onward(stage.record, all_stages)
        entrants |= stage.still_in | record.signed_up
        if record.progress is Progress.FINISHED and not onward:
            entrants.update(row.entrant for row in stage.plan.standings if row.place == 1)
        elif onward and (stage.qualifying is None or stage.qualifying.undecided):
            survivors = stage.plan.survivors
            entrants.update(
                (player.id for player in record.state.players) if survivors is None else survivors
            )
    return entrants


# Who is in a stage.


def _fill(
    record: StageRecord, event: EventRecord, done: ReconciledStages
) -> tuple[StageRecord, list[int] | None]:
    if record.takes is Takes.PLACES:
        return _fill_by_places(record, event, done[record.source or 0])
    if record.takes is Takes.LOSERS:
        source = done[record.source or 0]
        fed = source.record.state
        state = replace(
            record.state,
            players=_present(fed.players, record.left),
            lines=fed.lines,
            released=fed.released,
            source=source.plan.meetings,
        )
        # A source with too few players for a draw has no losers.
        return replace(record, state=state, closed=source.record.progress is not Progress.WAITING), None
    if record.takes is Takes.SIGN_UP:
        record = _without_the_engaged(record, event, done)
    if record.closed and record.progress is Progress.WAITING:
        players = list(record.state.players)
        if record.takes is Takes.SIGN_UP:
            players = [Player(entrant) for entrant in sorted(record.signed_up)]
            random.Random(record.seed).shuffle(players)
        record = _drawn(record, players, {})
    return record, None


def _present(players: Iterable[Player], left: Collection[int]) -> list[Player]:
    return [p._replace(presence=Presence.WITHDRAWN) if p.id in left and p.active else p for p in players]


def _without_the_engaged(record: StageRecord, event: EventRecord, done: ReconciledStages) -> StageRecord:
    others = {key: stage for key, stage in done.items() if not _sign_ups_above(stage.record, event)}
    elsewhere = engaged(others, event.stages)
    left = record.left | elsewhere.intersection(player.id for player in record.state.players)
    signed_up = {e for e in record.signed_up - elsewhere if event.presences.get(e) is Presence.ACTIVE}
    state = replace(record.state, players=_present(record.state.players, left))
    return replace(record, state=state, left=left, signed_up=frozenset(signed_up))


def _fill_by_places(
    record: StageRecord, event: EventRecord, source: ReconciledStage
) -> tuple[StageRecord, list[int] | None]:
    assert record.places is not None
    qualifying, state = source.qualifying, record.state
    origins = qualifying.qualifiers(record.places) if qualifying and not qualifying.undecided else None
    results = sorted(
        pairing[1:5] + pairing[9:11]
        for pairing in source.record.state.pairings
        if pairing.status is Status.FINISHED
    )
    checksum = zlib.crc32(repr([(*node[1:], *rest) for node, *rest in results]).encode())
    drawn = [player.id for player in state.players]
    has_result = any(pairing.status is Status.FINISHED for pairing in state.pairings)
    # Once the draw is out, a qualifier who leaves gives a walkover, as in any stage.
    is_settled = (
        record.drawn_from == checksum and (state.released > 0 or has_result) and qualifying is not None
    )
    if event.ended or (record.closed and is_settled):
        return record, None
    if has_result:
        return record, list(origins) if origins is not None and set(origins) != set(drawn) else None
    if origins is None:
        state = replace(state, players=[], lines=0, released=0)
        return replace(record, state=state, closed=False, held=False), None
    if record.progress is Progress.WAITING or list(origins) != drawn:
        record = _drawn(record, [Player(entrant) for entrant in origins], origins)
    return replace(record, closed=True, drawn_from=checksum), None


def _drawn(record: StageRecord, players: list[Player], origins: Mapping[int, Origin]) -> StageRecord:
    playing = [player for player in players if player.active]
    if len(playing) < MIN_ENTRANTS:
        drawn, lines = [player._replace(line=0) for player in playing], 0
    else:
        drawn, lines = record.format.draw(playing, record.state.settings, origins)
    everyone = drawn + [player for player in players if not player.active]
    state = replace(record.state, players=everyone, lines=lines, released=0, pairings=[])
    return replace(record, state=state, signed_up=frozenset())


# What is played in it.


def _play(record: StageRecord, event: EventRecord) -> tuple[ReconciledStage, Reconciled]:
    rules, onward = record.format, [other.places for other in _onward(record, event.stages) if other.places]
    play_off_pairings = [pairing for pairing in record.state.pairings if pairing.node.side is Side.TIE_BREAK]
    state = replace(
        record.state,
        pairings=[pairing for pairing in record.state.pairings if pairing.node.side is not Side.TIE_BREAK],
        ended=event.ended or not record.state.lines,
        go_on=max((places.last for places in onward), default=None),
    )

    def is_released(node: Node) -> bool:
        return rules.is_released(node, state.released)

    while True:
        plan = rules.plan(state)
        if event.in_step:
            due = as_stored(state.pairings, plan.meetings)
        else:
            due = reconcile(state.pairings, plan.meetings, is_released, record.lengths, ended=state.ended)
        state = replace(state, pairings=due.pairings)
        if state.ended:
            plan.proposal = None
        if plan.proposal and event.auto and not record.held and not event.paused:
            state = replace(state, released=plan.proposal)
        elif not due.has_forfeits:
            break

    if record.takes is Takes.LOSERS:
        arrived = {row.entrant for row in plan.standings}
        state = replace(state, players=[player for player in state.players if player.id in arrived])
    progress = _progress(record, state, plan, event)
    qualifying = None
    if onward and progress is Progress.FINISHED:
        lines = {line for places in onward for line in (places.first - 1, places.last)}
        # A tie that a correction makes holds up nothing once a later stage has a result.
        begun = any(
            f.status is Status.FINISHED for o in _onward(record, event.stages) for f in o.state.pairings
        )
        draws_lots = event.auto and not event.ended
        rulings = list(record.tie_rulings)
        qualifying = Qualifying(state, plan, play_off_pairings, lines, rulings, record.seed, draws_lots)
        record = replace(record, tie_rulings=tuple(rulings))
        if begun or event.ended:
            qualifying.open_ties.clear()
    play_offs = qualifying.play_offs if qualifying else {}
    extra = reconcile(play_off_pairings, play_offs, lambda node: True, record.lengths, ended=event.ended)
    pairings = due.pairings + extra.pairings
    due = Reconciled(pairings, due.playable + [len(due.pairings) + index for index in extra.playable], False)
    record = replace(record, state=replace(state, pairings=pairings), progress=progress)
    return ReconciledStage(record, plan, qualifying), due


def _progress(record: StageRecord, state: StageState, plan: Plan, event: EventRecord) -> Progress:
    if event.ended or (record.closed and (plan.finished or not state.lines)):
        return Progress.FINISHED
    return Progress.RUNNING if record.closed and state.players else Progress.WAITING
