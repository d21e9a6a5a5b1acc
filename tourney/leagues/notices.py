"""A league's notices."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from barpoint.core.timekeeping import now

from ..models import Entrant, Pairing, Ruling
from ..notices.event_kinds import naming
from ..notices.kinds import Data, Kind, Topic, define
from ..notices.models import Notice, Way
from ..notices.news.changes import Change, Piece
from ..notices.news.looking import look_at
from ..notices.store import notify
from .models import Fixture
from .pacing import League

TIMES = Topic("league-times", "In a league: a time is proposed, accepted or near")
DATES = Topic("league-dates", "In a league: new fixtures and play-by dates")
READY = Topic("league-ready", "In a league: your opponent is ready to play", ways=(Way.PUSH,))
DESK = Topic("league-desk", "As a director: a league's match is overdue", needs_account=True)


def _while(test: Callable[[Fixture, Notice], object]) -> Callable[[Notice], bool]:
    def holds(notice: Notice) -> bool:
        unplayed = Fixture.objects.filter(pairing__status=Pairing.Status.READY, pairing__match=None)
        fixture = unplayed.select_related("pairing").filter(pk=notice.data["pairing"]).first()
        return fixture is not None and bool(test(fixture, notice))

    return holds


def _is_about(moment: datetime | None, notice: Notice) -> bool:
    """And that moment is still to come. A notice keeps only milliseconds."""
    told = datetime.fromisoformat(notice.data["time"])
    return moment is not None and moment > now() and abs(moment - told) < timedelta(seconds=1)


def _kind(key: str, topic: Topic, title: Any, text: Any, test: Any, days: float = 3) -> Kind:
    times = ("time", "called_off")
    return define(Kind(f"league.{key}", topic, title, text, _while(test), times, timedelta(days=days)))


OPENED = _kind(
    "opened",
    DATES,
    "Find a time in {event}",
    lambda data: (
        "Your match against {opponent} is to be played by {time}."
        if data["count"] == 1
        else "You have {count} new fixtures. The first, against {opponent}, is to be played by {time}."
    ),
    lambda fixture, notice: True,
)
MOVED = _kind(
    "moved",
    DATES,
    "More time in {event}",
    lambda data: (
        "Your match against {opponent} is now to be played by {time}."
        if data["count"] == 1
        else "Your fixtures have later dates. The first, against {opponent}, is to be played by {time}."
    ),
    lambda fixture, notice: _is_about(fixture.pairing.play_by, notice),
)
NEAR = _kind(
    "near",
    DATES,
    "A play-by date is near",
    "Your match against {opponent} in {event} is to be played by {time}.",
    lambda fixture, notice: _is_about(fixture.pairing.play_by, notice),
)
OVERDUE = _kind(
    "overdue",
    DATES,
    "Your match is overdue",
    "Your match against {opponent} in {event} had no result by {time}, and has gone to the director.",
    lambda fixture, notice: fixture.pairing.is_overdue,
)
AT_DESK = _kind(
    "at-desk",
    DESK,
    "A match in {event} is overdue",
    "{first} v {second} had no result by {time}. Extend it, award it or forfeit both.",
    lambda fixture, notice: fixture.pairing.is_overdue,
)


def _proposal(data: Data) -> str:
    if data.get("called_off"):
        return (
            _(
                "The time that you agreed, {called_off}, is off: "
                "{opponent} proposes {time} instead in {event}."
            )
            if data["count"] == 1
            else _(
                "The time that you agreed, {called_off}, is off: "
                "{opponent} proposes {count} others in {event}, the first being {time}."
            )
        )
    return (
        "{opponent} proposes {time} for your match in {event}."
        if data["count"] == 1
        else "{opponent} proposes {count} times for your match in {event}. The first is {time}."
    )


PROPOSED = _kind(
    "proposed",
    TIMES,
    lambda data: (
        _("{opponent} calls off your time") if data.get("called_off") else "{opponent} proposes a time"
    ),
    _proposal,
    lambda fixture, notice: fixture.offered_times and fixture.offer == notice.data["offer"],
)
ACCEPTED = _kind(
    "accepted",
    TIMES,
    "{opponent} accepts your time",
    "You play {opponent} in {event} on {time}.",
    lambda fixture, notice: _is_about(fixture.agreed_at, notice),
)
REMINDER = _kind(
    "reminder",
    TIMES,
    "You play {opponent} soon",
    "Your match against {opponent} in {event} is on {time}.",
    lambda fixture, notice: _is_about(fixture.agreed_at, notice),
)
WAITING = _kind(
    "waiting",
    READY,
    "{opponent} is ready to play",
    "{opponent} is waiting for you in {event}, until {time}.",
    lambda fixture, notice: any(
        _is_about(until, notice) for until in (fixture.first_ready_until, fixture.second_ready_until)
    ),
)


def new_dates(change: Change) -> Iterator[Piece]:
    """One piece for all of a player's fixtures that have opened, and one for all that have a later date."""
    dated: dict[Kind, list[tuple[str, int]]] = {OPENED: [], MOVED: []}
    for pk, was, meeting in change.meetings():
        if meeting.is_on and meeting.play_by and not meeting.table:
            was_open = was is not None and was.is_on and not was.table and was.is_against_same(meeting)
            dated[MOVED if was_open else OPENED].append((meeting.play_by, pk))
    for kind, fixtures in dated.items():
        if fixtures:
            time, pk = min(fixtures)
            data = change.against(change.after.meetings[pk]) | {"time": time, "count": len(fixtures)}
            yield Piece(kind, data | {"pairing": pk}, League().players_page(pk), f"pairing:{pk}")


def entry_logged(instance: Ruling, raw: bool, **signal: Any) -> None:
    """A table that closes with no result leaves its players to find another time."""
    if instance.kind == "close-table" and instance.pairing and not raw:
        look_at(instance.event, instance.pairing.seats)


def tell(kind: Kind, entrant: Entrant, pairing: Pairing, time: datetime | None, **more: Any) -> None:
    data = naming(pairing.event) | {"opponent": str(pairing.opponent_of(entrant)), "time": time}
    data |= more | {"pairing": pairing.pk}
    notify(kind, [entrant], data, link=League().players_page(pairing.pk), about=f"pairing:{pairing.pk}")


def tell_both(kind: Kind, pairing: Pairing, time: datetime | None) -> None:
    for entrant in pairing.entrants:
        tell(kind, entrant, pairing, time)


def tell_directors(pairing: Pairing) -> None:
    event = pairing.event
    data = naming(event) | {"first": str(pairing.first), "second": str(pairing.second)}
    notify(
        AT_DESK,
        event.all_directors(),
        data | {"time": pairing.play_by, "pairing": pairing.pk},
        link=f"{reverse('tourney:desk', args=[event.pk])}#overdue-{pairing.pk}",
        about=f"pairing:{pairing.pk}",
    )
