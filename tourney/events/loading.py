"""Reads an event's stored facts as the plain values that `formats` works on. Nothing here writes."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import cast

from ..clubs import extensions
from ..formats import Node, Player, Side, StageState
from ..formats.prizes import STARTING_RATING
from ..formats.qualifying import Method, TieRuling, parse_places
from ..formats.reconciler import Lengths
from ..formats.stages import EventRecord, Progress, ReconciledStages, StageRecord, Takes, reconcile_event
from ..formats.values import STAND_IN, Presence, Status, StoredPairing
from ..models import Entrant, Event, Rating, Round, Stage, StageEntry
from ..models.pairings import PairingQuerySet

# Calling an enum is slow, and a large event has tens of thousands of rows.
SIDES = {side.value: side for side in Side}
STATUSES = {status.value: status for status in Status}
PRESENCES = {presence.value: presence for presence in Presence}

FACT_COLUMNS = (
    *("stage", "id", "bracket", "round", "slot", "first", "second", "winner", "status", "points"),
    *("group", "rematch", "outcome", "first_score", "second_score", "variant"),
)

EntryRow = tuple[int, int | None, int | None, int | None, bool]
"""A stage entry's entrant, seed, line, group, and whether they have left."""
ENTRY_COLUMNS = ("entrant", "seed", "line", "group", "left")


def stand_in_of(event: Event) -> int | None:
    if not any(stage.bye_filler for stage in event.stage_list):
        return None
    return event.entrants.filter(status=Entrant.Status.STAND_IN).values_list("pk", flat=True).first()


def load_pairings(event: Event, pairings: PairingQuerySet) -> defaultdict[int, list[StoredPairing]]:
    """By stage."""
    stored_pairings: defaultdict[int, list[StoredPairing]] = defaultdict(list)
    stand_in = stand_in_of(event) or 0
    for row in pairings.not_void().values_list(*FACT_COLUMNS):
        winner: int | None
        stage, pk, side, number, slot, first, second, winner, status, *plain, won, lost, variant = row
        if second == stand_in:
            second, winner = STAND_IN, STAND_IN if winner == stand_in else winner
        node, scores = Node(SIDES[side], number, slot), None if won is None else (won, lost)
        stored_pairings[stage].append(
            StoredPairing._make((pk, node, first, second, winner, STATUSES[status], *plain, scores, variant))
        )
    return stored_pairings


def load_lengths(stages: Iterable[Stage]) -> defaultdict[int, dict[tuple[str, int], int]]:
    lengths: defaultdict[int, dict[tuple[str, int], int]] = defaultdict(dict)
    rounds = Round.objects.filter(stage__in=stages, points__isnull=False)
    for stage, bracket, number, points in rounds.values_list("stage", "bracket", "number", "points"):
        lengths[stage][bracket, number] = cast(int, points)
    return lengths


def load_entries(stages: Iterable[Stage]) -> defaultdict[int, list[EntryRow]]:
    entries: defaultdict[int, list[EntryRow]] = defaultdict(list)
    for row in StageEntry.objects.filter(stage__in=stages).values_list("stage", *ENTRY_COLUMNS):
        entries[row[0]].append(row[1:])
    return entries


def state_of(
    stage: Stage, players: Iterable[Player] = (), pairings: Iterable[StoredPairing] = ()
) -> StageState:
    paced = stage.event.get_pacing().waits_for_director
    return StageState(
        stage.settings, list(players), list(pairings), stage.lines, stage.released_rounds, paced
    )


def load_event(event: Event) -> EventRecord:
    # In this order, so that without a lock every player of a pairing is in the field.
    pairings, entries = load_pairings(event, event.pairings.all()), load_entries(event.stage_list)
    entered = event.entrants.filter(status__in=Entrant.IN_STANDINGS).order_by("pk")
    presences = {pk: PRESENCES[status] for pk, status in entered.values_list("pk", "status")}
    lengths = load_lengths(event.stage_list)
    records = []
    for stage in event.stage_list:
        rows = [row for row in entries[stage.pk] if row[0] in presences]
        drawn = sorted((row for row in rows if row[1] is not None), key=lambda row: row[1] or 0)
        players = [Player(pk, presences[pk], line, group) for pk, _, line, group, _ in drawn]
        if stage.source_id is None and stage.status == Stage.Status.WAITING:
            order = seeding_of(event) if stage.closed else presences
            players = [Player(pk, presences[pk]) for pk in order if pk in presences]
        if stage.source_id is None:
            known = {player.id for player in players}
            players += [Player(pk, presence) for pk, presence in presences.items() if pk not in known]
        records.append(
            record_of(stage, state_of(stage, players, pairings[stage.pk]), rows, lengths[stage.pk])
        )
    return EventRecord(
        records,
        presences,
        auto=not event.get_pacing().waits_for_director,
        one_at_a_time=event.get_pacing().calls_matches,
        paused=event.status == Event.Status.PAUSED,
        ended=event.ended_early or event.status == Event.Status.CANCELLED,
    )


def record_of(
    stage: Stage, state: StageState, entries: Iterable[EntryRow] = (), lengths: Lengths | None = None
) -> StageRecord:
    rulings = (
        TieRuling(tuple(tied), room, Method(how), tuple(through))
        for tied, room, how, through in stage.tie_rulings
    )
    # Until the draw is stored whole, everybody in a sign-up stage has only signed up.
    signing_up = stage.takes == Takes.SIGN_UP and stage.status == Stage.Status.WAITING
    return StageRecord(
        stage.pk,
        stage.get_format(),
        state,
        Takes(stage.takes),
        stage.source_id,
        parse_places(stage.places) if stage.places else None,
        Progress(stage.status),
        closed=stage.closed,
        held=stage.held,
        lengths=lengths or {},
        seed=stage.seed,
        left=frozenset(row[0] for row in entries if row[4]),
        signed_up=frozenset(row[0] for row in entries if signing_up),
        tie_rulings=tuple(rulings),
        drawn_from=stage.drawn_from,
    )


def outline_of(stages: Iterable[Stage]) -> list[StageRecord]:
    """Stages without players, for questions about their set-up."""
    return [record_of(stage, StageState(stage.settings)) for stage in stages]


def as_it_stands(event: Event) -> ReconciledStages:
    """For reading. What is stored is already settled, so this only adds plans and standings to it."""
    record = load_event(event)
    return reconcile_event(replace(record, auto=False))


def seeding_of(event: Event) -> list[int]:
    active = event.entrants.filter(status=Entrant.Status.ACTIVE).order_by("pk")
    rows = list(active.values_list("pk", "member" if event.club_id else "user", "rating", "seed"))
    if event.seeding == Event.Seeding.RANDOM:
        random.Random(event.draw_seed).shuffle(rows)
        return [row[0] for row in rows]
    if event.seeding == Event.Seeding.RATING:
        if event.club:
            ratings = {
                member: ranking.rating for member, ranking in extensions.results.rankings(event.club).items()
            }
        else:
            ratings = dict(Rating.objects.filter(user__entries__event=event).values_list("user", "value"))
        rows.sort(key=lambda row: -(ratings.get(row[1], STARTING_RATING) if row[2] is None else row[2]))
    return [row[0] for row in sorted(rows, key=lambda row: (row[3] is None, row[3]))]
