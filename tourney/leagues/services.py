"""What a league's players do: propose times, accept one, and say that they are ready.

These take the entrant, whom the caller has found by account or by private link.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from barpoint.core.errors import Conflict, Forbidden, Refusal
from barpoint.core.limits import Rate
from barpoint.core.timekeeping import now

from ..clubs.models import Member
from ..events import log
from ..events.broadcasts import show_entries
from ..events.editing import editing, reloaded_pairing, require_status
from ..events.entries.muting import check_may_speak
from ..events.results import penalties
from ..events.results.outcomes import require_in_play
from ..events.rooms import tables
from ..models import Entrant, Event, Pairing
from ..roster import tidy
from . import notices, reminders
from .models import MAX_NOTE_LENGTH, Fixture, Step
from .pacing import is_league

MAX_TIMES = 5
MAX_STEPS = 100
"""Of one player, in one fixture. Past it they can still accept a time, and play."""
READY_FOR = timedelta(minutes=30)
CHANGES = Rate("changes to fixtures", 200, 600)


@contextmanager
def _arranging(pairing: Pairing, entrant: Entrant) -> Iterator[tuple[Fixture, Entrant, Entrant]]:
    """The locked fixture, the player and their opponent."""
    if entrant.pk not in pairing.seats:
        raise Forbidden("Only its two players can do that for a pairing.")
    CHANGES.spend(entrant.pk)
    with editing(pairing.event_id, only_results=True) as event:
        if not is_league(event):
            raise Conflict("This event is no league: its players are called to their matches.")
        pairing = reloaded_pairing(event, pairing)
        require_in_play(pairing)
        require_status(event, *Event.UNDER_WAY)
        fixture = Fixture.objects.select_for_update().filter(pk=pairing.pk).first() or Fixture()
        fixture.pairing = pairing
        player, opponent = sorted(pairing.entrants, key=lambda seated: seated.pk != entrant.pk)
        yield fixture, player, opponent
        if not player.accepted:  # Arranging a match is accepting the entry.
            player.accepted = True
            player.save(update_fields=["accepted"])
        reminders.set_deadline(fixture)
        fixture.save()
        show_entries(pairing.seats)


def _require_no_table(fixture: Fixture) -> None:
    if fixture.pairing.match_id:
        raise Conflict("The table for that match is already open.")


def _has_room(fixture: Fixture, player: Entrant) -> bool:
    return fixture.steps.filter(entrant=player).count() < MAX_STEPS


def propose(*, pairing: Pairing, entrant: Entrant, times: Collection[datetime], note: str = "") -> None:
    """They replace any that either player has proposed, and call off a time that was agreed."""
    with _arranging(pairing, entrant) as (fixture, player, opponent):
        _require_no_table(fixture)
        if opponent.bot:
            raise Conflict("A computer plays at any time. Say that you are ready when you are.")
        times, note = _checked_times(fixture.pairing, times), tidy(note)
        if len(note) > MAX_NOTE_LENGTH:
            raise Refusal(f"The note is too long: the limit is {MAX_NOTE_LENGTH} characters.")
        if note:
            check_may_speak(player)
        offer = [time.isoformat() for time in times]
        if (fixture.offer, fixture.offered_by_id, note) == (offer, player.pk, ""):
            return
        if not _has_room(fixture, player):
            raise Conflict("That is too many proposals for one match. Accept a time, or call the director.")
        details = {"count": len(times), "offer": offer, "called_off": fixture.time_to_play}
        fixture.offer, fixture.offered_by, fixture.agreed_at = offer, player, None
        fixture.record(player, Step.Kind.PROPOSED, times, note=note)
        notices.tell(notices.PROPOSED, opponent, fixture.pairing, times[0], **details)


def _checked_times(pairing: Pairing, times: Collection[datetime]) -> list[datetime]:
    """In order, in UTC, and to the minute."""
    if pairing.is_overdue:
        raise Conflict("The play-by date has passed. Play now, or ask the director for more time.")
    if not 1 <= len(times) <= MAX_TIMES:
        raise Refusal(f"Propose from 1 to {MAX_TIMES} times.")
    if min(times).replace(second=0, microsecond=0) <= now():
        raise Refusal("One of those times has already passed.")
    if pairing.play_by and max(times) > pairing.play_by:
        raise Refusal("One of those times is after the play-by date. Only the director can extend that.")
    return sorted({time.astimezone(UTC).replace(second=0, microsecond=0) for time in times})


def accept(*, pairing: Pairing, entrant: Entrant, time: datetime) -> None:
    with _arranging(pairing, entrant) as (fixture, player, opponent):
        if fixture.agreed_at == time:
            return
        _require_no_table(fixture)
        if time not in fixture.offered_times:
            raise Conflict("That time is not on offer: it has passed, or others have been proposed since.")
        if fixture.offered_by_id == player.pk:
            raise Conflict("You proposed that time, so it is for your opponent to accept.")
        time = time.astimezone(UTC)
        fixture.offer, fixture.offered_by, fixture.agreed_at = [], None, time
        fixture.reminded = False
        fixture.record(player, Step.Kind.ACCEPTED, [time])
        penalties.set_head_starts(fixture.pairing.event, [fixture.pairing])
        notices.tell(notices.ACCEPTED, opponent, fixture.pairing, time)


def say_ready(*, pairing: Pairing, entrant: Entrant) -> None:
    """At any time, agreed or not. Online, the table opens when both are. In person it shows who came."""
    with _arranging(pairing, entrant) as (fixture, player, opponent):
        pairing, was_ready = fixture.pairing, fixture.ready_until(player)
        if pairing.match_id:
            return
        require_status(pairing.event, Event.Status.RUNNING)
        if pairing.disputed:
            raise Conflict("This result is disputed, and waits for the director's ruling.")
        fixture.set_ready_until(player, until := now() + READY_FOR)
        is_news = not was_ready and _has_room(fixture, player)
        if is_news:
            fixture.record(player, Step.Kind.CAME, [])
        if not (opponent.bot or fixture.ready_until(opponent)):
            if is_news:
                notices.tell(notices.WAITING, opponent, pairing, until)
        elif pairing.event.is_online:
            _open_table(fixture, player)
        else:
            penalties.set_head_starts(pairing.event, [pairing])


def _open_table(fixture: Fixture, by: Entrant) -> None:
    """It overtakes a report that was never confirmed. Its players stop waiting for anybody else."""
    pairing = fixture.pairing
    pairing.reported_by = pairing.reported_winner = pairing.first_score = pairing.second_score = None
    pairing.save()
    fixture.first_ready_until = fixture.second_ready_until = None
    for seat in ("first", "second"):
        waiting = Fixture.objects.filter(
            **{f"pairing__{seat}__in": pairing.seats, f"{seat}_ready_until__gt": now()}
        )
        for other in waiting.select_related("pairing"):
            show_entries(other.pairing.seats)
        waiting.update(**{f"{seat}_ready_until": None})
    log.record_match(pairing, by.user, "open-table")
    tables.open_table(pairing)


def stop_waiting(*, pairing: Pairing, entrant: Entrant) -> None:
    with _arranging(pairing, entrant) as (fixture, player, _):
        _require_no_table(fixture)
        if fixture.ready_until(player) and _has_room(fixture, player):
            fixture.record(player, Step.Kind.LEFT, [])
        fixture.set_ready_until(player, None)


def erase_notes(member: Member, erase: Callable[[Any], Any], **signal: Any) -> None:
    noted = Step.objects.filter(entrant__event__club=member.club_id).exclude(note="")
    noted.filter(entrant__member=member).update(note="")
    for step in noted:
        if (note := erase(step.note)) != step.note:
            Step.objects.filter(pk=step.pk).update(note=note[:MAX_NOTE_LENGTH])
