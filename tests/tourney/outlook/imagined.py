"""Events as plain values, played through `reconcile_event`, which is the truth that trials are held to."""

import random
from dataclasses import replace

from tourney.formats import Player, Settings, StageState, get_format
from tourney.formats.qualifying import parse_places
from tourney.formats.stages import EventRecord, Progress, StageRecord, Takes, reconcile_event
from tourney.formats.values import Presence, Status

KNOCKOUT = "single-elimination"


def stage(key, format=KNOCKOUT, takes="", places=None, points="5", **settings):
    rules = get_format(format)
    state = StageState(Settings(rules.parse_points(points), **settings))
    rules = rules.consolation() if takes == "losers" else rules
    return StageRecord(key, rules, state, Takes(takes), 1 if takes else None, places and parse_places(places))


def event_of(field, first, *later):
    """Players are numbered from 1, in seeding order."""
    players = [Player(number) for number in range(1, field + 1)]
    first = replace(first, state=replace(first.state, players=players), closed=True)
    return stored(EventRecord([first, *later], {player.id: Presence.ACTIVE for player in players}, auto=True))


def stored(event):
    return replace(event, stages=[reconciled.record for reconciled in reconcile_event(event).values()])


def ready(event):
    return [
        (s.id, pairing)
        for s in event.stages
        for pairing in s.state.pairings
        if pairing.status is Status.READY
    ]


def with_result(event, key, pairing, winner, scores=None):
    result = pairing._replace(status=Status.FINISHED, winner=winner, outcome="played", scores=scores)

    def entered(record):
        pairings = [result if other == pairing else other for other in record.state.pairings]
        return replace(record, state=replace(record.state, pairings=pairings))

    return stored(replace(event, stages=[entered(s) if s.id == key else s for s in event.stages]))


def without(event, entrant):
    def left(record):
        players = [
            p._replace(presence=Presence.WITHDRAWN) if p.id == entrant else p for p in record.state.players
        ]
        return replace(record, state=replace(record.state, players=players))

    presences = {**event.presences, entrant: Presence.WITHDRAWN}
    return stored(replace(event, stages=[left(record) for record in event.stages], presences=presences))


def played(event, matches=10_000, seed=0):
    coin = random.Random(seed)
    while matches and (due := ready(event)):
        key, pairing = coin.choice(due)
        event, matches = with_result(event, key, pairing, coin.choice(pairing.seats)), matches - 1
    return event


def is_over(event):
    return all(record.progress is Progress.FINISHED for record in event.stages)
