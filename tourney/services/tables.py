"""An event's side of its tables: real boards, and live matches in `games`. Callers hold the event's lock."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from django.db.models import F

from barpoint.core.timekeeping import now
from games.engine import Rules
from games.live.store import locked_table
from games.models import TIMERS, UNFINISHED, Match
from games.services import rulings
from games.services.tables import Player, call_match

from ..models import Entrant, Event, Pairing
from ..models.pairings import PairingQuerySet

OWNER_PREFIX = "event:"
CALL_PAUSE_SECONDS = 5 * 60


def belonging_to(pairing: Pairing) -> dict[str, Any]:
    """How `games` is told whose match this is."""
    event = pairing.event
    return {
        "owner": f"{OWNER_PREFIX}{event.pk}",
        "title": f"{event.name} · {pairing.label}",
        "link": event.get_absolute_url(),
    }


def event_id_of(match: Match) -> int | None:
    return int(match.owner.removeprefix(OWNER_PREFIX)) if match.owner.startswith(OWNER_PREFIX) else None


def seat_ready_pairings(event: Event) -> None:
    """Give a table to each ready pairing, longest waiting first, while there are boards."""
    ready = event.pairings.filter(status=Pairing.Status.READY)
    queue = ready.filter(table=None).order_by(F("queued_at").asc(nulls_last=True), "round", "pk")
    if event.is_online:
        queue = queue.select_related("first", "second")
    for pairing, table in zip(queue[: event.boards], _free_tables(event, ready), strict=False):
        pairing.table, pairing.called_at = table, now()
        if event.is_online and pairing.match_id is None:
            pairing.match = _call(event, pairing)
        elif not event.is_online and pairing.is_timed and event.pacing == Event.Pacing.AUTO:
            pairing.stops_at = now() + timedelta(minutes=event.timed_minutes)
        pairing.save(update_fields=["table", "called_at", "stops_at", "match"])
    if event.boards:
        ready.filter(table=None, queued_at=None).update(queued_at=now())


def _free_tables(event: Event, ready: PairingQuerySet) -> Iterator[int]:
    taken = set(ready.values_list("table", flat=True))
    yield from (n for n in (range(1, event.boards + 1) if event.boards else count(1)) if n not in taken)


def _call(event: Event, pairing: Pairing) -> Match:
    game, (first, second) = pairing.game, pairing.entrants
    waits_for_start = game.timed and event.pacing == Event.Pacing.DIRECTOR
    on_clock = event.timer == Event.Timer.CLOCK
    match = call_match(
        **belonging_to(pairing),
        rules=Rules(game, pairing.points, event.cube),
        players=(
            Player(first.name, first.user_id, first.bot),
            Player(second.name, second.user_id, second.bot),
        ),
        turn_seconds=event.clock_delay_seconds if on_clock else TIMERS[event.timer],
        reserve_seconds=event.clock_seconds_per_point * pairing.points if on_clock else None,
        grace_seconds=event.reconnect_seconds,
        no_show_seconds=60 * event.no_show_minutes,
        timed_seconds=60 * event.timed_minutes,
        starts_at=None if waits_for_start else max(event.round_opens_at or now(), now()),
    )
    for seat, entrant in enumerate(pairing.entrants):
        if entrant.muted:
            rulings.mute(match_id=match.pk, seat=seat)
    return match


def _live_matches(pairings: PairingQuerySet) -> list[int]:
    live = pairings.filter(status=Pairing.Status.READY, match__status__in=UNFINISHED)
    return sorted(live.values_list("match", flat=True))


def begun(event: Event) -> set[int]:
    """The pairings at which dice have been thrown."""
    return set(event.pairings.filter(match__rolls__gt=0).values_list("pk", flat=True))


def end(pairing: Pairing, winner: int | None, text: str) -> None:
    if pairing.match_id and pairing.event.is_online:
        seat = None if winner is None else pairing.seats.index(winner)
        rulings.decide(match_id=pairing.match_id, winner=seat, text=text)


def abandon(pairings: PairingQuerySet, text: str) -> None:
    for match_id in _live_matches(pairings):
        rulings.abandon(match_id=match_id, text=text)


def pause_all(event: Event) -> None:
    for match_id in _live_matches(event.pairings.all()):
        rulings.pause(match_id=match_id)


def resume_all(event: Event, paused_for: timedelta) -> None:
    for match_id in _live_matches(event.pairings.all()):
        rulings.resume(match_id=match_id)
    for pairing in event.pairings.filter(status=Pairing.Status.READY, stops_at__gt=now() - paused_for):
        pairing.stops_at = pairing.stops_at and pairing.stops_at + paused_for
        pairing.save()


def pause_for_call(pairing: Pairing) -> bool:
    if pairing.match_id is not None:
        rulings.pause(match_id=pairing.match_id, why=Match.Pause.CALL, seconds=CALL_PAUSE_SECONDS)
    return pairing.match_id is not None


def end_call_pause(pairing: Pairing) -> None:
    if pairing.match and pairing.match.pause == Match.Pause.CALL:
        rulings.resume(match_id=pairing.match.pk)


def mute(entrant: Entrant) -> None:
    latest = entrant.event.pairings.of(entrant).filter(match__isnull=False).order_by("pk").last()
    if latest and latest.match_id:
        rulings.mute(match_id=latest.match_id, seat=latest.seats.index(entrant.pk), muted=entrant.muted)


def tell_entrants(event: Event, text: str) -> None:
    """Those at a table see it there; the rest see it on the event's page and in the lobby."""
    for match_id in _live_matches(event.pairings.all()):
        with locked_table(match_id) as table:
            table.note(f"From the director: {text}")


def awaits_start(pairing: Pairing) -> bool:
    if not pairing.is_timed or pairing.status != Pairing.Status.READY or pairing.table is None:
        return False
    return pairing.match.starts_at is None if pairing.match else pairing.stops_at is None


def stop_time(pairing: Pairing) -> datetime | None:
    """When a timed game that is running will be stopped."""
    moment = pairing.match.stops_at if pairing.match else pairing.stops_at
    return moment if pairing.status == Pairing.Status.READY and moment and moment > now() else None


def start(event: Event, pairings: Sequence[Pairing]) -> None:
    if event.is_online:
        rulings.start_timed(match_ids=[p.match_id for p in pairings if p.match_id], at=now())
    else:
        stops_at = now() + timedelta(minutes=event.timed_minutes)
        event.pairings.filter(pk__in=[p.pk for p in pairings]).update(stops_at=stops_at)


def stop(event: Event, pairings: Sequence[Pairing]) -> None:
    if event.is_online:
        rulings.stop_timed(match_ids=[p.match_id for p in pairings if p.match_id], at=now())
    else:
        event.pairings.filter(pk__in=[p.pk for p in pairings]).update(stops_at=now())
