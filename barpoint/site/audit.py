"""Checks that what is stored agrees with itself. Each function yields the faults that it finds."""

from collections.abc import Callable, Iterator

from django.db.models import QuerySet

from games import codec, engine
from games.models import Action, Match
from games.services.records import log_of
from tourney.clubs.models import Club
from tourney.events.audit import event_faults
from tourney.models import Event
from tourney.seasons.audit import club_faults

SEED_ENDS = ("reveal", "seed-lost")


def faults(
    matches: QuerySet[Match] | None = None,
    events: QuerySet[Event] | None = None,
    *,
    progress: Callable[[], object] = lambda: None,
) -> Iterator[str]:
    """Of the whole site, unless told which. `progress` is called after each match and each event."""
    for match in (Match.objects.all() if matches is None else matches).order_by("pk").iterator(200):
        yield from (f"Match {match.pk}: {fault}" for fault in _match_faults(match))
        progress()
    for event in (Event.objects.all() if events is None else events).order_by("pk").iterator(200):
        yield from (f"Event {event.pk}: {fault}" for fault in event_faults(event))
        progress()
    for club in Club.objects.all() if events is None else Club.objects.filter(pk__in=events.values("club")):
        yield from (f"Club {club.pk}: {fault}" for fault in club_faults(club))


def _match_faults(match: Match) -> Iterator[str]:
    log = log_of(match)
    if [entry.number for entry in log] != list(range(1, match.version + 1)):
        yield "its log has a gap."
    try:
        game = codec.replay_log(match.rules, log)
        if not codec.is_stored_as(game, match.state):
            yield "its log does not replay to its stored state."
        own = match.stored_original or {"outcome": match.outcome, "winner": match.winner}
        if own["outcome"] in (Match.Outcome.PLAYED, Match.Outcome.FORFEIT) and own["winner"] != game.winner:
            yield "its winner is not the one in its log."
    except engine.EngineError as error:
        yield f"its log cannot be replayed: {error}"
    yield from _dice_faults(match, log)


def _dice_faults(match: Match, log: list[Action]) -> Iterator[str]:
    """Rolls whose seed was sealed on another machine cannot be checked."""
    seeds = [entry.data for entry in log if entry.kind in SEED_ENDS]
    seeds.append({"seed": match.seed, "values": [seat.dice_value for seat in match.players]})
    for entry in log:
        if entry.kind in SEED_ENDS:
            del seeds[0]
        elif "roll" in entry.data and seeds[0].get("seed"):
            thrown = engine.dice.roll(seeds[0]["seed"], seeds[0]["values"], entry.data["roll"])
            if list(thrown) != entry.data["dice"]:
                yield f"the dice of action {entry.number} did not come from its seed."
