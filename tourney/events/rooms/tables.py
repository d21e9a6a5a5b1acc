"""An event's side of its tables: real boards, and live matches in `games`. Callers hold the event's lock."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from django.db.models import F, Q

from barpoint.core.statements import Statement
from barpoint.core.timekeeping import now
from games.engine import Rules
from games.models import TIMERS, UNFINISHED, Match
from games.services import rulings
from games.services.play import game_of
from games.services.tables import NewMatch, Occupant, call_matches

from ... import signals
from ...models import Event, Pairing
from ...models.pacing import pairings_opened
from ..batches import MATCHES_A_BATCH, Batches
from ..broadcasts import show_entries
from ..results import penalties

CALL_PAUSE_SECONDS = 5 * 60


def belonging_to(pairing: Pairing) -> dict[str, Any]:
    """How a match shows whose it is. To `games` these are only labels."""
    event = pairing.event
    return {
        "owner": f"event:{event.pk}",
        "title": f"{event.name} · {pairing.title}",
        "link": event.get_absolute_url(),
    }


def follow_event(batches: Batches) -> None:
    """Bring the tables in line with the event's pairings, its pause and its announcements."""
    event = batches.event
    voided = event.pairings.filter(status=Pairing.Status.VOID, settled=False, match__isnull=False)
    for rows in batches.of(sorted(voided.values_list("match", "void_reason")), MATCHES_A_BATCH):
        with batches.one():
            for reason in {reason for _, reason in rows}:
                match_ids = [match_id for match_id, why in rows if why == reason]
                rulings.annul_all(match_ids=match_ids, text=Statement(f"void.{reason}"))
    if event.is_online:
        _reinstate_after_cancelling(batches)
        _follow_pause(batches)
        _deliver_announcements(batches)
    if event.status == Event.Status.RUNNING:
        seat_ready_pairings(batches)


def _reinstate_after_cancelling(batches: Batches) -> None:
    """A pairing of a reopened event keeps its `void_reason` until its match goes on again."""
    reopened = batches.event.pairings.filter(status=Pairing.Status.READY).exclude(void_reason="")
    for match_ids in batches.of(sorted(reopened.values_list("match", flat=True)), MATCHES_A_BATCH):
        with batches.one():
            for match_id in match_ids:
                rulings.reinstate(match_id=match_id, text=Statement("table.reopened"))
            reopened.filter(match__in=match_ids).update(void_reason="")


def _live_matches(event: Event, **filters: Any) -> list[int]:
    live = event.pairings.filter(status=Pairing.Status.READY, match__status__in=UNFINISHED, **filters)
    return sorted(live.values_list("match", flat=True))


def _follow_pause(batches: Batches) -> None:
    event = batches.event
    paused = _live_matches(event, match__pause=Match.Pause.ORGANISER)
    is_paused = event.status == Event.Status.PAUSED
    out_of_step = sorted(set(_live_matches(event)).difference(paused)) if is_paused else paused
    for match_ids in batches.of(out_of_step, MATCHES_A_BATCH):
        with batches.one():
            (rulings.pause_all if is_paused else rulings.resume_all)(match_ids=match_ids)


def _deliver_announcements(batches: Batches) -> None:
    """Those at a table see it there; the rest see it on the event's page and in the lobby."""
    for announcement in batches.event.announcements.filter(delivered=False).order_by("pk"):
        for match_ids in batches.of(_live_matches(batches.event), MATCHES_A_BATCH):
            with batches.one():
                text = Statement("table.announcement", {"text": announcement.text})
                rulings.note_all(match_ids=match_ids, text=text)
        with batches.one():
            batches.event.announcements.filter(pk=announcement.pk).update(delivered=True)


def seat_ready_pairings(batches: Batches) -> None:
    """Give a table to each ready pairing, longest waiting first, while there are boards.

    If its pacing calls nobody, it gets one only if it is between computers or its match has been reopened.
    """
    event, pacing = batches.event, batches.event.get_pacing()
    unseated = event.pairings.filter(status=Pairing.Status.READY, table=None)
    if not pacing.calls_matches:
        pairings_opened.send(type(pacing), batches=batches)
        unseated = unseated.filter(Q(first__bot__gt="", second__bot__gt="") | Q(match__isnull=False))
    queue = unseated.order_by(F("queued_at").asc(nulls_last=True), "stage_id", "round", "pk")
    if event.is_online:
        queue = queue.select_related("first", "second")
    seating = list(zip(queue[: event.boards], free_tables(event), strict=False))
    for some in batches.of(seating, MATCHES_A_BATCH):
        with batches.one():
            _seat(event, some)
    if event.boards:
        with batches.one():
            unseated.filter(queued_at=None).update(queued_at=now())


