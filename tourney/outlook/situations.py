"""Reads what a forecast needs. Nothing here writes."""

import zlib
from collections.abc import Iterable
from dataclasses import replace

from barpoint.core.timekeeping import now

from ..clubs import extensions
from ..clubs.models import Club
from ..events.loading import load_event, seeding_of
from ..formats import Player
from ..formats.base import MIN_ENTRANTS
from ..formats.outline import fields
from ..formats.prizes import STARTING_RATING
from ..formats.stages import EventRecord
from ..models import Entrant, Event, Pairing, Rating, Stage
from .core.pace import ONLINE, REAL_BOARDS, Pace
from .core.values import Game, InPlay, Seating, Situation

#: The pace is learned from so many of the latest matches, in so many of the latest events.
TIMED_MATCHES, TIMED_EVENTS = 200, 20


def stamp_of(event: Event) -> str:
    """Changes whenever the forecast would, except through time alone. It is cheap enough for a page."""
    if not (event.is_online and event.is_under_way):
        return str(event.version)
    # Here the version also moves with each routine check of the tables, and does not move with their scores.
    ready = event.pairings.filter(status=Pairing.Status.READY).order_by("pk")
    scores = list(ready.values_list("pk", "match__white_score", "match__black_score"))
    logged = event.rulings.order_by("-pk").values_list("pk", flat=True).first()
    return f"{logged}-{zlib.crc32(repr((scores, event.is_catching_up)).encode())}"


def situation_of(event: Event) -> Situation:
    """Raises FormatError if the event could not start with the players that it has."""
    record = load_event(event)
    shuffled = event.started_at is None and event.seeding == Event.Seeding.RANDOM
    if event.started_at is None:
        record = _at_the_start(event, record, shuffled=shuffled)
    computers = event.entrants.exclude(bot="").values_list("pk", flat=True)
    return Situation(
        record,
        pace_at(event.venue, event.club, event.owner_id),
        _ratings(event),
        _in_play(event),
        games_of(event.stage_list, event.timed_minutes),
        frozenset(computers),
        event.boards,
        shuffled,
        cancelled=event.status == Event.Status.CANCELLED,
    )


def _at_the_start(event: Event, record: EventRecord, *, shuffled: bool) -> EventRecord:
    players = [Player(entrant) for entrant in seeding_of(event) if entrant in record.presences]
    if len(players) >= MIN_ENTRANTS and not record.ended:
        fields(record.stages, len(players))
    if shuffled:  # Each trial makes a draw of its own, and none may hint at the real one.
        players.sort()
    first, *later = record.stages
    first = replace(first, state=replace(first.state, players=players), closed=not shuffled)
    return replace(record, stages=[first, *later])


def games_of(stages: Iterable[Stage], timed_minutes: int) -> dict[int, Game]:
    return {
        stage.pk: Game(stage.cube and game.uses_cube, game.gammons, timed_minutes if game.timed else None)
        for stage in stages
        for game in [stage.get_variant()]
    }


def _ratings(event: Event) -> dict[int, float]:
    """The one given with the entry, else the club's, else the site's. Whoever has none is left out."""
    of_club = extensions.results.rankings(event.club) if event.club else {}
    of_site = dict(Rating.objects.filter(user__entries__event=event).values_list("user", "value"))
    ratings = {}
    entrants = event.entrants.filter(status__in=Entrant.IN_STANDINGS)
    for entrant, given, member, user in entrants.values_list("pk", "rating", "member", "user"):
        known = (
            given,
            of_club[member].rating if member in of_club else None,
            of_site.get(user),
            STARTING_RATING,
        )
        if (rating := next(value for value in known if value is not None)) != STARTING_RATING:
            ratings[entrant] = rating
    return ratings


def _in_play(event: Event) -> dict[Seating, InPlay]:
    found = {}
    for pairing in event.pairings.filter(status=Pairing.Status.READY).select_related("match"):
        first, second = pairing.live_scores or pairing.head_start or (0, 0)
        if pairing.called_at or first or second:
            minutes = max((now() - (pairing.called_at or now())).total_seconds() / 60, 0)
            at_match_point = pairing.points - 1 in (first, second)
            after_crawford = (
                at_match_point and pairing.match is not None and not pairing.match.state["crawford"]
            )
            found[pairing.stage_id, pairing.node] = InPlay(minutes, (first, second), after_crawford)
    return found


def pace_at(venue: str, club: Club | None, owner_id: int) -> Pace:
    """Learned from the club's matches at this kind of venue or, without a club, from the organiser's."""
    events = club.events.all() if club else Event.objects.filter(owner=owner_id, club=None)
    begun = events.filter(venue=venue, started_at__isnull=False).order_by("-started_at")
    played = Pairing.objects.filter(
        event__in=list(begun.values_list("pk", flat=True)[:TIMED_EVENTS]),
        status=Pairing.Status.FINISHED,
        outcome=Pairing.Outcome.PLAYED,
        variant="standard",
        first__bot="",
        second__bot="",
    )
    rows = played.order_by("-decided_at").values_list("points", "called_at", "decided_at")[:TIMED_MATCHES]
    timed = [
        (points, (over - called).total_seconds() / 60) for points, called, over in rows if called and over
    ]
    return (ONLINE if venue == Event.Venue.ONLINE else REAL_BOARDS).taught_by(timed)