def open_table(pairing: Pairing) -> None:
    """For a pairing that nobody calls, once both its players are ready."""
    _seat(pairing.event, [(pairing, next(free_tables(pairing.event)))])


def free_tables(event: Event) -> Iterator[int]:
    taken = set(event.pairings.filter(status=Pairing.Status.READY).values_list("table", flat=True))
    first = event.first_table
    yield from (
        n for n in (range(first, first + event.boards) if event.boards else count(first)) if n not in taken
    )


def _seat(event: Event, seating: Sequence[tuple[Pairing, int]]) -> None:
    penalties.set_head_starts(event, [pairing for pairing, _ in seating if pairing.match_id is None])
    if event.is_online and (uncalled := [pairing for pairing, _ in seating if pairing.match_id is None]):
        for pairing, match in zip(uncalled, call_matches([_terms(event, p) for p in uncalled]), strict=True):
            pairing.match = match
    pacing = event.get_pacing()
    starts_clocks = not event.is_online and pacing.calls_matches and not pacing.waits_for_director
    for pairing, table in seating:
        seated = {"table": table, "called_at": now(), "match": pairing.match_id}
        if starts_clocks and pairing.is_timed:
            seated["stops_at"] = now() + timedelta(minutes=event.timed_minutes)
        Pairing.objects.filter(pk=pairing.pk).update(**seated)
        pairing.table = table
        show_entries(pairing.seats)
    signals.tables_called.send(Event, event=event, pairings=[pairing for pairing, _ in seating])


def _terms(event: Event, pairing: Pairing) -> NewMatch:
    game, pacing = pairing.get_variant(), event.get_pacing()
    first, second = (
        Occupant(e.name, e.user_id, e.bot, may_interrupt=e.accepted and pacing.calls_matches)
        for e in pairing.entrants
    )
    waits_for_start = game.timed and pacing.waits_for_director
    on_clock = event.timer == Event.Timer.CLOCK
    return NewMatch(
        **belonging_to(pairing),
        rules=Rules(game, pairing.points, pairing.own_stage.cube, head_start=pairing.starting_scores),
        players=(first, second),
        policy=pacing.table_policy,
        turn_seconds=event.clock_delay_seconds if on_clock else TIMERS[event.timer],
        reserve_seconds=event.clock_seconds_per_point * pairing.points if on_clock else None,
        grace_seconds=event.reconnect_seconds,
        no_show_seconds=60 * event.no_show_minutes,
        timed_seconds=60 * event.timed_minutes,
        starts_at=None if waits_for_start else max(event.round_opens_at or now(), now()),
    )


def begun(event: Event) -> set[int]:
    """The pairings at which dice have been thrown."""
    return set(event.pairings.filter(match__rolls__gt=0).values_list("pk", flat=True))


def _seat_of(pairing: Pairing, entrant: int | None) -> int | None:
    return None if entrant is None else pairing.seats.index(entrant)


def end(pairing: Pairing, winner: int | None, why: Statement) -> None:
    if pairing.match_id and pairing.has_own_table:
        rulings.decide(match_id=pairing.match_id, winner=_seat_of(pairing, winner), text=why)


def overrule(pairing: Pairing, why: Statement) -> None:
    """Have a finished online match show its pairing's result."""
    if pairing.match_id and pairing.has_own_table:
        rulings.overrule(match_id=pairing.match_id, winner=_seat_of(pairing, pairing.winner_id), text=why)


def winner_on_the_board(pairing: Pairing) -> int | None:
    """Who won the pairing's match by playing it out, whatever has been ruled since."""
    match = pairing.match
    seat = None if match is None else game_of(match).winner
    as_played = match and (match.original or {"outcome": match.outcome})["outcome"] == Match.Outcome.PLAYED
    return pairing.seats[seat] if as_played and seat is not None else None


def put_off_stops(event: Event, paused_for: timedelta) -> None:
    running = event.pairings.filter(status=Pairing.Status.READY, stops_at__gt=now() - paused_for)
    running.update(stops_at=F("stops_at") + paused_for)


def pause_for_call(pairing: Pairing) -> bool:
    if pairing.match_id is not None:
        rulings.pause(match_id=pairing.match_id, why=Match.Pause.CALL, seconds=CALL_PAUSE_SECONDS)
    return pairing.match_id is not None


def end_call_pause(pairing: Pairing) -> None:
    if pairing.match_id is not None:
        rulings.resume(match_id=pairing.match_id, why=Match.Pause.CALL)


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
